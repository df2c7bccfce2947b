"""A history that came with a mod leads nowhere outside what the command may write."""
import hashlib
import zlib

import pytest

from driver import content, names, repaint, run, snapshot
from heroes2_files import a_coloured_place, archive_of, brute_frames, pack_agg, set_keys, step_time, unpack_agg
from infinity_files import numbered_bam, write_game

MINE, EVIL = b"mine\n", b"evil\n"


def sha1(data):
    return hashlib.sha1(data).hexdigest()


@pytest.fixture
def home(tmp_path):
    """The user's own files, which no test may change."""
    folder = tmp_path / "home"
    folder.mkdir()
    for name in ("notes.txt", "MINE.82M"):
        (folder / name).write_bytes(MINE)
    yield folder
    assert snapshot(folder) == {"notes.txt": MINE, "MINE.82M": MINE} and len(names(folder)) == 2


@pytest.fixture
def mod(tmp_path, home):
    folder = tmp_path / "mod"
    for part in ("journal", "versions"):
        (folder / ".creaturefs" / part).mkdir(parents=True)
    (folder / "A.82M").write_bytes(MINE)
    return folder


def plant_journal(mod, place, base):
    body = f"change 1\nresource {place} {base} {len(EVIL)}\n".encode() + EVIL
    (mod / ".creaturefs/journal/1").write_bytes(body + b"end %08x\n" % zlib.crc32(body))


def plant_change(mod, place, now=MINE, game="heroes2"):
    (mod / f".creaturefs/versions/{sha1(EVIL)}-{place.split()[0]}").write_bytes(EVIL)
    (mod / ".creaturefs/history").write_text(f"change 1 1 {game} . t\nresource {place} {sha1(EVIL)} {sha1(now)} 0\n")


OUTSIDE = ["NOTES.TXT file ../home/notes.txt", "MINE.82M file ../home/MINE.82M", "MINE.82M folder ../home",
           "MINE.82M folder way-out", "LINK.82M folder ."]


@pytest.mark.parametrize("place", OUTSIDE)
def test_neither_a_journal_nor_an_undo_leads_outside(mod, mount, place):
    (mod / "way-out").symlink_to("../home")
    (mod / "LINK.82M").symlink_to("../home/notes.txt")
    plant_journal(mod, place, sha1(MINE))
    plant_change(mod, place)
    served = mount(mod)
    assert "/journal" in served.log()
    run("undo", served.point, status=1)
    (served / "_files/A.82M").write_bytes(b"saves go on")
    served.close()
    plant_journal(mod, place, sha1(MINE))
    run("undo", "--all", mod, status=1)
    assert (mod / "A.82M").read_bytes() == MINE and "change 1 " in run("log", mod).stdout


def test_a_link_to_a_file_of_the_same_name_is_followed(mod, mount, tmp_path):
    (mod / "A.82M").rename(tmp_path / "a.82m")
    (mod / "A.82M").symlink_to("../a.82m")
    served = mount(mod)
    (served / "_files/A.82M").write_bytes(b"new")
    run("undo", served.point)
    assert (tmp_path / "a.82m").read_bytes() == MINE
    run("remove", "A.82M", served.point)
    assert names(mod) == [".creaturefs"] and (tmp_path / "a.82m").exists()


def test_pictures_saved_through_another_link_survive_a_kill(game, mod, mount, tmp_path):
    (tmp_path / "art.icn").write_bytes(unpack_agg(archive_of(game))["BRUTE.ICN"])
    (mod / "BRUTE.ICN").symlink_to("../art.icn")
    served = mount(game, mod)
    for number in (1, 2):
        before = (tmp_path / "art.icn").read_bytes()
        repaint(served / f"_sprites/BRUTE.ICN/00{number}.png", {a_coloured_place(brute_frames(game)[number]): 200})
        assert (tmp_path / "art.icn").read_bytes() != before


@pytest.mark.parametrize("link", ["", "history", "format", "intent", "refused", "undone", "scratch"])
def test_a_link_in_a_history_is_named_and_never_followed(tmp_path, home, link):
    path = tmp_path / "mod/.creaturefs" / link
    path.parent.mkdir(parents=True)
    (tmp_path / "mod/A.82M").write_bytes(MINE)
    path.symlink_to(home / "notes.txt" if link in ("history", "format", "intent") else home)
    for words in (["mod", "mnt"], ["undo", "--all", "mod"], ["remove", "A.82M", "mod"]):
        assert f"{path} is a symlink" in run(*words, cwd=tmp_path, status=1).stderr


