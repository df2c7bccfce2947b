"""Undo by number, redo and remove; and undo after other programs have been at the game."""
import os
import random
import re
import shutil
import struct
import subprocess

import pytest

from driver import PROGRAM, TIMEOUT, names, run, snapshot
from heroes2_files import archive_of, name_hash, pack_agg, set_keys, step_time, unpack_agg
from infinity_files import numbered_bam, write_files, write_game

INI = "tusk-brute/frm.ini"


def numbers(subject):
    return [int(number) for number in re.findall(r"^change (\d+) ", run("log", subject).stdout, re.M)]


def retime(mount, source, value, ini=INI):
    served = mount(source)
    set_keys(served / ini, step_time=value)
    served.close()


@pytest.mark.parametrize("is_mounted", [True, False])
def test_undo_by_number_and_redo(game, mount, is_mounted):
    served = mount(game)
    set_keys(served / "ember-drake/frm.ini", step_time=1)
    for value in (2, 3, 4):
        set_keys(served / INI, step_time=value)
    if not is_mounted:
        served.close()
    subject, newest = served.point if is_mounted else game, snapshot(game)
    assert "changes 4, 3" in run("undo", 2, subject, status=1).stderr
    for words in (["undo", 9], ["undo", 0], ["undo", "1x"], ["undo", "--all", 1], ["redo"], ["undo", "-o", "ro"]):
        run(*words, subject, status=1)
    assert snapshot(game) == newest
    assert "undid change 1 " in run("undo", 1, subject).stdout and numbers(subject) == [4, 3, 2]
    assert (step_time(game, "DRAKEFRM.BIN"), step_time(game)) == (560, 4)
    run("undo", subject)
    run("undo", "--all", subject)
    for wanted in ([3, 2], [4, 3, 2], [4, 3, 2, 1]):
        run("redo", subject)
        assert numbers(subject) == wanted
    assert snapshot(game) == newest
    run("undo", subject)
    run("remove", "RANGER.ICN", subject)
    assert "nothing to redo" in run("redo", subject, status=1).stderr


def test_redo_yields_to_another_program(game, mount):
    retime(mount, game, 1)
    run("undo", game)
    theirs = pack_agg(archive_of(game), unpack_agg(archive_of(game)) | {"BRUTEFRM.BIN": bytes(821)}).read_bytes()
    assert "someone else" in run("redo", game, status=1).stderr and archive_of(game).read_bytes() == theirs


def test_remove_from_an_archive(game, mount):
    before, served = snapshot(game), mount(game)
    assert "used by tusk-brute" in run("remove", "brute.icn", served.point).stderr
    assert "BRUTE.ICN" not in names(served / "_sprites") and "removed BRUTE.ICN" in run("log", game).stdout
    assert "no such resource" in run("remove", "BRUTE.ICN", game, status=1).stderr
    (served / "_sprites/BRUTE.ICN").mkdir()
    served.close()
    for name in unpack_agg(archive_of(game)):
        run("remove", name, game)
    assert unpack_agg(archive_of(game)) == {}
    run("undo", "--all", game)
    assert snapshot(game) == before


@pytest.mark.parametrize("seed", range(4))
def test_an_untidy_archive_comes_back_from_any_removals(tmp_path, seed):
    """Its data is out of order and has gaps, and its names have lower case and padding that is not zero."""
    chance, data, rows = random.Random(seed), b"", []
    for number in range(6):
        data += b"." * chance.randrange(3)
        rows.append((b"s%d.82m" % number, len(data), number + 1))
        data += bytes([65 + number]) * (number + 1)
    chance.shuffle(rows)
    table = b"".join(struct.pack("<3I", name_hash(name), 74 + at, size) for name, at, size in rows)
    original = b"\6\0" + table + data + b"".join((name + b"\0").ljust(15, b"?") for name, _, _ in rows)
    archive = write_files(tmp_path / "game", {"odd.agg": original}) / "odd.agg"
    for name, _, _ in chance.sample(rows, 4):
        run("remove", name.decode(), archive)
    stepwise = shutil.copytree(archive.parent, tmp_path / "copy") / "odd.agg"
    for _ in range(4):
        run("undo", stepwise)
    run("undo", "--all", archive)
    assert stepwise.read_bytes() == original and archive.read_bytes() == original


