"""`import` and `clone`: what all games share."""
import os
import pty
import shutil
import subprocess

import pytest
from PIL import Image

from driver import PROGRAM, TIMEOUT, frames, kept, names, pixels, repaint, run, snapshot
from heroes2_files import BRUTE_FRAME, a_coloured_place, archive_of, brute_frames, set_keys, step_time, unpack_agg
from infinity_files import Bam, flipped, make_bam, write_files

DYING = "tusk-brute/default/dying/forward"
MAIN, FULL = (f"tusk-brute/default/{action}/forward" for action in ("main-move", "full-move"))
SPRITE = "_sprites/BRUTE.ICN"


@pytest.fixture
def tree(game, tmp_path):
    run("export", game, tmp_path / "tree")
    return tmp_path / "tree"


def dab(path, index=150):
    place = a_coloured_place(pixels(path))
    repaint(path, {place: index})
    return place


def shown(folder):
    return [pixels(path) for path in frames(folder)]


def fresh_export(source, tmp_path):
    shutil.rmtree(tmp_path / "fresh", ignore_errors=True)
    run("export", source, tmp_path / "fresh")
    return tmp_path / "fresh"


def assert_settled(tree, source):
    """Importing again changes neither the game nor the folder."""
    before = snapshot(tree), snapshot(source)
    assert run("import", tree, source).stdout == ""
    assert (snapshot(tree), snapshot(source)) == before


def assert_refused(tree, source, *words):
    before = snapshot(tree), snapshot(source)
    result = run("import", tree, source, status=1)
    assert [word for word in words if word not in result.stderr] == [], result.stderr
    assert result.stdout == "" and (snapshot(tree), snapshot(source)) == before


def draw(path, colour=(200, 40, 40, 255), width=5, size=(20, 40)):
    """A block that stands on the middle of its picture, mostly to the right of it."""
    picture = Image.new("RGBA", size)
    picture.paste(colour, (9, 12, 9 + width, 20))
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.convert("RGBA").save(path)


def new_creature(folder, settings, animations):
    write_files(folder, {"creature.ini": f"[creature]\n{settings}\n".encode()})
    for animation, widths in animations.items():
        for number, width in enumerate(widths, 1):
            draw(folder / f"default/{animation}/{number}.png", width=width)


# Exports

@pytest.mark.parametrize("name", ["heroes2", "infinity", "rift"])
def test_an_unedited_export_says_nothing(demo, tmp_path, name):
    source = demo(name)
    before = snapshot(source)
    result = run("import", fresh_export(source, tmp_path), source)
    assert (result.stdout, result.stderr) == ("", "") and snapshot(source) == before


def test_an_export_that_other_programs_have_saved_again_says_nothing(game, tree):
    for path in (tree / "tusk-brute").rglob("0*.png"):
        Image.open(path).convert("RGBA").save(path)
    for path in (*tree.rglob("*.ini"), *tree.rglob("*.gpl")):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert_settled(tree, game)


@pytest.mark.parametrize("copy", [f"{MAIN}/002.png", f"{FULL}/002.png", f"{SPRITE}/012.png"])
def test_one_edited_copy_is_stored_and_the_others_follow(game, tree, tmp_path, copy):
    before, expected = snapshot(game), brute_frames(game)
    expected[12][dab(tree / copy)] = 150
    mine = (tree / copy).read_bytes()
    assert run("import", tree, game).stdout == "changed BRUTE.ICN\n"
    assert brute_frames(game) == expected and kept(game / "DATA", "replaced") + kept(game, "replaced") == []
    now, fresh = snapshot(tree), snapshot(fresh_export(game, tmp_path))
    assert now[copy] == mine and now.keys() == fresh.keys()
    assert [path for path in now if now[path] != fresh[path] and not path.endswith(".gif")] == [copy]
    assert_settled(tree, game)
    run("undo", game)
    assert snapshot(game) == before


def test_a_file_of_the_users_that_goes_stale_is_kept(game, tree):
    first = tree / MAIN / "002.png"
    dab(first)
    run("import", tree, game)
    mine, place = first.read_bytes(), dab(tree / FULL / "002.png", 151)
    assert f"{MAIN}/002.png no longer matches" in run("import", tree, game).stderr
    assert pixels(first)[place] == 151 and [path.read_bytes() for path in game.rglob("replaced/*")] == [mine]


