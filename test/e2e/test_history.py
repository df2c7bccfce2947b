"""Log and undo, edits= and ro, the lock, and other programs' changes."""
import errno
import os
import shutil
import struct

import pytest

from driver import ROOT, content, names, pixels, repaint, run, snapshot, wait_until
from heroes2_files import (
    BRUTE_FRAME,
    STEP_TIME,
    a_coloured_place,
    archive_of,
    brute_frames,
    name_hash,
    pack_agg,
    set_keys,
    step_time,
    unpack_agg,
    unpack_icn,
)

INI = "tusk-brute/frm.ini"


def change_outside(game, **entries):
    """Replaces the archive as another packer would."""
    theirs = pack_agg(
        game.parent / "theirs",
        unpack_agg(archive_of(game)) | {name.replace("_", "."): data for name, data in entries.items()},
    )
    theirs.replace(archive_of(game))


@pytest.mark.parametrize("via", ["mount point", "source while mounted", "source"])
def test_log_and_undo(game, mount, via):
    served, before = mount(game), snapshot(game)
    set_keys(served / INI, step_time=1)
    set_keys(served / INI, step_time=2)
    (served / "_sprites/NEW.ICN").mkdir()
    if via == "source":
        served.close()
    subject = served.point if via == "mount point" else game
    lines = run("log", subject).stdout.splitlines()
    assert [line.split()[:2] + line.split()[-1:] for line in lines[::2]] == [
        ["change", "3", "_sprites/NEW.ICN"],
        ["change", "2", INI],
        ["change", "1", INI],
    ]
    assert lines[1::2] == ["    added NEW.ICN in HEROES2.AGG"] + ["    changed BRUTEFRM.BIN in HEROES2.AGG"] * 2
    assert "NEW.ICN" in run("undo", subject).stdout and "NEW.ICN" not in unpack_agg(archive_of(game))
    run("undo", subject)
    assert step_time(game) == 1
    if via != "source":
        assert not (served / "_sprites/NEW.ICN").exists() and "step-time=1\n" in (served / INI).read_text()
    run("undo", "--all", subject)
    assert snapshot(game) == before and run("log", subject).stdout == ""
    assert "nothing to undo" in run("undo", subject, status=1).stderr
    assert sorted(path.read_bytes()[STEP_TIME][:1] for path in game.glob(".creaturefs/undone/*.BIN")) == [b"\1", b"\2"]
    run("remove", "BRUTE.ICN", subject)
    assert [name[41:] for name in names(game / ".creaturefs/versions")] == ["BRUTE.ICN"]


def test_the_last_hundred_changes_and_the_originals_are_kept(game, mount):
    served, before = mount(game), snapshot(game)
    set_keys(served / "ember-drake/frm.ini", step_time=1)
    for value in range(1, 105):
        set_keys(served / INI, step_time=value)
    assert run("log", game).stdout.count("change ") == 100 and len(names(game / ".creaturefs/versions")) == 102
    for _ in range(100):
        run("undo", served.point)
    assert step_time(game) == 4 and "--all" in run("undo", game, status=1).stderr
    run("undo", "--all", game)
    assert snapshot(game) == before


def test_an_untidy_archive_comes_back_byte_for_byte(game, mount, tmp_path):
    """Gaps, data out of order, two entries with the same bytes, an empty one, and padding that is not zero."""
    table = [(b"b.82m", 9, 4), (b"A.82M", 2, 5), (b"TWIN.82M", 2, 5), (b"EMPTY.82M", 9, 0)]
    archive = tmp_path / "far/odd.agg"
    archive.parent.mkdir()
    archive.write_bytes(
        b"\4\0"
        + b"".join(struct.pack("<3I", name_hash(name), 50 + at, size) for name, at, size in table)
        + b"..first..last..."
        + b"".join((name + b"\0").ljust(15, b"?") for name, _, _ in table)
    )
    original, wanted = archive.read_bytes(), unpack_agg(archive)
    served = mount(archive)
    for name in ("A.82M", "EMPTY.82M", "NEW.82M", "TWIN.82M", "b.82m"):
        wanted[name] = name.encode() * 3
        (served / "_files" / name).write_bytes(wanted[name])
        assert unpack_agg(archive) == wanted
    served.close()
    stepwise = shutil.copytree(archive.parent, tmp_path / "moved") / "odd.agg"
    for _ in range(5):
        run("undo", stepwise)
    assert stepwise.read_bytes() == original and unpack_agg(archive) == wanted
    run("undo", "--all", archive)
    assert archive.read_bytes() == original


