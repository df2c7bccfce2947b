"""A save that is acknowledged can be stored, or else is kept and blocks nothing."""
import os
import re
import shutil
import signal
import subprocess

import pytest

from driver import PROGRAM, TIMEOUT, content, kept, names, pixels, repaint, run, snapshot, wait_until
from heroes2_files import a_coloured_place, archive_of, brute_frames, set_keys, step_time
from infinity_files import numbered_bam, write_files, write_game

# Root without the right to ignore modes meets them as any user does.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override,-dac_read_search,-fowner"] if os.geteuid() == 0 else []
BAMS = {name: numbered_bam(4) for name in ("A.BAM", "B.BAM", "C.BAM")}


def dab(served, sprite, frame=0):
    repaint(served / f"_sprites/{sprite}/{frame:03}.png", {(0, 0): 77})


def changed(folder):
    return [name for name, data in snapshot(folder).items() if data != BAMS[name]]


def paint_brute(served, wanted, numbers):
    for number in numbers:
        place = a_coloured_place(wanted[number])
        wanted[number][place] = 200
        repaint(served / f"_sprites/BRUTE.ICN/{number:03}.png", {place: 200})


def test_later_saves_journal_only_their_frames_and_survive_a_kill(game, mount):
    served, wanted = mount(game), brute_frames(game)
    paint_brute(served, wanted, range(1, 12))
    served.kill()
    journal = b"".join(path.read_bytes() for path in game.glob(".creaturefs/journal/*"))
    assert (journal.count(b"resource BRUTE.ICN"), journal.count(b"patch BRUTE.ICN")) == (1, 9)
    assert 200 in pixels(mount(game, options="ro") / "_sprites/BRUTE.ICN/011.png").values()
    mount(game).close()
    assert brute_frames(game) == wanted and run("log", game).stdout.count("change ") == 1


def test_a_damaged_journal_is_kept_and_told(game, mount):
    served, wanted = mount(game), brute_frames(game)
    paint_brute(served, wanted, (1, 2))
    paint_brute(served, brute_frames(game), (3, 4))
    served.kill()
    (journal,) = game.glob(".creaturefs/journal/*")
    journal.write_bytes(journal.read_bytes().replace(b"patch BRUTE", b"patch BRUTO", 1))
    damaged, served = journal.read_bytes(), mount(game)
    assert "is damaged" in run("sync", served.point, status=1).stderr
    assert brute_frames(game) == wanted and kept(game) == [damaged]


def test_a_block_that_a_crash_cut_short_is_no_damage(game, mount):
    served, wanted = mount(game), brute_frames(game)
    paint_brute(served, wanted, (1, 2, 3))
    paint_brute(served, brute_frames(game), (4,))
    served.kill()
    (journal,) = game.glob(".creaturefs/journal/*")
    journal.write_bytes(journal.read_bytes()[:-20])
    mount(game).sync()
    assert brute_frames(game) == wanted and not kept(game)


def test_a_journal_that_was_put_back_during_a_batch_loses_no_save(game, mount):
    served, wanted = mount(game), brute_frames(game)
    paint_brute(served, wanted, (1, 2, 3))
    (journal,) = game.glob(".creaturefs/journal/*")
    backup = journal.read_bytes()
    paint_brute(served, wanted, (4,))
    journal.write_bytes(backup)
    paint_brute(served, wanted, (5,))
    served.kill()
    mount(game).sync()
    assert brute_frames(game) == wanted


def test_a_read_only_file_is_refused_at_the_save(tmp_path, mount):
    mod = write_files(tmp_path / "mod", BAMS)
    (mod / "B.BAM").chmod(0o444)
    served = mount(mod, wrapper=AS_A_USER)
    dab(served, "A.BAM")
    with pytest.raises(PermissionError):
        dab(served, "B.BAM")
    dab(served, "C.BAM")
    served.sync()
    assert changed(mod) == ["A.BAM", "C.BAM"] and run("log", mod).stdout.count("change ") == 1


def test_two_names_in_one_slot_are_refused_at_the_save(tmp_path, mount):
    game = write_game(tmp_path / "game", BAMS)
    key = bytearray((game / "chitin.key").read_bytes())
    second, third = (key.index(name + b"\0" * 7) + 10 for name in (b"B", b"C"))
    key[third : third + 4] = key[second : second + 4]
    (game / "chitin.key").write_bytes(key)
    served = mount(game, options="repack")
    dab(served, "A.BAM")
    with pytest.raises(PermissionError):
        dab(served, "B.BAM")
    served.sync()
    assert "shares its place" in served.log()


