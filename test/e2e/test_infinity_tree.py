"""Infinity Engine creatures as folders: schemes, layers, dolls and previews, on generated art."""
import io

import pytest
from PIL import Image

from driver import content, frames, pixels, run
from infinity_files import (COLOURS, FILLER, drawing, flipped, folders, make_bam, make_ini, make_plt, numbered_bam,
                            read_ini, source_of, write_files)

EIGHT = sorted("s sw w nw n ne e se".split())


def files_of(prefix, suffixes, cycles, **options):
    return {f"{prefix}{suffix}.BAM": numbered_bam(cycles, **options) for suffix in suffixes.split(" ")}


def old_monster(prefix, **options):
    return files_of(prefix, "G1 G1E", 48, **options) | files_of(prefix, "G2 G2E", 24, **options)


def character(prefix):
    return (files_of(prefix, "G1 G11 G14 G15 G17 G19", 99) | files_of(prefix, "A1 A3 A7 SA", 9)
            | files_of(prefix, "CA", 72))


# Files under a prefix that no table has, the scheme that they show, and some of its folders.
SCHEMES = {
    "monster_icewind": (files_of("ZZ", "SD WK A4", 5) | files_of("ZZ", "WKE", 8), {
        "walk/ne": ("ZZWKE", 5, False), "stand/ne": ("ZZSD", 3, True), "attack-4/n": ("ZZA4", 4, False)}),
    "monster_old": (old_monster("ZZ"), {"die/se": ("ZZG1E", 39, False), "attack-3/s": ("ZZG2", 16, False)}),
    "monster_layered": (old_monster("ZZ") | old_monster("ZZB"), {"stance/w": ("ZZG1", 10, False)}),
    "monster_large": (files_of("ZZ", "G1 G1E G2 G3", 24), {
        "walk/e": ("ZZG1E", 22, False), "die/s": ("ZZG3", 16, False)}),
    "monster_large16": (files_of("ZZ", "G1 G1E", 16) | files_of("ZZ", "G2 G3", 80), {
        "walk/nne": ("ZZG1", 9, False), "walk/ne": ("ZZG1E", 10, False), "twitch/s": ("ZZG2", 64, False)}),
    "ambient": (files_of("ZZ", "G1 G1E", 48), {"stand/n": ("ZZG1", 20, False)}),
    "ambient_static": (files_of("ZZ", "G1 G1E", 40), {"stand/n": ("ZZG1E", 12, False)}),
    "monster": (files_of("ZZ", "G1 G2", 72), {"get-up/ese": ("ZZG1", 66, True), "cast/s": ("ZZG2", 54, False)}),
    "monster_quadrant": (files_of("ZZ", "G11 G12 G13 G14", 16) | files_of("ZZ", "G21 G31 G34", 48), {
        "walk/ne": ("ZZG11,ZZG12,ZZG13,ZZG14", 6, True), "attack-3/nne": ("ZZG31,ZZG34", 41, False)}),
    "monster_multi": (files_of("ZZ", "1100 1900 2100 4110 4113 5110", 18), {
        "walk/s": ("ZZ1100,ZZ1900", 0, False), "die/ese": ("ZZ4113", 12, True), "cast/s": ("ZZ5110", 9, False)}),
    "multi_new": (files_of("ZZ", "G11 G111 G141 G211", 54), {
        "stance/s": ("ZZG11", 9, False), "walk/e": ("ZZG111,ZZG141", 4, True)}),
    "monster_ankheg": (files_of("ZZ", "G1 G2 G3 DG1 DG3", 36), {
        "stand/e": ("ZZDG1,ZZG1", 31, True), "emerge/s": ("ZZG2", 9, False)}),
    "town_static": (files_of("ZZ", "", 80), {"die/sse": ("ZZ", 63, False)}),
    "flying": (files_of("ZZ", "G1", 18), {"walk/e": ("ZZG1", 13, True)}),
    "character": (character("ZZ2"), {
        "sleep-2/s": ("ZZ2G19", 90, False), "cast-4/n": ("ZZ2CA", 71, False), "get-hit/s": ("ZZ2G14", 36, False)}),
    "character_old": (files_of("ZZ1", "G1 G1E", 72) | files_of("ZZ1", "W2 W2E", 8), {
        "walk/nne": ("ZZ1W2", 4, False), "walk/ene": ("ZZ1W2E", 5, False), "walk/ne": ("ZZ1G1E", 5, False)}),
    "monster_planescape": ({"CWLKZZZB.BAM": numbered_bam(9), "CS2CZZZB.BAM": numbered_bam(5),
                            "CTK1ZZZB.BAM": numbered_bam(8)}, {
        "walk/ene": ("CWLKZZZB", 5, True), "stand-to-stance/e": ("CS2CZZZB", 2, True),
        "talk-1/se": ("CTK1ZZZB", 7, False)}),
}


