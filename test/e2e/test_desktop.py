"""open, notifications, events for file managers, and drives without symlinks. The desktop's programs are stand-ins."""
import contextlib
import ctypes
import os
import select
import shutil
import struct
import subprocess
import time
from pathlib import Path

import pytest

from driver import PROGRAM, TIMEOUT, content, mount_points, names, repaint, run, sh, snapshot, wait_until
from heroes2_files import BRUTE_FRAME, a_coloured_place, archive_of, brute_frames, set_keys, step_time

INI = "tusk-brute/frm.ini"
IN_ATTRIB = 4


class Desktop:
    """A home folder, and programs that only record how they were started."""

    def __init__(self, folder):
        self.folder, self.creatures = folder, folder / "Creatures"
        (folder / "bin").mkdir(parents=True)
        for name in ("xdg-open", "notify-send", "explorer.exe"):
            record = f'printf "%s\\0" "$@" >{folder}/part.$$ && mv {folder}/part.$$ {folder}/{name}.$$'
            (folder / "bin" / name).write_text(f"#!/bin/sh\n{record}\n")
            (folder / "bin" / name).chmod(0o755)
        self.environment = {
            **os.environ,
            "HOME": str(folder),
            "PATH": f"{folder}/bin:{os.environ['PATH']}",
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={folder}/no-bus",
        }

    def starts(self, name):
        return [path.read_text().split("\0")[:-1] for path in self.folder.glob(f"{name}.*")]

    def only_start(self, name):
        """Waits for it, and forgets it."""
        wait_until(lambda: self.starts(name))
        (words,) = self.starts(name)
        next(self.folder.glob(f"{name}.*")).unlink()
        return words

    def open(self, *words):
        printed = run("open", *words, env=self.environment).stdout
        assert [printed.rstrip("\n")] == self.only_start("xdg-open")
        return Path(printed.rstrip("\n"))


@pytest.fixture
def desktop(tmp_path):
    desktop = Desktop(tmp_path / "home")
    yield desktop
    for point in desktop.creatures.glob("*"):
        run("unmount", point, status=None)


@pytest.mark.parametrize("name, archive", [("heroes2", "DATA/HEROES2.AGG"), ("infinity", "chitin.key"), ("rift", ".")])
def test_open_mounts_once_under_the_games_name(demo, desktop, name, archive):
    game = demo(name)
    point = desktop.open(game / archive)
    assert point == desktop.creatures / name and "_files" in names(point)
    assert desktop.open(game) == desktop.open(game / archive) == point
    assert names(desktop.creatures) == [name] and not desktop.starts("notify-send")


def test_open_gives_a_namesake_its_own_place_and_hides_no_folder(game, desktop, tmp_path):
    other = shutil.copytree(game, tmp_path / "other/heroes2")
    (desktop.creatures / "heroes2 (2)/mine").mkdir(parents=True)
    first, second = desktop.open(game), desktop.open(other)
    assert (first.name, second.name) == ("heroes2", "heroes2 (3)")
    set_keys(second / INI, step_time=5)
    assert (step_time(game), step_time(other)) == (640, 5)


def test_open_finds_a_mount_elsewhere_and_passes_over_a_dead_one(game, desktop, mount):
    served = mount(game)
    assert desktop.open(archive_of(game)) == served.point
    served.daemon.kill()
    served.daemon.wait()
    assert desktop.open(archive_of(game)) == desktop.creatures / "heroes2"
    served.close(status=None)


def test_open_finds_a_mount_that_keeps_its_edits_apart(game, desktop, mount, tmp_path):
    served = mount(game, options=f"edits={tmp_path}/mod")
    assert desktop.open(archive_of(game)) == desktop.open(game) == served.point
    assert desktop.open("-o", f"edits={tmp_path}/other", game) == desktop.creatures / "heroes2"


def test_two_quick_clicks_make_one_mount(game, desktop):
    clicks = [subprocess.Popen([PROGRAM, "open", game], env=desktop.environment, stdout=subprocess.PIPE) for _ in "12"]
    assert len({click.communicate(timeout=TIMEOUT)[0] for click in clicks}) == 1
    assert mount_points().count(str(desktop.creatures / "heroes2")) == 1


def test_a_second_archive_of_a_folder_opens_read_only(game, desktop):
    second = shutil.copy(archive_of(game), game / "DATA/OTHER.AGG")
    assert desktop.open(archive_of(game)) != desktop.open(second)
    assert "read only" in desktop.only_start("notify-send")[-1]


def test_a_failure_to_open_is_shown(desktop, tmp_path):
    (tmp_path / "<b>.agg").write_text("junk")
    run("open", tmp_path / "<b>.agg", status=1, env=desktop.environment)
    *_, end_of_options, title, text = desktop.only_start("notify-send")
    assert (end_of_options, title) == ("--", "<b>.agg cannot be opened") and "&lt;b&gt;.agg" in text
    assert not desktop.starts("xdg-open")


