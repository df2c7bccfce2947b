"""_cre: the individuals of an Infinity Engine game, in their own colours and equipment."""
import io
import os

import pytest
from PIL import Image

from driver import content, names, repaint, run, snapshot
from individual_files import make_cre, make_dlc, make_itm, make_ramps, make_tlk
from infinity_files import make_bam, make_ini, make_plt, numbered_bam, read_ini, write_files, write_game

SLOT = 0x6A00
# The row of the picture in which each file draws.
BODY, ARMOURED, SWORD, BOW, SHIELD, SECOND_SWORD, HELMET = range(-14, 0, 2)


def swatches(y, cycles=99):
    """The first shade of each range, side by side."""
    return make_bam([[{(x, y): 4 + 12 * x for x in range(7)}]] * cycles)


FILES = {
    "6A00.INI": make_ini("character", resref="CEFB", false_color=1, split_bams=0, height_code="WQM"),
    "CEFB1G1.BAM": swatches(BODY), "CEFB3G1.BAM": swatches(ARMOURED), "WQMS1G1.BAM": swatches(SWORD),
    "WQMBWG1.BAM": swatches(BOW), "WQMD1G1.BAM": swatches(SHIELD), "WQMS1OG1.BAM": swatches(SECOND_SWORD),
    "WQMH0G1.BAM": swatches(HELMET), "RANGES12.BMP": make_ramps(),
    "SWORD.ITM": make_itm("s1", {0x10: 90}), "BOW.ITM": make_itm("BW", kind=15, flags=2),
    "SHIELD.ITM": make_itm("D1", {0x21: 91}), "HELM.ITM": make_itm("H0", {0x32: 92}),
    "CHAIN.ITM": make_itm("3A", {0x05: 93}), "PLATE.ITM": make_itm("4A"), "RING.ITM": make_itm(tints={0xFF: 94}),
}
OWN = [1, 2, 3, 4, 5, 6, 7]


def rows_drawn(path):
    """The rows of the colour table in each line of a picture that has any, from the top."""
    with Image.open(io.BytesIO(content(path))) as opened:
        picture = opened.convert("RGBA")
    lines = ([picture.getpixel((x, y)) for x in range(picture.width)] for y in range(picture.height))
    return [rows for line in lines if (rows := [red for red, _, _, alpha in line if alpha])]


def game_with(folder, files, *texts):
    return write_files(write_game(folder / "game", FILES | files), {"Dialog.tlk": make_tlk(*texts)})


@pytest.mark.parametrize("settings, outfit, drawn", [
    (dict(), "cefb1/default", [OWN]),
    (dict(places={9: "bow", 10: "Sword", 2: "shield", 0: "helm", 21: "ring"}, chosen=1, version="V9.0"),
     "cefb1/long-sword+shield-d1+helmet-h0", [OWN, [90, *OWN[1:]], [1, 91, *OWN[2:]], [1, 2, 92, *OWN[3:]]]),
    (dict(places={9: "bow", 11: "sword", 12: "sword", 2: "shield"}, chosen=2, version="V2.2"),
     "cefb1/long-sword+long-sword-offhand", [OWN, [90, *OWN[1:]], [90, *OWN[1:]]]),
    (dict(places={9: "sword", 10: "bow", 2: "shield"}, chosen=-23), "cefb1/bow", [OWN, OWN]),
    (dict(places={11: "sword", 0: "absent"}, chosen=-1), "cefb1/long-sword", [OWN, [90, *OWN[1:]]]),
    (dict(places={9: "sword", 1: "chain"}, chosen=1000), "cefb3/default", [[1, 2, 3, 4, 5, 93, 7]]),
    (dict(places={1: "plate", 17: "ring"}), "cefb3/default", [[94] * 7]),
], ids=["bare", "armed", "two weapons", "ammunition", "no choice", "fist", "cloak"])
def test_an_individual_wears_its_items_and_colours(settings, outfit, drawn, mount, tmp_path):
    tree = mount(game_with(tmp_path, {"ANN.CRE": make_cre(SLOT, **settings)}))
    assert (tree / "_cre/ann/frames").samefile(tree / outfit)
    assert rows_drawn(tree / "_cre/ann/walk.gif") == rows_drawn(tree / "_cre/ann/folder.png") == drawn
    assert [path.stem for path in sorted((tree / "_cre/ann").glob("*.gif"), key=lambda path: path.stem)] == [
        name for name in names(tree / outfit) if (tree / outfit / name).is_dir()]