def test_remove_from_a_folder_and_what_it_refuses(tmp_path):
    game = write_game(tmp_path / "game", {"A.BAM": numbered_bam(1)})
    write_files(game / "Override", {"a.Bam": numbered_bam(2)})
    mod = write_files(tmp_path / "mod/art", {"B.bam": numbered_bam(1)}).parent
    before = snapshot(tmp_path)
    assert "edits= never touches" in run("remove", "-o", f"edits={mod}", "A.BAM", game, status=1).stderr
    assert "now shows" in run("remove", "A.BAM", game).stdout and not names(game / "Override")
    assert "nothing can be removed" in run("remove", "-o", "repack", "A.BAM", game, status=1).stderr
    run("remove", "B.BAM", mod)
    assert not names(mod / "art")
    for source in (game, mod):
        run("undo", source)
    assert snapshot(tmp_path) == before


def test_undo_all_finds_changes_made_through_an_archive(game, mount):
    before = snapshot(game)
    for value, source in enumerate([game, archive_of(game), game, archive_of(game)], 1):
        retime(mount, source, value)
    assert run("undo", "--all", game).stdout.count("undid change") == 4 and snapshot(game) == before
    assert numbers(game) == numbers(archive_of(game)) == []
    run("redo", game)
    assert step_time(game) == 4


@pytest.mark.parametrize("mounted, named", [(".", "DATA/HEROES2.AGG"), ("DATA/HEROES2.AGG", ".")])
def test_undo_goes_through_the_mount_of_a_part_or_the_whole(game, mount, tmp_path, mounted, named):
    game = game.rename(tmp_path / "games #2")
    before = snapshot(game)
    set_keys(mount(game / mounted) / INI, step_time=1)
    run("undo", "--all", game / named)
    assert snapshot(game) == before


@pytest.mark.parametrize("edits_again", [True, False])
def test_undo_all_passes_over_a_repair(game, mount, edits_again):
    original = archive_of(game).read_bytes()
    retime(mount, game, 1)
    archive_of(game).write_bytes(original)
    if edits_again:
        retime(mount, game, 2)
    report = run("undo", "--all", game).stdout
    assert "another program had taken back change 1 " in report and report.count("undid") == edits_again
    assert archive_of(game).read_bytes() == original and numbers(game) == []


def test_undo_follows_a_change_of_case_and_waits_for_a_missing_folder(tmp_path, mount):
    game = write_game(tmp_path / "game", {"A.BAM": numbered_bam(1)})
    (game / "Override").mkdir()
    served = mount(game)
    (served / "_files/A.BAM").write_bytes(numbered_bam(2))
    served.close()
    (game / "Override").rename(game / "off")
    assert "is missing" in run("undo", game, status=1).stderr and numbers(game) == [1]
    (game / "off").rename(game / "override")
    run("undo", game)
    assert not names(game / "override")


def test_undo_all_does_what_it_can_without_one_source(game, mount, tmp_path):
    mod = write_files(tmp_path / "mod", {"A.82M": b"old"})
    served = mount(archive_of(game), mod)
    set_keys(served / INI, step_time=1)
    (served / "_files/A.82M").write_bytes(b"new")
    served.close()
    game.rename(tmp_path / "away")
    assert "HEROES2.AGG is missing" in run("undo", "--all", mod, status=1).stderr
    assert snapshot(mod) == {"A.82M": b"old"} and numbers(mod) == [1]
    (tmp_path / "away").rename(game)
    run("undo", mod)
    assert step_time(game) == 640


def test_a_crashed_game_that_is_copied_without_its_times(game, mount, tmp_path):
    retime(mount, game, 1)
    before = snapshot(game)
    for rename in (1, 2, 3):
        crashed = shutil.copytree(game, tmp_path / f"crashed{rename}")
        killer = ["strace", "-o", tmp_path / "trace", "-e", f"inject=/^rename:signal=KILL:when={rename}"]
        subprocess.run([*killer, PROGRAM, "remove", "BRUTE.ICN", crashed], capture_output=True, timeout=TIMEOUT)
        assert (crashed / ".creaturefs/intent").exists()
        copy = shutil.copytree(crashed, tmp_path / f"copy{rename}", copy_function=shutil.copyfile)
        mount(copy).close()
        assert numbers(copy) == ([1] if rename == 1 else [2, 1])
        run("undo", "2", copy, status=int(rename == 1))
        assert snapshot(copy) == before


def test_a_long_report_comes_whole_through_a_mount(game, mount, tmp_path):
    sounds = write_files(tmp_path / "sounds", {f"SOUND{number}.82M": b"sound" for number in range(600)})
    served = mount(game)
    run("import", sounds, served.point)
    assert run("undo", served.point).stdout.count("added SOUND") == 600


def test_a_word_is_a_source_a_command_or_near_one(game, tmp_path):
    assert 'nearest is "redo"' in run("redoo", game, status=None).stderr
    os.rename(game, tmp_path / "redo")
    run("redo", "mnt", cwd=tmp_path)
    assert "tusk-brute" in names(tmp_path / "mnt")
    run("unmount", tmp_path / "mnt")
