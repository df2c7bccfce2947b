"""Fixtures for all end-to-end tests."""
import faulthandler
import itertools
import os
import shutil
from pathlib import Path

import pytest

from driver import Mount, detach, mount_points, run

LONGEST_TEST = 900

# Refusals must not reach the desktop of whoever runs the tests.
for variable in ("DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "WSL_DISTRO_NAME"):
    os.environ.pop(variable, None)


@pytest.fixture(autouse=True)
def leave_nothing_mounted(tmp_path):
    """Also ends a run that hangs on a mount, showing where."""
    faulthandler.dump_traceback_later(LONGEST_TEST, exit=True, file=2)
    yield
    for point in mount_points():
        if point.startswith(f"{tmp_path}/"):
            detach(point)
    faulthandler.cancel_dump_traceback_later()


@pytest.fixture
def mount(tmp_path):
    """mount(SOURCE..., options="ro") gives a Mount, whose daemon must end cleanly after the test."""
    started, numbers = [], itertools.count()

    def start(*sources, **settings):
        started.append(Mount(tmp_path / f"mnt{next(numbers)}", sources, **settings))
        return started[-1]
    yield start
    for each in started:
        each.close()


@pytest.fixture(scope="session")
def pristine_demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pristine") / "demo"
    run("demo", folder)
    return folder


@pytest.fixture
def demo(pristine_demo, tmp_path):
    """demo("heroes2") gives a private copy of that demo game."""
    return lambda game: Path(shutil.copytree(pristine_demo / game, tmp_path / game))


@pytest.fixture
def corpus():
    """The folder of real files: <game>/corpus/..., with the reference tables beside them. Read only."""
    if not os.environ.get("CREATUREFS_CORPUS"):
        pytest.skip("CREATUREFS_CORPUS is not set")
    return Path(os.environ["CREATUREFS_CORPUS"]).resolve()


@pytest.fixture
def game(demo):
    """The Heroes II demo, on which all that is common to the games is tested."""
    return demo("heroes2")