def test_copies_must_agree(game, tree):
    copies = [f"{MAIN}/002.png", f"{FULL}/002.png", f"{SPRITE}/012.png"]
    for path in copies:
        place = dab(tree / path)
    for odd in copies:
        repaint(tree / odd, {place: 151})
        assert_refused(tree, game, odd)
        repaint(tree / odd, {place: 150})
    run("import", tree, game)
    assert brute_frames(game)[12][place] == 150


def test_every_fault_is_listed(game, tree):
    dab(tree / "ember-drake/default/standing/forward/000.png")
    set_keys(tree / "tusk-brute/frm.ini", step_time="fast")
    broken = [f"{DYING}/001.png", f"{DYING}/003.png", "_sprites/RANGER.ICN/004.png"]
    for path in broken:
        (tree / path).write_bytes(b"no picture")
    (tree / "hooded-ranger/default/dying/forward/002.png").unlink()
    draw(tree / "ember-drake/default/wince/1.png")
    draw(tree / "ember-drak/default/wince/forward/1.png")
    dab(tree / "hooded-ranger/default/walk/forward/000.png")
    write_files(tree, {"_files/BAD.ICN": b"no sprite"})
    assert_refused(tree, game, "tusk-brute/frm.ini:", *broken, "002.png is missing", "ember-drake/default/wince: ",
                   "did you mean ember-drake?", "hooded-ranger/default/walk/forward", "_files/BAD.ICN", "9 faults")


def test_a_dry_run_prints_the_same_and_writes_nothing(game, tree, tmp_path):
    dab(tree / BRUTE_FRAME)
    (tree / DYING / "005.png").unlink()
    before = sorted(tmp_path.rglob("*")), snapshot(tmp_path)
    dry = run("import", "--dry-run", tree, game)
    run("import", "--dry-run", "-o", f"edits={tmp_path}/mod", tree, game)
    assert (sorted(tmp_path.rglob("*")), snapshot(tmp_path)) == before
    real = run("import", tree, game)
    assert dry.stdout == real.stdout == "changed BRUTE.ICN\nchanged BRUTEFRM.BIN\n"
    assert "shortened from 6 steps to 5" in dry.stderr and real.stderr.startswith(dry.stderr)


def test_a_clip_is_imported_and_its_frames_follow(demo, tmp_path):
    source, body = demo("rift"), tmp_path / "art/sentinel/unarmed"
    run("export", "--only", "sentinel/unarmed/idle", "--only", "sentinel/unarmed/wave", source, tmp_path / "art")
    shutil.copy(body / "wave/sequence.nif", body / "idle/sequence.nif")
    assert run("import", tmp_path / "art", source).stdout.lower() == "changed sentinel.kfb\n"
    side = next(path.name for path in (body / "idle").iterdir() if path.is_dir())
    assert shown(body / "idle" / side) == shown(body / "wave" / side)
    assert_settled(tmp_path / "art", source)


def test_a_file_that_was_probably_meant_is_warned_of(game, tree):
    shutil.copy(tree / "tusk-brute/frm.ini", tree / "tusk-brute/frm (copy).ini")
    write_files(tree, {"tusk-brute/notes.txt": b"", "_files/BRUTE.ICN~": b""})
    warnings = run("import", tree, game).stderr
    assert "frm (copy).ini: it is passed over" in warnings and "BRUTE.ICN~" in warnings and "notes" not in warnings


# Lists and INIs

def test_pictures_of_any_name_play_in_natural_order(game, tree, tmp_path):
    old = shown(tree / DYING)
    for number, name in enumerate(["Take10.png", "take.png", "take9.bmp", "take-1.png", "take009a.PNG"]):
        (tmp_path / "part" / DYING).mkdir(parents=True, exist_ok=True)
        Image.open(tree / DYING / f"00{number}.png").save(tmp_path / "part" / DYING / name)
    run("import", tmp_path / "part", game)
    assert shown(fresh_export(game, tmp_path) / DYING) == [old[n] for n in (1, 3, 2, 4, 0)]