def test_dolls_random_rows_and_planescapes_ranges(mount, tmp_path):
    tree = mount(game_with(tmp_path, {
        "CEFB1INV.PLT": make_plt([[(9, 0), (9, 2)]] * 2), "MPAL256.BMP": make_ramps(256), "PAL32.BMP": make_ramps(32),
        "RANDCOLR.2DA": b"2DA V1.0\r\n0\r\n A\r\r B\r\n0 200 201\r\n1 40 200\r\n2 41 42\r\n",
        "ANN.CRE": make_cre(SLOT, rows=(200, 201, 202, 4, 5, 6, 7)),
        "DSTDHUMB.BAM": make_bam([[{(0, -1): 192, (1, -1): 224}]] * 5),
        "RESDATA.INI": b"[64]\nclown=4\nstand=dstdhum\n",
        "NAMELESS.CRE": make_cre(0x6040, rows=(8, 9), version="V1.2")}))
    assert rows_drawn(tree / "_cre/ann/walk.gif") == [[40, 200, 202, 4, 5, 6, 7]]
    assert rows_drawn(tree / "_cre/ann/inventory.gif") == [[4, 40]] * 2
    assert rows_drawn(tree / "_cre/nameless/stand.gif") == [[8, 9]]


def test_gemrbs_tables_give_slots_and_palettes(mount, tmp_path):
    palette = Image.new("P", (1, 1))
    palette.putpalette([77, 0, 0] * 256)
    palette.save(green := io.BytesIO(), "BMP")
    game = write_game(tmp_path / "game", {})
    write_files(game / "override", {
        "avatars.2da": b"2DA V1.0\n*\n A B C D TYPE SPACE PALETTE SIZE\n# a remark\n0x9000 MOLD MOLD MOLD MOLD 14 2 1\n"
                       b"0x9001 MOLD MOLD MOLD MOLD 14 2 GR\n0x0100 ELF ELF ELF3 ELF3 0 2 0 *\n",
        "pal16.png": make_ramps(form="PNG"), "other.png": b"", "other.2da": b"", "mold_gr.bmp": green.getvalue(),
        "moldg1.bam": swatches(-1, 48), "elfg1.bam": swatches(-1), "elf3g1.bam": swatches(-1),
        "plain.cre": make_cre(0x9000), "green.cre": make_cre(0x9001), "elf.cre": make_cre(0x0155, places={1: "chain"}),
        "chain.itm": FILES["CHAIN.ITM"]})
    tree = mount(game, write_files(tmp_path / "mod", {"new.cre": make_cre(0x0155)}))
    assert names(tree / "_cre/new") == ["creature.ini"]
    assert rows_drawn(tree / "_cre/plain/walk.gif") == [[4 + 12 * x for x in range(7)]]
    assert rows_drawn(tree / "_cre/green/walk.gif") == [[77] * 7]
    assert rows_drawn(tree / "_cre/elf/stance.gif") == [[1, 2, 3, 4, 5, 93, 7]]
    assert (tree / "_cre/elf/frames").samefile(tree / "elf3/default") and (tree / "0100").samefile(tree / "elf")
    assert not list((tree / "_files").glob("OTHER*")) and not (tree / "0155").exists()


def test_names_come_from_the_games_texts(mount, tmp_path):
    texts = [b"Dark Moon\r\nMonk", b"Zo\xeb\x92s", "勇".encode() * 500, b"../up", b""]
    game = game_with(tmp_path, {f"C{n}.CRE": make_cre(SLOT, n) for n in range(len(texts) + 1)}, *texts)
    mod = write_files(tmp_path / "mod", {"new.cre": make_cre(SLOT, 0), "_c0.cre": make_cre(SLOT)})
    tree = mount(game, mod)
    assert names(tree / "_cre") == sorted(
        ["dark-moon--monk-c0", "zoë’s-c1", "勇" * 21 + "-c2", "%2fup-c3", "c4", "c5", "new", "_c0"])
    assert os.readlink(tree / "_cre/C0") == "dark-moon--monk-c0" and "DIALOG.TLK" not in names(tree / "_files")