def test_undo_touches_only_its_own_and_refuses_what_others_changed(game, mount):
    served = mount(game)
    set_keys(served / "ember-drake/frm.ini", step_time=1)
    set_keys(served / INI, step_time=2)
    served.close()
    change_outside(game, BRUTEFRM_BIN=bytes(821), THEIRS_82M=b"sound")
    before = snapshot(game)
    assert (
        "BRUTEFRM.BIN: someone else has changed it" in run("undo", game, status=1).stderr and snapshot(game) == before
    )
    run("undo", "--all", game, status=1)
    stored = unpack_agg(archive_of(game))
    assert (stored["BRUTEFRM.BIN"], stored["THEIRS.82M"], step_time(game, "DRAKEFRM.BIN")) == (
        bytes(821),
        b"sound",
        560,
    )


def test_archives_in_one_folder_undo_apart(tmp_path, mount):
    first, second = (pack_agg(tmp_path / f"far/{name}.agg", {"A.82M": b"old"}) for name in "ab")
    for archive in (first, second):
        served = mount(archive)
        (served / "_files/A.82M").write_bytes(b"new")
        served.close()
    run("undo", first)
    assert (unpack_agg(first), unpack_agg(second)) == ({"A.82M": b"old"}, {"A.82M": b"new"})


def test_a_history_of_format_1_opens_whole(tmp_path, mount):
    """A mod as release 1.0 leaves it after a crash: two changes, and a save in the journal."""
    mod = shutil.copytree(ROOT / "test/e2e/format-1", tmp_path / "mod")
    (mod / "history").rename(mod / ".creaturefs")
    assert content(mount(mod, options="ro") / "_files/B.82M") == b"journalled\n"
    assert "change 2 " in run("log", mod).stdout and (mod / ".creaturefs/format").read_text() == "1\n"
    mount(mod).close()
    assert snapshot(mod) == {"A.82M": b"second\n", "B.82M": b"journalled\n"}
    assert (mod / ".creaturefs/format").read_text() == "2\n"
    run("undo", mod)
    assert snapshot(mod) == {"A.82M": b"first\n", "B.82M": b"added\n"}
    run("undo", "--all", mod)
    assert snapshot(mod) == {"A.82M": b"first\n"}


def test_a_history_of_format_2_opens_whole(tmp_path, mount):
    """A removal, an undone change, and a journal with a resource, a patch, and a patch that a crash cut short."""
    mod = shutil.copytree(ROOT / "test/e2e/format-2", tmp_path / "mod")
    (mod / "history").rename(mod / ".creaturefs")
    sprite, shown = (mod / "S.ICN").read_bytes(), content(mount(mod, options="ro") / "_files/S.ICN")
    run("redo", mod)
    assert snapshot(mod) == {"A.82M": b"second\n", "C.82M": b"undone\n", "S.ICN": shown}
    assert [sorted(frame.values()) for frame in unpack_icn(shown)] == [[11], [12] * 3]
    run("undo", "--all", mod)
    assert snapshot(mod) == {"A.82M": b"first\n", "b.82m": b"removed\n", "S.ICN": sprite}


def test_a_newer_history_is_left_alone(game, tmp_path, mount):
    (game / ".creaturefs").mkdir()
    (game / ".creaturefs/format").write_text("3\n")
    for words in ([game, tmp_path / "mnt"], ["undo", game], ["log", game]):
        assert "takes a newer creaturefs" in run(*words, status=1).stderr
    assert "tusk-brute" in names(mount(game, options="ro").point)


def test_edits_folder(game, mount, tmp_path):
    before, mod = snapshot(game), tmp_path / "my/mod"
    served = mount(game, options=f"edits={mod}")
    set_keys(served / INI, step_time=1)
    repaint(served / BRUTE_FRAME, {a_coloured_place(brute_frames(game)[1]): 200})
    (served / "_files/creatures.xml").write_text((game / "DATA/creatures.xml").read_text().replace("ember", "ash"))
    served.close()
    assert snapshot(game) == before and names(game) == ["DATA"]
    assert names(mod) == [".creaturefs", "BRUTE.ICN", "BRUTEFRM.BIN", "creatures.xml"]
    assert "step-time=1\n" in (mount(game, mod, options="ro") / INI).read_text()
    run("undo", "--all", mod)
    assert names(mod) == [".creaturefs"]