def test_an_ini_and_a_longer_list_both_count(game, tree):
    set_keys(tree / "tusk-brute/frm.ini", step_time=321)
    draw(tree / DYING / "006.png")
    count = len(brute_frames(game))
    run("import", tree, game)
    assert step_time(game) == 321 and "dying-animation-length=7" in (tree / "tusk-brute/frm.ini").read_text()
    assert len(frames(tree / SPRITE)) == len(brute_frames(game)) == count + 1
    assert_settled(tree, game)


@pytest.mark.parametrize("order", [(26, 21), (21, 22, 23, 24, 25, 26, 1, 1)])
def test_numbered_pictures_follow_an_edited_order(game, tree, order):
    set_keys(tree / DYING / "sequence.ini", frames=",".join(map(str, order)))
    run("import", tree, game)
    assert shown(tree / DYING) == [brute_frames(game)[n] for n in order]
    assert_settled(tree, game)


def test_an_order_in_two_places_must_agree(game, tree):
    set_keys(tree / DYING / "sequence.ini", frames="26,21")
    draw(tree / DYING / "006.png")
    assert_refused(tree, game, DYING, "other frames")


def test_a_picture_can_move_to_another_animation(game, tree, tmp_path):
    last = pixels(tree / DYING / "005.png")
    (tree / DYING / "005.png").rename(tree / "tusk-brute/default/wince/forward/002.png")
    run("import", tree, game)
    assert shown(fresh_export(game, tmp_path) / "tusk-brute/default/wince/forward")[2] == last


def test_a_copied_folder_adds_an_action_despite_its_sequence_ini(game, tree):
    new = shutil.copytree(tree / DYING, tree / "tusk-brute/default/fidget-2/forward")
    assert run("import", tree, game).stdout == "changed BRUTEFRM.BIN\n"
    assert "fidget-2" in (new / "sequence.ini").read_text()
    assert_settled(tree, game)


def test_two_files_for_one_resource_must_agree(game, tree):
    frm = unpack_agg(archive_of(game))["BRUTEFRM.BIN"]
    write_files(tree, {"brutefrm.bin": frm[:162] + b"\1" + frm[163:],
                       "_files/BRUTEFRM.BIN": frm[:162] + b"\2" + frm[163:]})
    assert_refused(tree, game, "brutefrm.bin", "_files/BRUTEFRM.BIN")


def test_ground_places_pictures_and_those_that_are_rewritten(game, tmp_path):
    folder = tmp_path / "art/brute"
    new_creature(folder, "ground=10,25", {"main-move/forward": [3, 4]})
    run("import", tmp_path / "art", game)
    stored = shown(fresh_export(game, tmp_path) / MAIN)
    assert {place for place, index in stored[0].items() if index >= 10} == {
        (x, y) for x in range(-1, 2) for y in range(-13, -5)}
    shutil.copytree(tmp_path / "fresh/_sprites", tmp_path / "art/_sprites")
    number = shown(tmp_path / "art" / SPRITE).index(stored[0])
    repaint(tmp_path / "art" / SPRITE / f"{number:03}.png", {(0, -10): 150})
    run("import", tmp_path / "art", game)
    assert Image.open(folder / "default/main-move/forward/1.png").getpixel((10, 15)) == 150
    assert_settled(tmp_path / "art", game)


# Sprite files

def test_a_sprite_is_shortened_with_a_warning(tmp_path):
    dots = [{(n, 0): 9, (n, 1): 9} for n in range(3)]
    mod = write_files(tmp_path / "mod", {"flag.bam": make_bam([dots, dots[::-1]])})
    tree = fresh_export(mod, tmp_path)
    (tree / "_sprites/FLAG.BAM/002.png").unlink()
    assert "shortened from 3 frames to 2" in run("import", tree, mod).stderr
    bam = Bam((mod / "flag.bam").read_bytes())
    assert (bam.count, bam.cycles) == (2, [[0, 1], [1, 0]])
    assert_settled(tree, mod)