def test_under_wsl_explorer_is_let_in_or_the_missing_line_is_named(game, desktop):
    said = run("open", game, env={**desktop.environment, "WSL_DISTRO_NAME": "Debian"}).stderr
    point = desktop.creatures / "heroes2"
    assert desktop.only_start("explorer.exe") == [f"//wsl.localhost/Debian{point}".replace("/", "\\")]
    options = next(line for line in Path("/proc/self/mounts").read_text().splitlines() if f" {point} " in line)
    assert ("allow_other" in options) != ("user_allow_other" in said)


def test_a_burst_of_refusals_is_one_notification_of_plain_text(game, desktop, mount):
    served = mount(game, environment=desktop.environment)
    for _ in range(5):
        with pytest.raises(OSError):
            (served / INI).write_bytes(b"<i>\\n & $(caf\xe9)\n")
    served.close()
    title, text = desktop.only_start("notify-send")[-2:]
    assert title == "frm.ini was not saved" and "&lt;i&gt;\\\\n &amp; $(caf" in text


@pytest.mark.parametrize("options, bus", [("quiet", "unix:path=/no-bus"), (None, "")])
def test_no_notification_when_quiet_or_with_no_bus(game, desktop, mount, options, bus):
    served = mount(game, options=options, environment={**desktop.environment, "DBUS_SESSION_BUS_ADDRESS": bus})
    with pytest.raises(OSError):
        (served / INI).write_text("nonsense\n")
    time.sleep(0.5)
    assert not desktop.starts("notify-send")


@contextlib.contextmanager
def watching(folder):
    """Gives a function that returns the names heard of, once they include those wanted. "" is the folder."""
    library = ctypes.CDLL(None)
    events = library.inotify_init1(0)
    assert library.inotify_add_watch(events, bytes(folder), IN_ATTRIB) >= 0

    def hear(*wanted, patience=20):
        heard = set()
        while not (wanted and heard.issuperset(wanted)) and select.select([events], [], [], patience)[0]:
            data = os.read(events, 65536)
            while data:
                size = struct.unpack_from("I", data, 12)[0]
                heard.add(data[16 : 16 + size].rstrip(b"\0").decode())
                data = data[16 + size :]
        return heard

    try:
        yield hear
    finally:
        os.close(events)


def test_a_window_hears_of_a_note_of_its_end_and_of_an_undo(game, mount):
    served = mount(game)
    names(served / "tusk-brute")
    with watching(served / "tusk-brute") as hear:
        with pytest.raises(OSError):
            (served / INI).write_text("nonsense\n")
        assert "frm.ini.error.txt" in hear("frm.ini.error.txt")
        hear(patience=0.5)
        set_keys(served / INI, step_time=5)
        assert "" in hear("")
        run("undo", served.point)
        assert "frm.ini" in hear("frm.ini")


def test_only_folders_that_were_looked_at_are_told(game, mount):
    served = mount(game)
    window, unseen = (served / BRUTE_FRAME).parent, served / "tusk-brute"
    assert (served / BRUTE_FRAME).exists() and (unseen / "folder.png").exists() and not (window / ".hidden").exists()
    with watching(window) as hear_window, watching(unseen) as hear_unseen:
        repaint(served / "_sprites/BRUTE.ICN/001.png", {a_coloured_place(brute_frames(game)[1]): 200})
        served.sync()
        assert "000.png" in hear_window("000.png") and "folder.png" not in hear_unseen(patience=0.5)


STEPS = {"read": lambda served: content(served / INI), "sync": lambda served: served.sync()}


@pytest.mark.parametrize("step", STEPS)
def test_a_window_is_told_only_in_a_pause_so_that_a_script_can_unmount(game, mount, step):
    served = mount(game)
    set_keys(served / INI, step_time=5)
    names(served / "tusk-brute")
    with watching(served / "tusk-brute") as hear:
        times, heard = [time.monotonic()], set()
        run("undo", served.point)
        while not heard and times[-1] < times[0] + 1:
            times.append(time.monotonic())
            STEPS[step](served)
            time.sleep(0.01)
            heard = hear(patience=0)
        assert heard or hear("frm.ini")
        times.append(time.monotonic())
    # A slow machine only makes the pauses longer.
    assert max(later - earlier for earlier, later in zip(times, times[2:])) >= 0.2


def test_export_to_a_drive_without_symlinks(game, tmp_path):
    run("export", game, tmp_path / "whole")
    no_links = "strace -f -o /dev/null -e trace=symlinkat -e inject=symlinkat:error=EPERM"
    done = sh(f"{no_links} creaturefs export {game} stick", tmp_path, ASAN_OPTIONS="detect_leaks=0")
    assert done.returncode == 0 and done.stderr.count("no symlinks") == 1
    assert snapshot(tmp_path / "stick") == snapshot(tmp_path / "whole")


def test_options_that_other_fuse_programs_take(game, tmp_path):
    point = tmp_path / "mnt"
    run("-o", "direct_io,intr,hard_remove,subtype=mine", game, point)
    try:
        assert f" {point} fuse.mine " in Path("/proc/self/mounts").read_text()
        set_keys(point / INI, step_time=5)
        run("undo", game)
    finally:
        run("unmount", point)
    assert step_time(game) == 640 and not os.path.ismount(point)
