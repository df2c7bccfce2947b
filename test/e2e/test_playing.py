"""Warnings of what would go wrong in the game: from `check`, and from the save that causes one."""
import re
import struct
import zlib

import pytest
from PIL import Image

from driver import run
from infinity_files import COLOURS, FILLER, drawing, make_bam, make_ini, numbered_bam, write_files, write_game

SHADED = {(0, 0): 1, (1, -2): 9}


def beast(**keys):
    """A sound creature of monster_icewind, with a sword."""
    files = {f"MBST{layer}{code}{east}.BAM": numbered_bam(8 if east else 5)
             for layer, codes in (("", "WK SD DE A1"), ("S", "WK A1")) for code in codes.split() for east in ("", "E")}
    return files | {"E9F0.INI": make_ini("monster_icewind", resref="MBST", **keys)}


def without(files, *names):
    return {name: data for name, data in files.items() if name not in names}


def warnings(text):
    return [line.partition("warning: ")[2] for line in text.splitlines() if "warning: " in line]


def page(side):
    plain = struct.pack("<4sIQ9I", b"PVR\3", 0, 7, 0, 0, side, side, 1, 1, 1, 1, 0) + bytes(side * side // 2)
    return struct.pack("<I", len(plain)) + zlib.compress(plain)


def bam_v2(left):
    return (b"BAM V2  " + struct.pack("<6I", 1, 1, 1, 32, 44, 48) + struct.pack("<HHhhHH", 8, 8, 0, 0, 0, 1)
            + struct.pack("<HH", 1, 0) + struct.pack("<7I", 7, left, 0, 8, 8, 0, 0))


GREY_SHADOW = make_bam([[SHADED]] * 5, [COLOURS[0], (128, 128, 128), *COLOURS[2:]])
TROUBLES = {
    "no death": (without(beast(), "MBSTDE.BAM", "MBSTDEE.BAM"), "mbst: it has no die, "),
    "a side is filler": (beast() | {"MBSTWK.BAM": make_bam([[drawing(0)] * 2] * 4 + [[FILLER]])},
                         "mbst: its walk lacks n, so"),
    "a short E file": (beast() | {"MBSTSDE.BAM": numbered_bam(6)}, "mbst: its stand lacks e, se, so"),
    "a longer layer": (beast() | {"MBSTSA1.BAM": make_bam([[drawing(0)] * 3] * 5)},
                       "mbst: sword/attack-1/s has 3 steps where the body has 2 (and 4 more differ)"),
    "no palette": (beast(new_palette="MBST_RD"), "mbst: E9F0.INI names the palette MBST_RD.BMP"),
    "a grey shadow": (beast() | {"MBSTSD.BAM": GREY_SHADOW}, "mbst: the shadow entry of MBSTSD.BAM is 128 128 128"),
    "a small page": (beast() | {"ICON.BAM": bam_v2(9), "MOS0007.PVRZ": page(16)},
                     "ICON.BAM: block 0, of 8 x 8 pixels at 9, 0, lies outside MOS0007.PVRZ"),
}
SOUND = {
    "whole": beast(),
    "mirrored for want of an E file": without(beast(), "MBSTSDE.BAM"),
    "no attack": without(beast(), "MBSTA1.BAM", "MBSTA1E.BAM"),
    "a grey entry that is not used": beast() | {"MBSTSD.BAM": make_bam(
        [[{(0, 0): 8, (1, -2): 9}]] * 5, [COLOURS[0], (128, 128, 128), *COLOURS[2:]])},
    "false colours": beast(false_color=1) | {"MBSTSD.BAM": GREY_SHADOW},
    "a block at the edge": beast() | {"ICON.BAM": bam_v2(8), "MOS0007.PVRZ": page(16)},
}


@pytest.mark.parametrize("trouble", TROUBLES)
def test_check_warns_and_only_strict_fails(trouble, tmp_path):
    files, start = TROUBLES[trouble]
    warning, = warnings(run("check", write_files(tmp_path, files)).stderr)
    assert warning.startswith(start) and ", so the game " in warning and "; " in warning
    assert "1 warning" in run("check", "--strict", tmp_path, status=1).stderr


@pytest.mark.parametrize("case", SOUND)
def test_what_plays_is_not_warned_of(case, tmp_path):
    assert run("check", "--strict", write_files(tmp_path, SOUND[case])).stderr == ""


@pytest.mark.parametrize("game", ["heroes2", "infinity", "rift"])
def test_the_demo_games_play(game, pristine_demo):
    run("check", "--strict", pristine_demo / game)


def test_damage_is_not_taken_for_a_missing_action(tmp_path):
    result = run("check", write_files(tmp_path, beast() | {"MBSTWK.BAM": b"BAM V1  cut"}), status=1)
    assert "damaged: MBSTWK.BAM" in result.stderr and not warnings(result.stderr)


def test_a_mod_is_judged_with_the_game_below_it(tmp_path):
    game = write_game(tmp_path / "game", beast())
    mod = write_files(tmp_path / "mod", {name: beast()[name] for name in ("MBSTWK.BAM", "MBSTWKE.BAM", "E9F0.INI")})
    run("check", "--strict", mod, status=1)
    run("check", "--strict", game, mod)


def test_strict_belongs_to_check(tmp_path):
    run("export", "--strict", write_files(tmp_path / "mod", beast()), tmp_path / "out", status=2)


def test_a_save_logs_only_what_it_causes(tmp_path, mount):
    tree = mount(write_files(tmp_path / "mod", without(beast(), "MBSTDE.BAM", "MBSTDEE.BAM")))

    def logged_by(name, content):
        before = len(warnings(tree.log()))
        (tree / "_files" / name).write_bytes(content)
        tree.sync()
        return [warning.partition(", so")[0] for warning in warnings(tree.log())[before:]]
    assert logged_by("MBSTSD.BAM", numbered_bam(5, mark=10)) == []
    assert logged_by("MBSTSDE.BAM", numbered_bam(5)) == ["mbst: its stand lacks ne, e, se"]
    assert logged_by("MBSTSDE.BAM", numbered_bam(7)) == []
    assert logged_by("MBSTSDE.BAM", numbered_bam(6)) == ["mbst: its stand lacks e, se"]
    for name, steps in (("MBSTWK.BAM", "2 steps where the body has 1"),
                        ("MBSTSA1.BAM", "1 steps where the body has 2")):
        warning, = logged_by(name, make_bam([[drawing(0)]] + [[drawing(1)] * 2] * 4))
        assert warning.endswith(steps)
    assert logged_by("E9F0.INI", beast(new_palette="GONE")["E9F0.INI"]) == [
        "mbst: E9F0.INI names the palette GONE.BMP, which is missing"]


def test_a_creature_that_is_copied_in_file_by_file_is_judged_whole(tmp_path, mount):
    tree = mount(write_files(tmp_path / "mod", {"ICON.BAM": numbered_bam(1)}))
    write_files(tree / "_files", dict(reversed(beast().items())))
    tree.sync()
    assert (tree / "mbst").is_dir() and not warnings(tree.log())


def test_a_batch_of_pictures_that_erases_a_side_is_warned_of(tmp_path, mount):
    tree = mount(write_files(tmp_path / "mod", beast()))
    for name in ("000.png", "001.png"):
        Image.new("RGBA", (64, 64)).save(tree / "mbst/default/stand/w" / name)
    tree.sync()
    assert any(warning.startswith("mbst: its stand lacks w, so") for warning in warnings(tree.log()))


def test_an_import_warns_also_in_a_dry_run(tmp_path):
    mod = write_files(tmp_path / "mod", without(beast(), "MBSTDE.BAM", "MBSTDEE.BAM"))
    tree = write_files(tmp_path / "art", {"MBSTSD.BAM": numbered_bam(4)})
    for options in (["--dry-run"], []):
        warning, = warnings(run("import", *options, tree, mod).stderr)
        assert warning.startswith("mbst: its stand lacks n, so")


def test_a_grey_shadow_is_found_at_the_end_of_a_compressed_file(tmp_path):
    plain = [{(x, y): 9 + step for x in range(60) for y in range(60)} for step in range(9)]
    bam = make_bam([plain] * 4 + [[{(0, 0): 1, (1, -2): 9}]], [COLOURS[0], (128, 128, 128), *COLOURS[2:]], True)
    warning, = warnings(run("check", write_files(tmp_path, beast() | {"MBSTSD.BAM": bam})).stderr)
    assert "the shadow entry of MBSTSD.BAM" in warning


def test_the_cure_for_a_grey_shadow_works(tmp_path, mount):
    mod = write_files(tmp_path / "mod", TROUBLES["a grey shadow"][0])
    tree = mount(mod)
    path = tree / "_sprites/MBSTSD.BAM/palette.gpl"
    path.write_text(re.sub(r"(?m)^[\d ]+(?=\tIndex 1 )", "0 0 0", path.read_text()))
    tree.close()
    run("check", "--strict", mod)


def test_removing_the_palette_of_any_slot_names_the_creature(tmp_path):
    variant = {"E9F1.INI": make_ini("monster_icewind", resref="MBST", new_palette="MBST_RD")}
    mod = write_files(tmp_path / "mod", beast() | variant)
    Image.new("P", (1, 1)).save(mod / "MBST_RD.BMP")
    run("check", "--strict", mod)
    assert "used by mbst" in run("remove", "MBST_RD.BMP", mod).stderr
    run("check", "--strict", mod, status=1)


def test_real_creatures_play_unless_files_are_missing(corpus):
    for folder in sorted((corpus / "infinity/corpus/creatures").iterdir()):
        is_partial = "partial" in folder.name or folder.name.startswith("gemrb_demo")
        run("check", "--strict", folder, status=int(is_partial))