def test_read_only(game, mount):
    served = mount(game, options="ro")
    with pytest.raises(OSError) as refusal:
        (served / INI).write_text("step-time=1\n")
    assert refusal.value.errno == errno.EROFS and (served / INI).stat().st_mode & 0o222 == 0
    assert "read only" in run("undo", served.point, status=1).stderr


def test_sources_that_cannot_be_written_mount_read_only(game, mount):
    outer = mount(game, options="ro")
    served = mount(outer / "_files")
    assert "mounting read only" in served.log() and os.statvfs(served.point).f_flag & os.ST_RDONLY
    served.close()


def test_a_new_resource_needs_somewhere_to_go(game, mount, tmp_path):
    (tmp_path / "GOBLNFRM.BIN").write_bytes(bytes(821))
    served = mount(tmp_path / "GOBLNFRM.BIN")
    with pytest.raises(PermissionError):
        (served / "_files/NEW.82M").write_bytes(b"sound")
    assert "nowhere to go" in served.log()


def test_only_one_writer(game, mount, tmp_path):
    first = mount(game)
    (tmp_path / "link").symlink_to(game)
    for source in (game, archive_of(game), tmp_path / "link"):
        assert "another writable mount" in run(source, tmp_path / "second", status=1).stderr
    reader, editor = mount(game, options="ro"), mount(game, options=f"edits={tmp_path}/mod")
    set_keys(first / INI, step_time=1)
    wait_until(lambda: all("step-time=1\n" in (each / INI).read_text() for each in (reader, editor)))


def test_symlinks_mode_and_owner_survive_a_repack(game, mount, tmp_path):
    real = archive_of(game).rename(tmp_path / "elsewhere.agg")
    archive_of(game).symlink_to(real)
    real.chmod(0o640)
    if os.geteuid() == 0:
        os.chown(real, 1234, 5678)
    before = real.stat()
    set_keys(mount(game) / INI, step_time=1)
    after = real.stat()
    assert archive_of(game).is_symlink() and step_time(game) == 1
    assert (after.st_mode, after.st_uid, after.st_gid) == (before.st_mode, before.st_uid, before.st_gid)


def test_a_symlink_into_the_mount_does_not_hang_it(game, mount):
    served = mount(game)
    (game / "DATA/LOOP.ICN").symlink_to(served / "_files/BRUTE.ICN")
    wait_until(lambda: "leads into the mount" in served.log())
    set_keys(served / INI, step_time=1)
    (game / "DATA/LOOP.ICN").unlink()


def test_changes_by_other_programs_show_and_are_never_written_over(game, mount):
    served, stored = mount(game), unpack_agg(archive_of(game))
    set_keys(served / INI, step_time="1 ; mine")
    shown = pixels(served / BRUTE_FRAME)
    change_outside(game, BRUTE_ICN=stored["RANGER.ICN"])
    wait_until(lambda: pixels(served / BRUTE_FRAME) != shown)
    assert "; mine" in (served / INI).read_text()
    change_outside(game, THEIRS_82M=b"at once")
    set_keys(served / INI, step_time=2)
    assert unpack_agg(archive_of(game))["THEIRS.82M"] == b"at once" and step_time(game) == 2
    pack_agg(archive_of(game), stored)
    wait_until(lambda: "step-time=640" in (served / INI).read_text() and "THEIRS.82M" not in names(served / "_files"))
    pack_agg(game / "DATA/ironfist.agg", {"WISP.BIN": stored["DRAKEFRM.BIN"]})
    wait_until(lambda: "wisp" in names(served.point))


@pytest.mark.parametrize("theirs", ["THEIRS_82M", "BRUTE_ICN"])
def test_a_journal_is_replayed_only_onto_what_it_was_made_from(game, mount, theirs):
    served, wanted, ranger = mount(game), brute_frames(game), unpack_agg(archive_of(game))["RANGER.ICN"]
    for number in (1, 2):
        place = a_coloured_place(wanted[number])
        wanted[number][place] = 200
        repaint(served / f"_sprites/BRUTE.ICN/00{number}.png", {place: 200})
    served.kill()
    change_outside(game, **{theirs: ranger})
    log = mount(game).log()
    assert unpack_agg(archive_of(game))[theirs.replace("_", ".")] == ranger and not names(game / ".creaturefs/journal")
    if theirs == "BRUTE_ICN":
        assert "theirs stays" in log and len(names(game / ".creaturefs/refused")) == 1
    else:
        assert brute_frames(game) == wanted and log == ""