def test_links_and_forgeries_among_the_versions_lose_no_original(mod, mount, home):
    plant_journal(mod, "X.82M folder .", "-")
    (mod / ".creaturefs/journal/2").symlink_to(home / "notes.txt")
    (mod / "B.82M").write_bytes(b"b")
    (mod / f".creaturefs/versions/{sha1(MINE)}-A.82M").symlink_to(home / "notes.txt")
    (mod / f".creaturefs/versions/{sha1(b'b')}-B.82M").write_bytes(EVIL)
    before, served = snapshot(mod), mount(mod)
    for name in ("A.82M", "B.82M"):
        (served / "_files" / name).write_bytes(b"new")
    run("undo", "--all", served.point)
    assert snapshot(mod) == before


@pytest.mark.parametrize("kind", ["journal", "history", "intent"])
def test_with_edits_the_game_is_never_written(game, mod, mount, tmp_path, kind):
    before, place, old = snapshot(game), "BRUTE.ICN agg ../heroes2/DATA/HEROES2.AGG", archive_of(game).stat()
    if kind == "journal":
        plant_journal(mod, place, sha1(unpack_agg(archive_of(game))["BRUTE.ICN"]))
    elif kind == "history":
        plant_change(mod, place, unpack_agg(archive_of(game))["BRUTE.ICN"])
    else:
        (game / "DATA/.creaturefs-new-1").write_bytes(EVIL)
        (mod / ".creaturefs/intent").write_text(
            f"put 1 {old.st_size} {old.st_mtime_ns} ../../heroes2/DATA/HEROES2.AGG\ncommit\n")
    for words in (["-o", f"edits={mod}", game, tmp_path / "mnt"], ["undo", tmp_path / "mnt"],
                  ["unmount", tmp_path / "mnt"], ["undo", "-o", f"edits={mod}", game]):
        run(*words, status=None)
    assert snapshot(game).items() >= before.items()


def test_undo_of_a_mod_puts_back_what_went_into_the_game_and_says_where(game, mod, mount, tmp_path):
    served = mount(game, mod)
    set_keys(served / "tusk-brute/frm.ini", step_time=1)
    served.close()
    assert str(archive_of(game)) in run("undo", mod).stdout and step_time(game) == 640

    infinity = write_game(tmp_path / "infinity", {"A.BAM": numbered_bam(1)})
    (tmp_path / "other").mkdir()
    served = mount(infinity, tmp_path / "other")
    (served / "_files/A.BAM").write_bytes(numbered_bam(2))
    served.close()
    assert f"{infinity}/override" in run("undo", tmp_path / "other").stdout and "override" not in names(infinity)


def test_no_control_bytes_reach_the_terminal(mod):
    (mod / ".creaturefs/history").write_text(
        f"change 1 1 heroes2 . %1B[2J%0A%C2%9B\nresource X.82M folder %1B%07 - {sha1(MINE)} 0\n")
    results = [run("log", mod), run("undo", mod, status=1)]
    assert len(results[0].stdout.splitlines()) == 2
    (mod / ".creaturefs/format").write_text("\x1b[2J")
    results.append(run("log", mod, status=1))
    assert all(line.isprintable() for each in results for line in (each.stdout + each.stderr).split("\n"))


def test_a_neighbours_journal_is_neither_shown_nor_lost(game, mount):
    backup, wanted = pack_agg(game / "DATA/backup.agg", unpack_agg(archive_of(game))), brute_frames(game)
    original, served = unpack_agg(backup)["BRUTE.ICN"], mount(archive_of(game))
    for number in (1, 2, 3):
        place = a_coloured_place(wanted[number])
        wanted[number][place] = 200
        repaint(served / f"_sprites/BRUTE.ICN/00{number}.png", {place: 200})
    served.kill()
    assert content(mount(backup, options="ro") / "_files/BRUTE.ICN") == original
    served = mount(backup)
    (served / "_files/A.82M").write_bytes(b"sound")
    served.close()
    assert brute_frames(game) != wanted
    mount(game).close()
    assert brute_frames(game) == wanted and unpack_agg(backup)["BRUTE.ICN"] == original
