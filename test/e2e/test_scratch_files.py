"""Files in the mount that are not the game's: they are kept, and say so if they were meant for it."""
import errno
import os

import pytest

from driver import content, kept, names, run, snapshot, wait_until
from heroes2_files import BRUTE_FRAME, step_time, with_line

INI = "tusk-brute/frm.ini"


def write_durably(path, data):
    with open(path, "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


@pytest.mark.parametrize("way", ["fsync", "sync", "pause", "renamed over"])
def test_the_last_version_survives_a_kill(game, mount, way):
    served = mount(game)
    path = served / "tusk-brute/brute.xcf"
    write_durably(path, b"first")
    if way == "fsync":
        write_durably(path, b"second")
    elif way == "renamed over":
        (served / "temporary").write_bytes(b"second")
        (served / "temporary").rename(path)
    else:
        path.write_bytes(b"second")
    if way == "sync":
        served.sync()
    if way == "pause":
        wait_until(lambda: [copy.stat().st_size for copy in game.glob(".creaturefs/scratch/*")] == [6])
    served.kill()
    mount(game).close()
    assert kept(game, "scratch") == [b"second"] and names(game / ".creaturefs/scratch")[0].endswith("brute.xcf")


def test_the_copy_goes_when_the_file_is_deleted_or_saved_into_the_game(game, mount):
    served = mount(game)
    write_durably(served / "swap", b"swap")
    write_durably(served / "new", with_line((served / INI).read_text(), "step-time", 5).encode())
    assert len(kept(game, "scratch")) == 2
    (served / "swap").unlink()
    (served / "new").rename(served / INI)
    served.close()
    assert step_time(game) == 5 and not kept(game, "scratch")


def test_unmount_says_where_they_are_kept(game, mount):
    served = mount(game)
    (served / "tusk-brute/notes.txt").write_text("mine")
    assert run("sync", served.point).stderr == ""
    said = run("unmount", served.point).stderr
    served.close()
    (copy,) = game.glob(".creaturefs/scratch/*")
    assert "tusk-brute/notes.txt" in said and str(copy) in said and copy.read_text() == "mine"


@pytest.mark.parametrize(
    "path, advice",
    [
        ("tusk-brute/FRM.INI", "called frm.ini"),
        ("tusk-brute/frm.ini.txt", "called frm.ini"),
        ("_sprites/BRUTE.ICN/000.PNG", "called 000.png"),
        ("_sprites/BRUTE.ICN/Palette.gpl", "called palette.gpl"),
        ("_files/avatars.2da", ".ICN"),
        ("_files/.BRUTE.ICN", "dot"),
        ("tusk-brute/brute.icn", "/_files/"),
        ("tusk-brute/default/standing/forward/000 (copy 1).png", "save it as 001.png"),
        ("tusk-brute/brute.xcf", None),
        ("tusk-brute/sketch.png", None),
    ],
)
def test_one_that_was_meant_for_the_game_gets_a_note(game, mount, path, advice):
    served, before = mount(game), snapshot(game)
    (served / path).write_text("mine")
    served.sync()
    served.sync()
    note = served / f"{path}.error.txt"
    assert advice in note.read_text() if advice else not note.exists()
    assert served.log().count(path) == bool(advice) and snapshot(game) == before
    (served / path).unlink()
    assert not note.exists()


def test_a_deleted_frame_comes_back_with_a_note(game, mount):
    served = mount(game)
    (served / BRUTE_FRAME).unlink()
    wait_until((served / BRUTE_FRAME).exists)
    assert "To drop a step" in (served / f"{BRUTE_FRAME}.error.txt").read_text()


def test_all_drafts_together_have_a_limit(game, mount):
    served, before = mount(game), snapshot(game)
    files = [os.open(served / "_files" / name, os.O_WRONLY) for name in ("BRUTE.ICN", "DRAKE.ICN", "KB.PAL")]
    os.ftruncate(files[0], 2**28)
    for grow in (lambda: os.ftruncate(files[1], 2**28), lambda: os.pwrite(files[2], b"x", 2**27)):
        with pytest.raises(OSError) as refusal:
            grow()
        assert refusal.value.errno == errno.EFBIG
    assert snapshot(game) == before
    (served / INI).write_text("step-time=5\n")
    os.ftruncate(files[0], 0)
    os.ftruncate(files[1], 2**27)
    for file in files:
        os.ftruncate(file, 0)
        os.close(file)
    assert step_time(game) == 5


@pytest.mark.parametrize("command", ["mount", "unmount"])
def test_a_dead_mount_with_a_shell_in_it_can_be_cleared(game, mount, command):
    served = mount(game)
    shell = os.open(served / "tusk-brute", os.O_RDONLY)
    served.daemon.kill()
    served.daemon.wait()
    if command == "mount":
        run(game, served.point)
        assert b"step-time" in content(served / INI)
    run("unmount", served.point)
    os.close(shell)
    served.close(status=None)
    assert names(served.point) == []