def test_what_turns_out_later_is_set_aside_and_blocks_nothing(tmp_path, mount):
    mod = write_files(tmp_path / "mod", BAMS)
    served = mount(mod, wrapper=AS_A_USER)
    for sprite, frame in (("A.BAM", 0), ("B.BAM", 0), ("C.BAM", 0), ("B.BAM", 1)):
        dab(served, sprite, frame)
    (mod / "B.BAM").chmod(0o444)
    run("log", served.point)
    assert "B.BAM" in run("sync", served.point, status=1).stderr and changed(mod) == ["A.BAM", "C.BAM"]
    served.sync()
    (mod / "B.BAM").chmod(0o644)
    (served / "_files/B.BAM").write_bytes(*kept(mod))
    assert all(pixels(served / f"_sprites/B.BAM/00{frame}.png")[0, 0] == 77 for frame in (0, 1))
    run("undo", "--all", served.point)
    assert not changed(mod)


@pytest.mark.parametrize("end", ["sync", "kill"])
def test_deleting_the_history_during_a_batch(game, mount, end):
    served, wanted = mount(game), brute_frames(game)
    paint_brute(served, wanted, (1, 2, 3))
    shutil.rmtree(game / ".creaturefs")
    if end == "kill":
        paint_brute(served, wanted, (4,))
        served.kill()
        served = mount(game)
    served.sync()
    assert brute_frames(game) == wanted and not list(game.glob(".creaturefs/journal/*"))
    set_keys(served / "tusk-brute/frm.ini", step_time=1)
    run("undo", served.point)


@pytest.mark.parametrize("moved", ["game", "mod"])
def test_nothing_is_made_anew_where_a_source_was(tmp_path, mount, moved):
    game, mod = write_game(tmp_path / "game", BAMS), tmp_path / "mod"
    options = f"edits={mod}" if moved == "mod" else None
    served = mount(game, options=options, environment={"TMPDIR": str(tmp_path)})
    for sprite in ("A.BAM", "B.BAM"):
        dab(served, sprite)
    (tmp_path / moved).rename(tmp_path / "away")
    with pytest.raises(OSError):
        dab(served, "C.BAM")
    assert "moved or renamed" in run("sync", served.point, status=1).stderr and moved not in names(tmp_path)
    served.close(status=1)
    again = mount(game, options=f"edits={tmp_path}/away") if options else mount(tmp_path / "away")
    assert pixels(again / "_sprites/B.BAM/000.png")[0, 0] == 77


def test_a_waiting_save_does_not_bring_a_renamed_override_back(tmp_path, mount):
    game = write_game(tmp_path / "game", BAMS)
    (game / "Override").mkdir()
    served = mount(game)
    for sprite in ("A.BAM", "B.BAM"):
        dab(served, sprite)
    (game / "Override").rename(game / "off")
    run("sync", served.point, status=1)
    assert "Override" not in names(game) and len(kept(game)) == 1


def test_a_reader_forgets_a_journal_that_was_finished_and_undone(game, mount):
    served = mount(game)
    original = content(served / "_files/BRUTE.ICN")
    paint_brute(served, brute_frames(game), (1, 2))
    reader = mount(game, options="ro")
    run("undo", served.point)
    wait_until(lambda: (reader / "_files/BRUTE.ICN").read_bytes() == original)


def test_no_file_is_open_when_it_is_replaced(game, tmp_path):
    """Some Windows drives forbid that."""
    trace, opened = tmp_path / "trace", {}
    subprocess.run(["strace", "-o", trace, "-s", "999", "-e", "trace=openat,close,/^rename,/^unlink", PROGRAM, "remove",
                    "BRUTE.ICN", game], check=True, capture_output=True, timeout=TIMEOUT,
                   env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"})
    calls = re.findall(r"^(\w+)\((.*)\) += (\d+)", trace.read_text(), re.M)
    replaced = []
    for call, arguments, result in calls:
        paths = re.findall(r'"(.*?)"', arguments)
        if call == "openat":
            opened[result] = paths[0]
        elif call == "close":
            opened.pop(arguments, None)
        else:
            replaced += paths
            assert not set(paths) & set(opened.values()), arguments
    assert {str(archive_of(game)), f"{game}/.creaturefs/intent"} <= set(replaced)


def test_a_locked_archive_asks_whether_the_game_is_running(game, mount, tmp_path):
    served = mount(game)
    set_keys(served / "tusk-brute/frm.ini", step_time=1)
    locker = subprocess.Popen(["strace", "-o", tmp_path / "trace", "-e", "inject=/^rename:error=EACCES", "-p",
                               str(served.daemon.pid)], stderr=subprocess.PIPE)
    assert b"attached" in locker.stderr.readline()
    with pytest.raises(OSError):
        set_keys(served / "tusk-brute/frm.ini", step_time=2)
    locker.send_signal(signal.SIGINT)
    locker.communicate(timeout=TIMEOUT)
    assert "is the game running?" in served.log() and content(served / "_sprites/BRUTE.ICN/001.png")
    set_keys(served / "tusk-brute/frm.ini", step_time=3)
    assert step_time(game) == 3