def test_a_dlcs_texts_replace_the_games_in_the_players_language(mount, tmp_path):
    game = write_files(write_game(tmp_path / "game", {"A.CRE": make_cre(0, 0)}), {
        "engine.lua": b'engine_name = "G"', "lang/de_DE/dialog.tlk": make_tlk(b"Alt"),
        "dlc/a.zip": make_dlc({"B.CRE": make_cre(0, 1)}, {"lang/de_DE/dialog.tlk": make_tlk(b"Alt", b"Neu"),
                                                          "lang/en_US/dialog.tlk": make_tlk(b"Old", b"New")})})
    write_files(tmp_path, {"Documents/G/baldur.lua": b"SetPrivateProfileString('Language','Text','de_DE')"})
    assert names(mount(game, environment={"HOME": str(tmp_path)}) / "_cre") == ["alt-a", "neu-b"]


def test_damage_hides_nobody_else_and_is_found_only_when_asked(mount, tmp_path):
    game = game_with(tmp_path, {"CUT.CRE": make_cre(SLOT)[:30], "LOST.CRE": make_cre(SLOT, places={9: "sword"})[:-90],
                                "ARTLESS.CRE": make_cre(0x7F01), "BAD.ITM": b"ITM V1  ",
                                "ANN.CRE": make_cre(SLOT, places={9: "bad"})})
    (game / "Dialog.tlk").write_bytes(b"TLK V1  ")
    tree = mount(game)
    repaint(tree / "cefb1/default/walk/s/000.png", {(0, BODY): 5})
    tree.sync()
    assert "_cre" in names(tree.point) and not any(word in tree.log() for word in ("CRE", "ITM", "TLK"))
    assert names(tree / "_cre/cut") == names(tree / "_cre/artless") == ["creature.ini"]
    assert read_ini(tree / "_cre/artless/creature.ini")["slot"] == "7F01"
    assert rows_drawn(tree / "_cre/ann/walk.gif") == rows_drawn(tree / "_cre/lost/walk.gif") == [OWN]
    assert all(name in tree.log() for name in ("CUT.CRE", "LOST.CRE", "BAD.ITM", "DIALOG.TLK"))


def test_an_individual_follows_every_file_that_it_is_drawn_from(mount, tmp_path):
    tree = mount(game_with(tmp_path, {"ANN.CRE": make_cre(SLOT, 0, places={1: "chain"})}, b"Ann", b"Bea"))
    walk = tree / "_cre/ann/walk.gif"
    assert rows_drawn(walk) == [[1, 2, 3, 4, 5, 93, 7]] and not walk.stat().st_mode & 0o222
    (tree / "_files/CHAIN.ITM").write_bytes(make_itm("3A", {0x00: 60}))
    assert rows_drawn(walk) == [[60, *OWN[1:]]]
    repaint(tree / "_cre/ann/frames/walk/sw/000.png", {(1, ARMOURED): 4})
    tree.sync()
    assert rows_drawn(walk) == [[60, 60, *OWN[2:]]]
    (tree / "_files/ANN.CRE").write_bytes(make_cre(SLOT, 1))
    assert names(tree / "_cre") == ["bea-ann"] and rows_drawn(walk) == [OWN]


def test_export_writes_individuals_only_when_asked(tmp_path):
    game = game_with(tmp_path, {"ANN.CRE": make_cre(SLOT, 0), "MBASG1.BAM": numbered_bam(48)}, b"Lady")
    run("export", "--only", "*walk*", game, tmp_path / "walks")
    run("export", "--only", "_cre/ann/walk.gif", game, tmp_path / "ann")
    assert "_cre" not in names(tmp_path / "walks") and list(snapshot(tmp_path / "ann")) == ["_cre/lady-ann/walk.gif"]
    run("export", "--only", "_cre", game, tmp_path / "all")
    assert run("import", tmp_path / "all", game).stdout == "" and not (game / "override").exists()
