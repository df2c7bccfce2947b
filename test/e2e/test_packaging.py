"""Installing from a fresh copy of the sources, and shell completion."""
import os
import re
import shutil
import subprocess

import pytest

from driver import PROGRAM, ROOT, names, sh, snapshot

SOURCES = ["Makefile", "README.md", "docs", "include", "packaging", "scripts", "src"]
OWN_SETTINGS = ("MAKE", "FLAVOUR", "CFLAGS", "LDFLAGS")
FILE_TYPES = {
    "HEROES2.AGG": "application/x-heroes2-agg",
    "CHITIN.KEY": "application/x-infinity-engine-key",
    "assets64.manifest": "application/x-rift-manifest",
}
TRY_EVERY_DEMO = """set -e; "$P" demo games
    for game in heroes2 infinity rift; do
        "$P" games/$game mnt; cat mnt/[!_]*/folder.png | wc -c; "$P" unmount mnt
    done"""


def fresh_checkout(tmp_path):
    checkout = tmp_path / "checkout"
    checkout.mkdir()
    for name in SOURCES:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, checkout / name)
    return checkout


@pytest.mark.skipif(PROGRAM != str(ROOT / "build/creaturefs"), reason="it builds its own program, so once is enough")
def test_demo_install_and_deb_from_a_fresh_checkout(tmp_path):
    checkout = fresh_checkout(tmp_path)
    environment = {name: value for name, value in os.environ.items() if not name.startswith(OWN_SETTINGS)}
    built = subprocess.run(
        [
            "bash",
            "-ec",
            f"scripts/demo; make deb; make install PREFIX='{tmp_path}/my prefix'; "
            f"make install DESTDIR={tmp_path}/gone; make uninstall DESTDIR={tmp_path}/gone",
        ],
        cwd=checkout,
        env=environment,
        capture_output=True,
        text=True,
        timeout=800,
    )
    assert built.returncode == 0, built.stderr
    suggested = re.findall(r"(?:^ {7}|done: )((?:sed|build/).*)", built.stdout, re.M)
    assert len(suggested) == 3 and "undid change 1" in sh("set -e\n" + "\n".join(suggested), checkout).stdout
    assert not snapshot(tmp_path / "gone")

    (package,) = checkout.glob("build/creaturefs_1.*_*.deb")
    depends = sh(f"dpkg-deb -x {package} unpacked && dpkg-deb -f {package} Depends", tmp_path).stdout
    assert all(
        name in depends
        for name in ("fuse3,", "libfuse3", "zlib1g", "libspng", "libinih", "libexpat", "libsqlite3", "libjansson")
    )
    # The maintainer's address is the owner's to give.
    found = sh(f"lintian --display-info {package} | grep -v root@localhost", tmp_path)
    assert found.stdout == "" and "not found" not in found.stderr
    for name, kind in FILE_TYPES.items():
        (tmp_path / name).write_bytes(bytes(64))
        asked = sh(f"gio info -a standard::content-type {name}", tmp_path, XDG_DATA_DIRS=f"{tmp_path}/my prefix/share")
        assert kind in asked.stdout and kind in (tmp_path / "my prefix/share/applications/mimeinfo.cache").read_text()
    shutil.rmtree(checkout)
    for number, prefix in enumerate((tmp_path / "my prefix", tmp_path / "unpacked/usr")):
        assert names(prefix / "share/man/man1") and names(prefix / "share/bash-completion/completions") == [
            "creaturefs"
        ]
        (tmp_path / str(number)).mkdir()
        tried = sh(TRY_EVERY_DEMO, tmp_path / str(number), P=prefix / "bin/creaturefs")
        assert tried.returncode == 0 and all(int(size) > 1000 for size in tried.stdout.split()[3:]), tried.stderr


def test_with_no_apt_the_packages_are_named(tmp_path):
    (tmp_path / "bash").symlink_to(shutil.which("bash"))
    done = sh(f"PATH={tmp_path} {ROOT}/scripts/packages build", tmp_path)
    assert done.returncode == 0 and " libfuse3-dev " in done.stderr


@pytest.mark.parametrize(
    "line, words, offered",
    [
        ("creaturefs un", "creaturefs un", ["unmount", "undo"]),
        ("creaturefs undo --", "creaturefs undo --", ["--all"]),
        ("creaturefs -o ro,ca", "creaturefs -o ro,ca", ["ro,cache="]),
        ("creaturefs -o up=", "creaturefs -o up =", ["y", "z"]),
        ("creaturefs check ga", "creaturefs check ga", ["game"]),
    ],
)
def test_bash_completion(tmp_path, line, words, offered):
    (tmp_path / "game").mkdir()
    script = (
        f". {ROOT}/packaging/creaturefs.bash; COMP_POINT=${{#COMP_LINE}} COMP_WORDS=({words}); "
        'COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _creaturefs; echo "${COMPREPLY[@]}"'
    )
    assert sh(script, tmp_path, COMP_LINE=line).stdout.split() == offered