def test_a_palette_and_a_picture_in_the_old_palette_both_count(demo, tmp_path):
    source = demo("infinity")
    folder = fresh_export(source, tmp_path) / "_sprites/MTSKWK.BAM"
    old, place = shown(folder), dab(folder / "001.png", 77)
    lines = (folder / "palette.gpl").read_text().splitlines()
    (folder / "palette.gpl").write_text("\n".join(lines[:-179] + ["1 2 3"] + lines[-178:]) + "\n")
    run("import", tmp_path / "fresh", source)
    bam = Bam((source / "override/mtskwk.bam").read_bytes())
    old[1][place] = 77
    assert bam.colours[77] == (1, 2, 3) and [bam.frame(n) for n in range(bam.count)] == old == shown(folder)
    assert_settled(tmp_path / "fresh", source)


def test_a_new_sprite_gets_a_fitted_palette(tmp_path):
    colours = [(200, 40, 40), (13, 99, 201)]
    for number, colour in enumerate(colours):
        draw(tmp_path / f"art/_sprites/orb.bam/glow{number}.png", (*colour, 255))
    assert run("import", tmp_path / "art", tmp_path / "mods/orb").stdout == "added ORB.BAM\n"
    bam = Bam((tmp_path / "mods/orb/orb.bam").read_bytes())
    assert [bam.colours[frame[0, -1]] for frame in bam.cycle(0)] == colours
    assert_settled(tmp_path / "art", tmp_path / "mods/orb")


def test_a_paper_doll_is_repainted_and_rebuilt(demo, tmp_path):
    source, doll = demo("infinity"), "ranger-cefr1/default/inventory/front/000.png"
    run("export", "--only", doll, "--only", "_sprites/CEFR1INV.PLT", source, tmp_path / "art")
    expected = pixels(tmp_path / "art" / doll)
    repaint(tmp_path / "art" / doll, {min(expected): (0, 0, 0, 0)})
    del expected[min(expected)]
    assert run("import", tmp_path / "art", source).stdout == "changed CEFR1INV.PLT\n"
    shutil.rmtree(tmp_path / "art/ranger-cefr1")
    run("import", tmp_path / "art", tmp_path / "mod")
    assert shown(fresh_export(tmp_path / "mod", tmp_path) / "_sprites/CEFR1INV.PLT") == [expected]


# A mod that the game lacks

@pytest.mark.parametrize("with_sprites", [True, False])
def test_an_edited_tree_gives_the_same_mod_on_another_copy_of_the_game(game, tree, tmp_path, with_sprites):
    other = shutil.copytree(game, tmp_path / "other")
    set_keys(tree / "tusk-brute/frm.ini", step_time=321)
    draw(tree / DYING / "006.png")
    dab(tree / MAIN / "002.png")
    run("import", tree, game)
    if not with_sprites:
        shutil.rmtree(tree / "_sprites")
    before = snapshot(tree)
    run("import", tree, other)
    assert snapshot(other) == snapshot(game) and snapshot(tree) == before


def test_a_missing_archive_is_made_the_same_each_time(game, tree, tmp_path):
    for name in names(tree):
        if name != "_sprites":
            shutil.rmtree(tree / name)
    made = [tmp_path / place / "data/new.agg" for place in ("one", "two")]
    dry = run("import", "--dry-run", tree, made[0])
    assert not (tmp_path / "one").exists()
    assert [run("import", tree, archive).stdout for archive in made] == [dry.stdout] * 2
    assert made[0].read_bytes() == made[1].read_bytes()
    (tmp_path / "two/DATA").mkdir()
    shutil.copy(made[0], archive_of(tmp_path / "two"))
    assert brute_frames(tmp_path / "two") == brute_frames(game)


@pytest.mark.parametrize("name", ["new.agg", "new"])
def test_a_failed_import_makes_no_source(tmp_path, name):
    write_files(tmp_path / "art", {"BAD.ICN": b"no sprite"})
    run("import", tmp_path / "art", tmp_path / "deep/down" / name, status=1)
    assert names(tmp_path) == ["art"]


def test_a_slip_that_hides_the_game_of_a_new_source_is_named(tmp_path):
    new_creature(tmp_path / "art/newt", "id=mnew\nground=low", {"walk/s": [3]})
    assert "creature.ini:3: ground" in run("import", tmp_path / "art", tmp_path / "mod", status=1).stderr


# New creatures