@pytest.mark.parametrize("scheme", SCHEMES)
def test_the_files_alone_tell_the_scheme(scheme, mount, tmp_path):
    files, samples = SCHEMES[scheme]
    tree = mount(write_files(tmp_path / "mod", files))
    creature, = folders(tree.point)
    assert read_ini(tree / creature / "creature.ini")["scheme"] == scheme
    assert content(tree / creature / "folder.png").startswith(b"\x89PNG")
    for path, source in samples.items():
        folder = tree / creature / "default" / path
        assert source_of(folder) == source
        wanted = [drawing(source[1], step) for step in range(2)]
        assert [pixels(frame) for frame in frames(folder)] == [flipped(w) if source[2] else w for w in wanted]


def test_only_what_exists_is_listed(mount, tmp_path):
    filler = make_bam([[FILLER]] * 9 + [[drawing(0)]] * 3 + [[]] * 6 + [[drawing(1)]] * 9)
    paired = make_bam([[drawing(cycle // 2)] for cycle in range(16)])
    tree = mount(write_files(tmp_path / "mod", {"MVAFG1.BAM": filler, "MVAFG11.BAM": filler, "MCARG1.BAM": paired,
                                                "MCARG1E.BAM": paired, "MOGRG1.BAM": make_bam([[FILLER]] * 24)}))
    assert folders(tree / "mvaf/default") == ["stance"]
    assert folders(tree / "mvaf/default/stance") == ["s", "se", "sse", "ssw", "sw"]
    assert folders(tree / "mcar/default/walk") == EIGHT
    assert not (tree / "mogr").exists() and (tree / "_sprites/MOGRG1.BAM").exists()


def test_an_ini_overrules_the_table_and_the_files(mount, tmp_path):
    tree = mount(write_files(tmp_path / "mod", {
        **old_monster("MBAS"), "2400.INI": make_ini("monster_layered", resref="mbas"),
        **files_of("QUAD", "G31 G32 G33 G31E", 48),
        "1000.ini": make_ini("monster_quadrant", resref="QUAD", caster=1, quadrants=2, extend_direction=0),
        "SPARK.BAM": numbered_bam(2), "0100.INI": make_ini("effect", resref="SPARK"),
        "ODD.BAM": numbered_bam(3), "DSTDANNB.BAM": numbered_bam(5),
        "RESDATA.INI": b"[2]\nstand=dstdann\nmisc12=odd\n", "ANIMATE.IDS": b"0xE002 ANNAH\n"}))
    assert read_ini(tree / "mbas/creature.ini")["slots"] == "2400"
    assert source_of(tree / "mbas/default/spell/s") == ("MBASG2", 8, False)
    assert folders(tree / "quad/default") == ["attack-1", "attack-2", "cast"]
    assert source_of(tree / "quad/default/cast/e") == ("QUADG31,QUADG32", 36, True)
    assert source_of(tree / "spark/default/effect-2/front") == ("SPARK", 1, False)
    assert folders(tree / "annah-dannb/default") == ["misc-12", "stand"]
    assert folders(tree / "dannb/default/misc-12") == ["s", "sw", "w"]


def test_names_come_from_the_first_source_that_has_one(mount, tmp_path):
    def slot(prefix):
        return f"// {prefix} From_the INI\r\n".encode() + make_ini("monster_old", resref=prefix)
    tree = mount(write_files(tmp_path / "mod", {
        **{name: data for prefix in ("AAAA", "BBBB", "CCCC", "DDDD", "EEEE", "A7!#£", "µX")
           for name, data in old_monster(prefix).items()},
        **files_of("MWYV", "G1 G11", 16), **character("CHFW2"), **files_of("MSKA", "SD WK", 5),
        **files_of("MGFI", "SD", 5),
        "7600.INI": slot("AAAA"), "7601.INI": slot("AAAA"), "7602.INI": slot("AAAA"), "7603.INI": slot("BBBB"),
        "7604.INI": slot("CCCC"), "7605.INI": slot("DDDD"),
        "ANIMATE.IDS": b"IDS V1.0\r\n0x7602 HIGHER\r\n0x7601 LOWEST_NAMED\r\n0x7605 ../UP\r\n0xF00C SKELETON\r\n",
        "ANISND.IDS": b"0x7600 AAAA CGAMEANIMATIONTYPE_NO\n0x7603 BBBB CGAMEANIMATIONTYPE_SOUND\n"
                      b"0x7700 EEEE CGAMEANIMATIONTYPE_BY_CODE\n"}))
    assert folders(tree.point) == sorted([
        "lowest-named-aaaa", "sound-bbbb", "from-the-ini-cccc", "%2fup-dddd", "by-code-eeee", "mwyv-large16",
        "mwyv-quadrant", "human-female-mage-chfw2", "skeleton-mska", "mgfi", "a7!#£", "µx"])
    assert read_ini(tree / "AAAA/creature.ini")["slots"] == "7600,7601,7602"
    assert read_ini(tree / "mska/creature.ini")["slot-flags"] == "C: attack-1, attack-2, attack-3"
    assert read_ini(tree / "mgfi/creature.ini")["slots"] == "F300-F30F"
    assert source_of(tree / "µx/default/walk/e") == ("µXG1E", 6, False)
    assert content(tree / "bbbb/7603.ini") == slot("BBBB")


@pytest.mark.parametrize("line, folder, slots", [(b"0xE220 BLACK", "black-mbbm", "E220"),
                                                 (b"0xE012 BOMBARDIER", "bombardier-mbbm", "E012")])
def test_the_ids_tells_which_classic_game_numbered_the_slots(line, folder, slots, mount, tmp_path):
    tree = mount(write_files(tmp_path / "mod", {"MBBMWK.BAM": numbered_bam(5), "ANIMATE.IDS": line}))
    assert read_ini(tree / folder / "creature.ini")["slots"] == slots


def test_a_layer_has_the_actions_that_it_is_drawn_for(mount, tmp_path):
    tree = mount(write_files(tmp_path / "mod", {
        **files_of("MSKA", "SD WK DE", 5), "MSKASDE.BAM": numbered_bam(8), **files_of("MSKAS", "WK", 5, x=-9),
        **files_of("MRAK", "G1 G11 G2", 54), **files_of("MRAKG1", "CB Z9", 54, x=-9)}))
    assert folders(tree / "mska") == ["default", "sword"]
    assert folders(tree / "mska/sword") == ["walk"]
    assert pixels(tree / "mska/sword/walk/e/001.png") == flipped(drawing(2, 1) | drawing(2, 1, x=-9))
    assert pixels(tree / "mska/sword/walk/e/layer/001.png") == flipped(drawing(2, 1, x=-9))
    assert folders(tree / "mrak") == ["crossbow", "default", "item-z9"]
    assert source_of(tree / "mrak/crossbow/walk/s") == ("MRAKG11,MRAKG1CB", 0, False)


def test_outfits_are_drawn_in_the_games_order(mount, tmp_path):
    tree = mount(write_files(tmp_path / "mod", {
        **character("CDMB1"), **files_of("WQSS1", "G1 A1 A7", 99, mark=50), **files_of("WQSS1O", "G1 A7", 99),
        **files_of("WQSD1", "G1 A1", 99, mark=60), **files_of("WQSH0", "G1 A1 CA SA", 99, mark=70),
        **files_of("WQLAX", "G1", 99), **files_of("CIMR1", "G1 G1E W2", 72), **files_of("CSHD", "G1", 72),
        **files_of("WPSD1", "G1 G1E", 72)}))
    assert folders(tree / "cdmb1") == ["default", "helmet-h0", "long-sword", "long-sword-offhand", "shield-d1"]
    outfit = tree / "cdmb1/long-sword+shield-d1+helmet-h0"
    for side, order, mark in [("s", "CDMB1G11,WQSH0G1,WQSD1G1,WQSS1G1", 50),
                              ("se", "CDMB1G11,WQSH0G1,WQSS1G1,WQSD1G1", 60),
                              ("n", "WQSS1G1,CDMB1G11,WQSH0G1,WQSD1G1", 60)]:
        assert source_of(outfit / "walk" / side)[0] == order
        assert mark in pixels(outfit / "walk" / side / "000.png").values()
    assert {"cast", "attack-overhead-1h"} <= set(folders(outfit))
    assert not {"shoot-bow", "attack-dual-1"} & set(folders(outfit))
    assert "attack-dual-1" in folders(tree / "cdmb1/long-sword-offhand+long-sword")
    for impossible in ("shield-d1+long-sword-offhand", "long-sword+", "long-sword+axe", "default+helmet-h0"):
        assert not (tree / "cdmb1" / impossible).exists()
    assert source_of(tree / "cimr1/shadow+shield-d1/walk/n")[0] == "CSHDG1,WPSD1G1,CIMR1G1"


def test_paper_dolls_are_whole(mount, tmp_path):
    upper, lower, blade = drawing(0), drawing(1), drawing(2, x=20)
    tree = mount(write_files(tmp_path / "mod", {
        **character("CDMB1"), **files_of("WQSS1", "G1", 99), "WPSS1INV.BAM": make_bam([[blade]]),
        "CDMB1INV.BAM": make_bam([[upper, upper, lower, lower]]),
        "CDMC1INV.PLT": make_plt([[(100, 6), (255, 0)], [(9, 7), (99, 0)]])}))
    body = upper | {(x, y + 80): index for (x, y), index in lower.items()}
    assert pixels(tree / "cdmb1/default/inventory/front/000.png") == body
    assert pixels(tree / "cdmb1/long-sword/inventory/front/000.png") == body | blade
    doll = pixels(tree / "cdmb1/default/inventory-2/front/000.png")
    assert (doll[-1, -1], doll[0, 0], doll[-1, 0][3], len(doll)) == ((101, 0, 101, 255), (100, 100, 0, 255), 128, 3)
    assert pixels(tree / "cdmb1/long-sword/inventory-2/front/layer/000.png") == {
        (x - 1, y - 1): index for (x, y), index in blade.items()}


def bmp(picture):
    picture.save(out := io.BytesIO(), "BMP")
    return out.getvalue()


def colours_in(path):
    with Image.open(path) as picture:
        return {colour[:3] for _, colour in picture.convert("RGBA").getcolors() if colour[3]}


def test_previews_have_natural_colours_and_frames_the_stored_ones(mount, tmp_path):
    replacement = Image.new("P", (1, 1))
    replacement.putpalette([10, 20, 30] * 256)
    skin = make_bam([[{(0, -1): 40, (1, -1): 40}]] * 48)
    tree = mount(write_files(tmp_path / "mod", {
        "MBERG1.BAM": skin, "MBER_BL.BMP": bmp(replacement),
        "OGREG1.BAM": skin, "7000.INI": make_ini("monster_old", resref="OGRE", false_color=1)}))
    for creature in ("mber", "ogre"):
        assert colours_in(tree / creature / "default/walk/s/000.png") == {COLOURS[40]}
    assert colours_in(tree / "mber/default/walk/s.gif") == colours_in(tree / "mber/folder.png") == {(10, 20, 30)}
    (red, green, blue), = colours_in(tree / "ogre/folder.png")
    assert red > green > blue
    (tree / "_files/RANGES12.BMP").write_bytes(bmp(Image.new("RGB", (12, 256), (90, 80, 70))))
    assert colours_in(tree / "ogre/default/walk/s.gif") == {(90, 80, 70)}


def test_index_one_is_a_shadow_only_in_creatures(mount, tmp_path):
    art = make_bam([[{(0, 0): 1, (1, 0): 5}]] * 48)
    tree = mount(write_files(tmp_path / "mod", {"MBASG1.BAM": art, "ICON.BAM": art}))
    assert content(tree / "_sprites/MBASG1.BAM/000.png") == content(tree / "mbas/default/walk/s/000.png")
    for name, alpha in (("MBASG1", 128), ("ICON", 255)):
        with Image.open(tree / f"_sprites/{name}.BAM/000.png") as picture:
            assert picture.convert("RGBA").getpixel((picture.width // 2, picture.height // 2))[3] == alpha


def test_the_demo_is_sound_and_has_what_it_promises(mount, demo):
    game = demo("infinity")
    run("check", game)
    tree = mount(game)
    assert folders(tree.point) == ["drake-mdrk", "ranger-cefr1", "tusker-mtsk"]
    assert folders(tree / "mtsk/axe/walk") == EIGHT
    assert folders(tree / "cefr1") == ["bow", "default", "helmet-h0", "long-sword", "shield-d1"]
    assert pixels(tree / "mdrk/default/walk/e/002.png") == flipped(pixels(tree / "mdrk/default/walk/w/002.png"))
    assert pixels(tree / "cefr1/default/inventory/front/000.png") and pixels(tree / "_sprites/BANNER.BAM/000.png")
    assert tree.log() == ""
