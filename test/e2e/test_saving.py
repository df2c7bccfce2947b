"""When a draft is committed, what is shown afterwards, and scratch files."""
import errno
import mmap
import os
import shutil
import sys
import time

import pytest

from driver import content, kept, names, pixels, repaint, run, sh, snapshot, wait_until
from heroes2_files import (
    BRUTE_FRAME,
    a_coloured_place,
    archive_of,
    brute_frames,
    set_keys,
    step_time,
    unpack_agg,
    with_line,
)

INI = "tusk-brute/frm.ini"


def test_an_unchanged_save_touches_nothing(game, mount):
    served, stamp = mount(game), archive_of(game).stat()
    for path in (INI, BRUTE_FRAME, "_files/BRUTE.ICN"):
        (served / path).write_bytes(content(served / path))
        open(served / path, "r+b").close()
    (served / INI).write_text((served / INI).read_text() + "; a comment\n")
    served.close()
    assert archive_of(game).stat().st_ctime_ns == stamp.st_ctime_ns and names(game) == ["DATA"]


@pytest.mark.parametrize(
    "path", [INI, BRUTE_FRAME, "_files/BRUTE.ICN", "_files/BRUTEFRM.BIN", "_files/KB.PAL", "_files/CREATURES.XML"]
)
def test_an_empty_or_cut_file_is_never_committed(game, mount, path):
    served, before = mount(game), snapshot(game)
    whole = content(served / path)
    (served / path).write_bytes(b"")
    wait_until(lambda: (served / path).read_bytes() == whole)
    assert not kept(game)
    for size in (5, len(whole) // 2, max(whole.rfind(b"\n", 0, len(whole) // 2), 1) + 1, len(whole) - 14):
        with pytest.raises(OSError):
            (served / path).write_bytes(whole[:size])
        wait_until(lambda: (served / path).read_bytes() == whole)
        assert whole[:size] in kept(game)
    assert snapshot(game) == before


def test_text_with_no_markers_waits_for_the_opener(game, mount):
    served = mount(game)
    script = "{ /bin/echo step-time=5; cmp -s $AGG before && /bin/echo shooting-time=6; } > frm.ini"
    result = sh(f"cp $AGG before; {script}", served / "tusk-brute", AGG=archive_of(game))
    assert result.returncode == 0 and unpack_agg(archive_of(game))["BRUTEFRM.BIN"] == bytes(
        162
    ) + b"\5\0\0\0\6" + bytes(654)


def test_sync_commits_what_is_still_open(game, mount):
    served = mount(game)
    result = sh(
        "{ /bin/echo step-time=5; creaturefs sync .. && cp $AGG $COPY; } > frm.ini",
        served / "tusk-brute",
        AGG=archive_of(game),
        COPY=game.parent / "copy.agg",
    )
    assert result.returncode == 0 and unpack_agg(game.parent / "copy.agg")["BRUTEFRM.BIN"][162] == 5


def test_fsync_commits_and_close_repeats_its_error(game, mount):
    served = mount(game)
    text = (served / INI).read_text()
    descriptor = os.open(served / INI, os.O_WRONLY | os.O_TRUNC)
    os.write(descriptor, with_line(text, "step-time", 9).encode())
    os.fsync(descriptor)
    assert step_time(game) == 9
    os.write(descriptor, b"nonsense\n")
    for call in (os.fsync, os.close):
        with pytest.raises(OSError):
            call(descriptor)
    assert step_time(game) == 9 and len(kept(game)) == 1


def test_a_bad_appended_line_fails_the_write_and_all_is_kept(game, mount):
    served = mount(game)
    result = sh("{ echo step-tme=1; echo '; more'; } >> frm.ini", served / "tusk-brute")
    assert "write error" in result.stderr
    wait_until(lambda: any(text.endswith(b"step-tme=1\n; more\n") for text in kept(game)))
    assert "did you mean step-time?" in (served / f"{INI}.error.txt").read_text()
    assert sh("echo '; fine' >> frm.ini", served / "tusk-brute").stderr == ""
    assert content(served / INI).endswith(b"end\n; fine\n") and not (served / f"{INI}.error.txt").exists()


def test_a_killed_writer_commits_nothing(game, mount):
    served, before = mount(game), snapshot(game)
    program = (
        "import os; os.write(os.open('frm.ini', os.O_WRONLY | os.O_TRUNC), b'step-time=1\\n'); os.kill(os.getpid(), 9)"
    )
    sh(f'{sys.executable} -c "$PROGRAM"', served / "tusk-brute", PROGRAM=program)
    wait_until(lambda: "step-time=640" in (served / INI).read_text())
    assert snapshot(game) == before and kept(game) == [b"step-time=1\n"] and "was killed" in served.log()


def test_a_write_through_mmap_is_saved(game, mount):
    served = mount(game)
    with open(served / INI, "r+b") as file, mmap.mmap(file.fileno(), 0) as memory:
        at = memory.find(b"step-time=640")
        memory[at : at + 13] = b"step-time=123"
    wait_until(lambda: step_time(game) == 123)


def test_a_saved_ini_keeps_its_text_time_and_number_until_its_resource_changes(game, mount):
    served = mount(game)
    first = (served / INI).stat()
    set_keys(served / INI, step_time="5 ; mine")
    saved, text = (served / INI).stat(), content(served / INI)
    assert saved.st_ino == first.st_ino and saved.st_mtime_ns > first.st_mtime_ns
    repaint(served / BRUTE_FRAME, {a_coloured_place(brute_frames(game)[1]): 200})
    set_keys(served / "ember-drake/frm.ini", step_time=6)
    with pytest.raises(OSError):
        set_keys(served / INI, step_time="slow")
    wait_until(lambda: (served / INI).read_bytes() == text)
    assert ((served / INI).stat().st_ino, (served / INI).stat().st_mtime_ns) == (saved.st_ino, saved.st_mtime_ns)
    run("undo", "--all", served.point)
    assert b"step-time=640\n" in content(served / INI) and (served / INI).stat().st_mtime_ns > saved.st_mtime_ns


@pytest.mark.parametrize(
    "save",
    [
        "sed -i 1s/drake/wyrm/ 7f90.ini",
        "sed 1s/drake/wyrm/ 7f90.ini > ../new && mv ../new 7f90.ini",
        "sed 1s/drake/wyrm/ 7f90.ini > ../new && cp ../new 7f90.ini",
    ],
)
def test_a_save_may_rename_the_folder_that_it_is_in(demo, mount, save):
    game = demo("infinity")
    # The INI's title line names a creature only if ANIMATE.IDS does not.
    (game / "override").mkdir()
    (game / "override/animate.ids").write_text("IDS V1.0\n")
    served = mount(game)
    (served / "drake-mdrk/notes").write_text("mine")
    assert sh(save, served / "drake-mdrk").returncode == 0
    assert content(served / "wyrm-mdrk/7f90.ini").startswith(b"// MDRK wyrm")
    assert "drake-mdrk" not in names(served.point) and kept(game, "scratch") == [b"mine"]
    assert not kept(game)


def test_only_what_changed_gets_a_new_time(game, mount):
    served = mount(game)
    paths = {
        name: served / name
        for name in (
            BRUTE_FRAME,
            "_sprites/BRUTE.ICN/002.png",
            "ember-drake/folder.png",
            "tusk-brute/folder.png",
            "_files/BRUTE.ICN",
            "_files/DRAKE.ICN",
        )
    }
    before = {name: (content(path), path.stat().st_mtime_ns) for name, path in paths.items()}
    repaint(served / "_sprites/BRUTE.ICN/001.png", {a_coloured_place(brute_frames(game)[1]): 200})
    served.sync()
    changed = [name for name, path in paths.items() if content(path) != before[name][0]]
    assert changed == [BRUTE_FRAME, "tusk-brute/folder.png", "_files/BRUTE.ICN"]
    assert changed == [name for name, path in paths.items() if path.stat().st_mtime_ns > before[name][1]]


@pytest.mark.parametrize(
    "change",
    [
        "cp ../_files/DRAKEFRM.BIN ../_files/BRUTEFRM.BIN",
        "sed -i /^step-time/s/640/1/ frm.ini",
        "echo step-time=1 > frm.ini",
    ],
)
def test_an_open_file_keeps_its_content(game, mount, change):
    served = mount(game)
    old = content(served / INI)
    with open(served / INI, "rb", buffering=0) as reader:
        start = reader.read(10)
        assert sh(change, served / "tusk-brute").returncode == 0
        assert content(served / INI) != old
        os.posix_fadvise(reader.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        assert start + reader.read() == old and os.fstat(reader.fileno()).st_size == len(old)


def test_removed_names_come_back(game, mount):
    served, before = mount(game), snapshot(game)
    listed, shown = names(served / "tusk-brute"), pixels(served / BRUTE_FRAME)
    (served / INI).unlink()
    (served / BRUTE_FRAME).rename(served / "away.png")
    assert "frm.ini" not in names(served / "tusk-brute") and not (served / BRUTE_FRAME).exists()
    assert sh("rm -rf ember-drake _files", served.point).returncode != 0
    wait_until(
        lambda: names(served / "tusk-brute") == listed
        and (served / "ember-drake/frm.ini").exists()
        and len(names(served / "_files")) == 9
    )
    assert pixels(served / BRUTE_FRAME) == shown == pixels(served / "away.png") and snapshot(game) == before


def test_moving_a_backup_back_is_no_save(game, mount):
    served = mount(game)
    before = (served / INI).stat().st_mtime_ns
    (served / INI).rename(served / f"{INI}~")
    with pytest.raises(OSError):
        (served / INI).write_text("nonsense\n")
    (served / INI).unlink()
    (served / f"{INI}~").rename(served / INI)
    assert (served / f"{INI}.error.txt").exists() and (served / INI).stat().st_mtime_ns == before
    set_keys(served / INI, step_time=3)
    assert step_time(game) == 3


def test_a_refused_rename_leaves_both_files(game, mount):
    served = mount(game)
    old = content(served / INI)
    (served / "tusk-brute/new").write_text("nonsense\n")
    for target in (INI, "tusk-brute/creature.ini"):
        with pytest.raises(OSError):
            (served / "tusk-brute/new").rename(served / target)
    assert content(served / INI) == old and content(served / "tusk-brute/new") == b"nonsense\n"


def test_resources_copied_into_files(game, mount):
    served, stored = mount(game), unpack_agg(archive_of(game))
    for name, data in (
        ("BROKEN.ICN", b"no sprite at all"),
        ("FARTOOLONGANAME.82M", b"sound"),
        ("MY SOUND.82M", b"sound"),
    ):
        with pytest.raises(OSError):
            (served / "_files" / name).write_bytes(data)
        wait_until(lambda: name not in names(served / "_files"))
        assert name in (served / f"_files/{name}.error.txt").read_text()
    (served / "_files/readme.txt").write_text("scratch")
    (served / "_files/.part").write_bytes(stored["DRAKE.ICN"])
    (served / "_files/.part").rename(served / "_files/wisp.icn")
    (served / "_files/WISP.BIN").write_bytes(stored["DRAKEFRM.BIN"])
    assert unpack_agg(archive_of(game)) == stored | {
        "WISP.ICN": stored["DRAKE.ICN"],
        "WISP.BIN": stored["DRAKEFRM.BIN"],
    }
    assert "walk" in names(served / "wisp/default")


def test_scratch_files_behave_as_files_and_are_kept_at_unmount(game, mount):
    served = mount(game)
    path = served / "tusk-brute/default/notes"
    path.write_bytes(b"abcdef")
    with open(path, "r+b") as file:
        file.seek(10)
        file.write(b"z")
    os.truncate(path, 12)
    path.chmod(0o600)
    os.utime(path, ns=(1, 123456789))
    path = path.rename(served / "moved")
    assert (content(path), path.stat().st_mode & 0o777, path.stat().st_mtime_ns) == (
        b"abcdef\0\0\0\0z\0",
        0o600,
        123456789,
    )
    for number in range(300):
        (served / f"_sprites/many-{number}").touch()
    assert len(names(served / "_sprites")) == 304 and sh("rm many-*", served / "_sprites").returncode == 0
    served.close()
    assert kept(game, "scratch") == [b"abcdef\0\0\0\0z\0"]


def test_the_limits_on_drafts_and_scratch_files(game, mount):
    served, before = mount(game), snapshot(game)

    def code_of(action, *arguments):
        with pytest.raises(OSError) as refusal:
            action(*arguments)
        return refusal.value.errno

    assert code_of((served / INI).write_text, "step-time=1\n" + ";" * 2**20) == errno.EFBIG
    for name in "abc":
        (served / name).touch()
    assert code_of(os.truncate, served / "a", 2**28 + 1) == errno.EFBIG
    os.truncate(served / "b", 2**28)
    os.truncate(served / "c", 2**28)
    assert code_of((served / "d").write_bytes, b"x") == errno.EFBIG
    for name in "abcd":
        (served / name).unlink()
    for number in range(10000):
        (served / str(number)).touch()
    assert code_of((served / "one-more").touch) == errno.EFBIG and snapshot(game) == before


def test_what_is_being_written_when_the_mount_ends_is_kept(game, mount):
    served, before = mount(game), snapshot(game)
    descriptor = os.open(served / INI, os.O_WRONLY | os.O_TRUNC)
    os.write(descriptor, b"step-time=1\n")
    served.daemon.terminate()
    served.daemon.wait(30)
    with pytest.raises(OSError):
        os.close(descriptor)
    assert snapshot(game) == before and kept(game) == [b"step-time=1\n"]


def unreadable(served):
    """While it lasts, each of the daemon's reads of a game file fails."""
    return served.traced("-o", os.devnull, "-e", "trace=pread64", "-e", "inject=pread64:error=EIO")


@pytest.mark.parametrize(
    "action",
    [
        lambda served: names(served / "_sprites/DRAKE.ICN"),
        lambda served: (served / "_sprites/DRAKE.ICN/001.png").stat(),
        lambda served: (served / "_sprites/DRAKE.ICN/001.png").write_bytes(b"no scratch file"),
        lambda served: open(served / "_files/DRAKE.ICN", "ab").close(),
        lambda served: os.truncate(served / "_files/DRAKE.ICN", 100),
        lambda served: (served / "_files/DRAKE.ICN").rename(served / "_files/backup~"),
    ],
    ids=["list", "stat", "create", "append", "truncate", "rename"],
)
def test_a_read_error_is_reported_and_leaves_no_trace(game, mount, action):
    def sizes(served):
        folders = ("_files", "_sprites/DRAKE.ICN")
        return {path.name: len(content(path)) for folder in folders for path in (served / folder).iterdir()}

    expected, before, served = sizes(mount(game, options="ro")), snapshot(game), mount(game)
    assert (served / "_sprites/DRAKE.ICN").is_dir() and (served / "_files/DRAKE.ICN").is_file()
    with unreadable(served), pytest.raises(OSError) as failure:
        action(served)
    assert failure.value.errno == errno.EIO
    assert sizes(served) == expected and snapshot(game) == before and not kept(game)


def test_a_change_that_met_a_read_error_is_shown_later(game, mount, tmp_path):
    edited = mount(shutil.copytree(game, tmp_path / "edited"))
    set_keys(edited / INI, step_time=7)
    edited.close()
    served = mount(game)
    (served / "tusk-brute/notes").write_text("mine")
    assert b"step-time=640\n" in content(served / INI)
    with unreadable(served):
        archive_of(tmp_path / "edited").rename(archive_of(game))
        time.sleep(1)
    wait_until(lambda: b"step-time=7\n" in (served / INI).read_bytes())
    assert content(served / "tusk-brute/notes") == b"mine"