def test_what_is_not_drawn_is_filled_in_and_listed(tmp_path):
    new_creature(tmp_path / "art/Grey Ooze", "id=mooz", {"walk/w": [2, 3], "walk/s": [4], "die/s": [5, 6]})
    notes = run("import", tmp_path / "art", tmp_path / "mod").stderr
    assert "e from w mirrored" in notes and "twitch from the last step of die" in notes
    body = fresh_export(tmp_path / "mod", tmp_path) / "grey-ooze-mooz/default"
    assert shown(body / "walk/e") == [flipped(frame) for frame in shown(body / "walk/w")]
    assert shown(body / "walk/nw") == shown(body / "walk/w") and shown(body / "twitch/s") == shown(body / "die/s")[1:]
    assert_settled(tmp_path / "art", tmp_path / "mod")


def test_a_creatures_own_folder_can_be_imported(game, tree):
    place = dab(tree / BRUTE_FRAME)
    assert "link" not in run("import", ".", game, cwd=tree / "tusk-brute").stderr
    assert brute_frames(game)[1][place] == 150


def test_a_new_creature_from_an_aseprite_file_and_a_sheet(demo, tmp_path):
    source, folder = demo("infinity"), tmp_path / "art/twin"
    run("export", "--only", "mtsk/default/walk/animation.aseprite", "--only", "mtsk/default/die/sheet.png",
        source, tmp_path / "art")
    (tmp_path / "art/tusker-mtsk").rename(folder)
    write_files(folder, {"creature.ini": b"[creature]\nid=mtwn\n"})
    run("import", tmp_path / "art", source)
    fresh = fresh_export(source, tmp_path)
    for animation in ("walk/sw", "die/ne"):
        old, new = (shown(fresh / name / "default" / animation) for name in ("tusker-mtsk", "twin-mtwn"))
        assert new and [frame.keys() for frame in new] == [frame.keys() for frame in old]
    assert_settled(tmp_path / "art", source)


@pytest.mark.parametrize("settings, words", [
    ("id=mnew\ngrund=1,2", "creature.ini:3: grund is an unknown key; did you mean ground?"),
    ("id=mnew\ncolour=red", "creature.ini:3: colour is an unknown key"),
    ("id=mnew\nground=1.5,2", "creature.ini:3: ground takes two whole numbers"),
    ("id=mnew\nid=mold", "id is given twice"),
    ("id=mnew\nlike=mtks", "no creature mtks; did you mean mtsk?"),
    ("id=mnew\ngame=heroes2", "game=heroes2"),
    ("ground=1,2", "give it a creature.ini with a line id="),
])
def test_slips_in_a_creature_ini(demo, tmp_path, settings, words):
    new_creature(tmp_path / "art/newt", settings, {"walk/s": [3]})
    assert_refused(tmp_path / "art", demo("infinity"), words)


def test_every_fault_of_a_new_creature_is_listed(demo, tmp_path):
    folder = tmp_path / "art/newt"
    new_creature(folder, "id=mnew", {"walk/s": [3, 4, 5], "wlak/s": [3], "die/south": [3]})
    write_files(folder, {"default/walk/s/1.png": b"", "default/walk/s/3.png": b""})
    assert_refused(tmp_path / "art", demo("infinity"), "walk/s/1.png", "walk/s/3.png", "did you mean walk?",
                   "no orientation south", "4 faults")


def test_an_id_of_another_creature_is_warned_of(demo, tmp_path):
    new_creature(tmp_path / "art/newt", "id=mtsk", {"walk/s": [3]})
    assert "that of tusker-mtsk" in run("import", tmp_path / "art", demo("infinity")).stderr


def test_clone_refuses_a_taken_id_and_an_unknown_creature(demo):
    source = demo("infinity")
    before = snapshot(source)
    assert "taken, by drake-mdrk" in run("clone", "mtsk", "MDRK", source, status=1).stderr
    assert "did you mean mtsk?" in run("clone", "mtks", "mnew", source, status=1).stderr
    assert snapshot(source) == before


# A stranger's folder

def test_no_link_is_followed_out_of_the_folder(game, tree, tmp_path):
    outside = shutil.copytree(tree / DYING, tmp_path / "outside")
    dab(outside / "000.png")
    shutil.rmtree(tree / DYING)
    (tree / DYING).symlink_to(outside)
    result = run("import", tree, game)
    assert result.stdout == "" and f"{DYING}: it is a link to a folder" in result.stderr
    (tree / BRUTE_FRAME).unlink()
    (tree / BRUTE_FRAME).symlink_to(outside / "000.png")
    os.mkfifo(tree / SPRITE / "pipe.png")
    assert_refused(tree, game, f"{BRUTE_FRAME}: it is a link that leads out", "pipe.png: not a regular file")


def test_a_link_inside_counts_and_is_not_written_through(game, tree, tmp_path):
    spare = shutil.copy(tree / FULL / "002.png", tree / "spare.data")
    before = spare.read_bytes()
    (tree / FULL / "002.png").unlink()
    (tree / FULL / "002.png").symlink_to(spare)
    place = dab(tree / MAIN / "002.png")
    run("import", tree, game)
    assert spare.read_bytes() == before and pixels(tree / FULL / "002.png")[place] == 150


def test_names_reach_the_terminal_without_control_bytes(game, tmp_path):
    draw(tmp_path / "art/\x1b[2Jx/default/walk/forward/1.png")
    assert "\x1b" not in run("import", tmp_path / "art", game, status=1).stderr


def test_a_folder_with_nothing_for_the_game_is_warned_of(game, tmp_path):
    draw(tmp_path / "photos" / "/".join("abcdefghijkl") / "1.png")
    assert "nothing to import" in run("import", tmp_path / "photos", game).stderr


# Mounts and terminals

def test_a_mounted_game_takes_it_even_from_the_folder_above_its_mount(game, mount, tmp_path):
    mounted = mount(game)
    shutil.copytree(mounted / "tusk-brute", tmp_path / "tusk-brute")
    place = dab(tmp_path / "tusk-brute/_sprites/BRUTE.ICN/001.png")
    assert run("import", "--dry-run", ".", mounted.point, cwd=tmp_path).stdout == "changed BRUTE.ICN\n"
    assert brute_frames(game)[1][place] != 150
    assert run("import", ".", game, cwd=tmp_path).stdout == "changed BRUTE.ICN\n"
    assert pixels(mounted / BRUTE_FRAME)[place] == pixels(tmp_path / BRUTE_FRAME)[place] == 150
    assert "lies in the mount" in run("import", mounted / "tusk-brute", game, status=1).stderr


def test_a_mount_point_is_no_source_for_other_edits(game, tree, mount, tmp_path):
    edits = f"edits={tmp_path / 'edits'}"
    assert "is a mount point" in run("import", "-o", edits, tree, mount(game).point, status=1).stderr
    assert not (tmp_path / "edits").exists()


@pytest.mark.parametrize("source", [".", "DATA/HEROES2.AGG"])
def test_a_game_that_is_mounted_with_edits_is_left_alone(game, tree, mount, tmp_path, source):
    before, place = snapshot(game), a_coloured_place(brute_frames(game)[1])
    served = mount(game, options=f"edits={tmp_path / 'mod'}")
    repaint(tree / BRUTE_FRAME, {place: 150})
    assert f"goes into {tmp_path / 'mod'}" in run("import", tree, game / source).stderr
    assert pixels(served / BRUTE_FRAME)[place] == 150
    run("clone", "tusk-brute", "twin", game / source)
    assert "twin" in names(served.point)
    run("remove", "BRUTE.ICN", game / source)
    run("remove", "BRUTE.ICN", game / source, status=1)
    assert pixels(served / BRUTE_FRAME)[place] != 150 and snapshot(game) == before

    second = mount(game, options=f"edits={tmp_path / 'other'}")
    assert "on both" in run("import", tree, game / source, status=1).stderr and snapshot(game) == before
    second.close()
    served.close()
    assert run("import", tree, game / source).stdout == "changed BRUTE.ICN\n" and snapshot(game) != before


def test_progress_shows_on_a_terminal(game, tree):
    ours, theirs = pty.openpty()
    subprocess.run([PROGRAM, "import", tree, game], stderr=theirs, timeout=TIMEOUT, check=True)
    assert os.read(ours, 4096).endswith(b"\r\x1b[K")
    os.close(ours)
    os.close(theirs)
