"""New Infinity Engine creatures, clones and missing actions, by `import` and `clone`."""
import io
import re
import shutil

import pytest
from PIL import Image

from driver import frames, pixels, run, snapshot
from infinity_files import (COLOURS, FILLER, Bam, flipped, folders, make_ini, make_plt, numbered_bam,
                            read_ini, write_files, write_game)

COMPASS = "s ssw sw wsw w wnw nw nnw n nne ne ene e ese se sse".split()
EIGHT, WEST = COMPASS[::2], COMPASS[:9:2]
LOOKS = {"walk": 40, "stand": 80, "die": 120, "attack-1": 160, "attack-2": 200, "effect": 220, "effect-3": 230,
         "sleep": 240, "attack-4": 250, "get-hit": 20}
SHADOW = {(x, y) for x in range(-4, 4) for y in range(0, 4)}


def art(action, side, step):
    """{(x, y) from the ground point: colour} of a lopsided figure, whose colours say where it belongs."""
    turn = COMPASS.index(side) if side in COMPASS else 0
    return {(2, -6): (LOOKS[action], 10, 10), (3, -6): (10, 40 + 12 * turn, 90), (2, -5): (200, 200, 30 * step)}


def draw(folder, settings, **actions):
    """Writes a creature's folder. Each action is its orientations and its number of steps."""
    write_files(folder, {"creature.ini": f"[creature]\n{settings}\n".encode()})
    for action, (sides, count) in actions.items():
        action = action.replace("_", "-")
        for side in sides:
            (folder / "default" / action / side).mkdir(parents=True, exist_ok=True)
            for step in range(count):
                picture = Image.new("RGBA", (24, 24))
                for (x, y), colour in (dict.fromkeys(SHADOW, (0, 0, 0, 128)) | art(action, side, step)).items():
                    picture.putpixel((x + 12, y + 12), colour)
                picture.save(folder / "default" / action / side / f"take{step}.png")
    return folder.parent


def expected(action, side, count):
    return [art(action, side, step) for step in range(count)]


def stored(folder, name):
    path, = (path for path in folder.rglob("*") if path.name.upper() == name)
    return path.read_bytes()


def plays(folder, stem, cycle):
    """The colours of a cycle's steps, less the shadow."""
    bam = Bam(stored(folder, stem + ".BAM"))
    return [{place: bam.colours[index] for place, index in frame.items() if index != 1} for frame in bam.cycle(cycle)]


def shown(folder):
    """The same for a folder of frames."""
    steps = []
    for path in frames(folder):
        colours = Image.open(path).getpalette()
        steps.append({place: tuple(colours[3 * n:3 * n + 3]) for place, n in pixels(path).items() if n != 1})
    return steps


def made(folder, before):
    return {name.upper().rpartition("/")[2]: data for name, data in snapshot(folder).items() if name not in before}


def slot_of(files):
    """The number, first line and keys of the one slot INI."""
    (name, data), = ((name, data) for name, data in files.items() if name.endswith(".INI"))
    return int(name[:4], 16), data.decode().splitlines()[0], dict(re.findall(r"(?m)^(\w+)=(\S*)", data.decode()))


def icewind(prefix="MBST", codes="WK SD DE A1", **options):
    return {f"{prefix}{code}{east}.BAM": numbered_bam(8 if east else 5, mark=9 + n, **options)
            for n, code in enumerate(codes.split()) for east in ("", "E")}


def bmp():
    picture, out = Image.new("P", (1, 1)), io.BytesIO()
    picture.putpalette(bytes(range(256)) * 3)
    picture.save(out, "BMP")
    return out.getvalue()


@pytest.fixture
def mod(tmp_path):
    slot = b"// MBST beast\n[general]\nmove_scale=11\n" + make_ini("monster_icewind", resref="MBST")
    return write_files(tmp_path / "mod", icewind() | {"E9F0.INI": slot})


# Each scheme's first slot digit, and the files of the prefix MNEW with their numbers of cycles.
def with_e(**cycles):
    return {stem + east: count for stem, count in cycles.items() for east in ("", "E")}


SCHEMES = {
    "monster_icewind": (0xE, with_e(**dict.fromkeys("A1 A2 A3 A4 CA DE GH GU SC SD SL SP TW WK".split(), 8))),
    "monster": (7, {f"G1{n}": 54 for n in ["", *"12345"]} | {f"G2{n}": 63 for n in ["", *"123456"]}),
    "monster_old": (7, with_e(G1=48, G2=24)),
    "monster_layered": (8, with_e(G1=48, G2=24)),
    "monster_layered_spell": (2, with_e(G1=48, G2=24)),
    "monster_large": (9, with_e(G1=24, G2=16, G3=32)),
    "monster_large16": (0xA, with_e(G1=16, G2=80, G3=48)),
    "ambient": (0xC, with_e(G1=48)),
    "ambient_static": (0xB, with_e(G1=40)),
    "town_static": (4, {"": 80}),
    "flying": (0xD, {"": 18}),
}


@pytest.mark.parametrize("scheme", SCHEMES)
def test_every_scheme_gets_all_its_files_and_cycles(scheme, mod, tmp_path):
    before = snapshot(mod)
    tree = draw(tmp_path / "art/newt", f"id=mnew\nscheme={scheme}", stand=(WEST, 2))
    run("import", tree, mod)
    files = made(mod, before)
    bams = {name[4:-4]: Bam(data) for name, data in files.items() if name.endswith(".BAM")}
    number, title, keys = slot_of(files)
    assert (number >> 12, {stem: len(bam.cycles) for stem, bam in bams.items()}) == SCHEMES[scheme]
    assert (title, keys["resref"], keys["animation_type"]) == ("// MNEW newt", "MNEW", f"{number >> 12:x}000")
    assert all(all(bam.cycles) for bam in bams.values())
    palette, = {tuple(bam.colours) for bam in bams.values()}
    assert palette[:2] == ((0, 255, 0), (0, 0, 0))

    run("check", "--strict", mod)
    run("export", "--only", "newt-mnew/*.ini", "--only", "newt-mnew/default/stand/*.png", mod, tmp_path / "out")
    creature = tmp_path / "out/newt-mnew"
    assert read_ini(creature / "creature.ini")["scheme"] == scheme
    sides = COMPASS if scheme in ("monster", "town_static", "flying") else EIGHT
    assert all(folders(action) == sorted(sides) for action in (creature / "default").iterdir() if action.is_dir())
    for turn, side in enumerate(WEST):
        assert shown(creature / "default/stand" / side) == expected("stand", side, 2)
        if 0 < turn < 4:
            assert shown(creature / "default/stand" / EIGHT[-turn]) == list(map(flipped, expected("stand", side, 2)))
    after = snapshot(mod)
    run("import", tree, mod)
    assert snapshot(mod) == after


def test_what_is_filled_in(mod, tmp_path):
    tree = draw(tmp_path / "art/newt", "id=mnew", stand=(EIGHT, 1), die=(["sw"], 3), attack_2=(["e"], 2))
    result = run("import", tree, mod)
    assert all(action in result.stdout + result.stderr for action in ("stance", "twitch", "get-up", "attack-1"))
    death = expected("die", "sw", 3)
    assert plays(mod, "MNEWSDE", 7) == plays(mod, "MNEWSCE", 7) == expected("stand", "se", 1)
    assert plays(mod, "MNEWDE", 1) == plays(mod, "MNEWSL", 1) == death
    assert plays(mod, "MNEWDEE", 7) == list(map(flipped, death))
    assert plays(mod, "MNEWTW", 1) == death[-1:] and plays(mod, "MNEWGU", 1) == death[::-1]
    assert plays(mod, "MNEWA1", 2) == list(map(flipped, expected("attack-2", "e", 2)))
    assert {place for place, index in Bam(stored(mod, "MNEWSD.BAM")).cycle(0)[0].items() if index == 1} == SHADOW


def test_what_was_filled_in_can_be_redrawn_alone(mod, tmp_path):
    run("import", draw(tmp_path / "first/newt", "id=mnew\nscheme=monster_old", stand=(["s"], 2)), mod)
    run("import", draw(tmp_path / "second/newt", "id=mnew", walk=(["s"], 2), stand=(["w"], 2)), mod)
    assert [plays(mod, "MNEWG1", 0), plays(mod, "MNEWG1", 18)] == [expected("walk", "s", 2), expected("stand", "w", 2)]
    assert plays(mod, "MNEWG1", 16) == plays(mod, "MNEWG1", 8) == expected("stand", "s", 2)


def test_a_mirroring_scheme_uses_the_east_only_for_want_of_the_west(mod, tmp_path):
    tree = draw(tmp_path / "art/newt", "id=mnew\nscheme=monster", stand=(["w", "e", "se"], 1), attack_4=(["s"], 2))
    run("import", tree, mod)
    assert plays(mod, "MNEWG12", 18 + 4) == expected("stand", "w", 1)
    assert plays(mod, "MNEWG12", 18 + 2) == list(map(flipped, expected("stand", "se", 1)))
    assert plays(mod, "MNEWG23", 27) == plays(mod, "MNEWG24", 27) == expected("attack-4", "s", 2)


def test_a_monster_that_sleeps_is_not_split(mod, tmp_path):
    before = snapshot(mod)
    run("import", draw(tmp_path / "art/newt", "id=mnew\nscheme=monster", stand=(["s"], 1), sleep=(["s"], 2)), mod)
    files = made(mod, before)
    assert slot_of(files)[2]["split_bams"] == "0" and len(files) == 3
    assert plays(mod, "MNEWG1", 54) == plays(mod, "MNEWG1", 63)[::-1] == expected("sleep", "s", 2)


def test_sixteen_sides_are_kept_apart(mod, tmp_path):
    run("import", draw(tmp_path / "art/newt", "id=mnew\nscheme=monster_large16", walk=(COMPASS, 1)), mod)
    assert [plays(mod, "MNEWG1" + "E" * (turn > 9), turn) for turn in range(16)] == [
        expected("walk", side, 1) for side in COMPASS]


def test_an_effect(mod, tmp_path):
    tree = draw(tmp_path / "art/spark", "id=spark\nscheme=effect", effect=(["front"], 2), effect_3=(["front"], 1))
    run("import", tree, mod)
    assert [len(cycle) for cycle in Bam(stored(mod, "SPARK.BAM")).cycles] == [2, 1, 1]
    assert plays(mod, "SPARK", 2)[0].items() >= art("effect-3", "front", 0).items()


def test_a_planescape_creature_and_its_clone(mod, tmp_path):
    before = snapshot(mod)
    run("import", draw(tmp_path / "art/newt", "id=cnewb\nscheme=monster_planescape", walk=(WEST, 2)), mod)
    number, _, keys = slot_of(made(mod, before))
    assert number >> 12 == 0xF and (keys["walk"], keys["stand"]) == ("CWLKNEWB", "CSTDNEWB")
    assert [len(Bam(stored(mod, f"C{code}NEWB.BAM")).cycles) for code in ("WLK", "STD")] == [9, 5]
    before = snapshot(mod)
    run("clone", "cnewb", "ctwob", mod)
    assert stored(mod, "CWLKTWOB.BAM") == stored(mod, "CWLKNEWB.BAM")
    assert slot_of(made(mod, before))[2]["walk"] == "CWLKTWOB"


def test_a_given_palette_is_not_fitted(mod, tmp_path):
    tree = draw(tmp_path / "art/newt", "id=mnew", stand=(["s"], 1))
    (tree / "newt/palette.gpl").write_text("GIMP Palette\n" + "".join("%d %d %d\n" % colour for colour in COLOURS))
    run("import", tree, mod)
    assert Bam(stored(mod, "MNEWSD.BAM")).colours == COLOURS


def test_the_default_slot_is_the_same_each_time_and_avoids_what_is_listed(tmp_path):
    tree, numbers = draw(tmp_path / "art/newt", "id=mnew", stand=(["s"], 1)), []
    for name in ("first", "second", "listed"):
        lines = f"0x{numbers[0]:04X} OTHER\n" if name == "listed" else "0x0100 CHUNKS\n"
        folder = write_files(tmp_path / name, {"ANIMATE.IDS": lines.encode(), "ICON.BAM": numbered_bam(1)})
        run("import", tree, folder)
        numbers.append(slot_of(made(folder, {}))[0])
        assert (folder / "ANIMATE.IDS").read_text() == lines
    assert numbers[0] == numbers[1] != numbers[2]


@pytest.mark.parametrize("settings, words", [
    ("id=mlonger", "MLONGERWK.BAM"), ("id=m.x", "letters or digits"), ("id=mbsta", "for a weapon"),
    ("id=mnew\nscheme=monstr", "choose from effect"), ("id=mnew\nscheme=monster_multi", "several parts"),
    ("id=cnew1\nscheme=character", "false colours"), ("id=mnew\nslots=E9F0", "belongs to MBST"),
    ("id=mnew\nslots=7F50", "reads 7F50 as monster"), ("id=mnew\nslots=E9", "four hex digits"),
    ("id=mnew\nslots=E9F1", "describes another"), ("id=mnew\nscheme=monster\nlike=mbst", "mbst has monster_icewind"),
    ("id=icon\nscheme=flying", "ICON.BAM, which the game has"), ("id=mnew\nscheme=monster_planescape", "cnewb"),
])
def test_refusals(settings, words, mod, tmp_path):
    write_files(mod, {"ICON.BAM": numbered_bam(1), "E9F1.INI": make_ini("monster_icewind", resref="MAWY")})
    before = snapshot(mod)
    assert words in run("import", draw(tmp_path / "art/newt", settings, stand=(["s"], 1)), mod, status=1).stderr
    assert snapshot(mod) == before


def test_a_row_that_gemrb_has_for_it_gives_the_slot(mod, tmp_path):
    table = "2DA V1.0\n*\nAT_1 AT_2 AT_3 AT_4 TYPE SPACE PALETTE SIZE\n0xE123 MNEW MNEW MNEW MNEW 9 2 1 *\n"
    before = snapshot(write_files(mod, {"AVATARS.2DA": table.encode()}))
    run("import", draw(tmp_path / "art/newt", "id=mnew", stand=(["s"], 1)), mod)
    assert slot_of(made(mod, before))[0] == 0xE123


def test_only_a_classic_game_is_warned_of(mod, tmp_path):
    tree = draw(tmp_path / "art/newt", "id=mnew", stand=(["s"], 1))
    enhanced = write_game(tmp_path / "ee", icewind() | {"E9F0.INI": stored(mod, "E9F0.INI")})
    sources = write_game(tmp_path / "classic", icewind()), enhanced, mod
    assert ["reads no slot INI" in run("import", tree, source).stderr for source in sources] == [True, False, False]
    assert (enhanced / "override/mnewwk.bam").exists()


def test_a_new_creature_is_rebuilt_from_its_export(mod, tmp_path):
    before = snapshot(mod)
    run("import", draw(tmp_path / "art/newt", "id=mnew\nscheme=flying", stand=(WEST, 1), walk=(WEST, 2)), mod)
    run("export", "--only", "newt-mnew/*", "--only", "_sprites/MNEW*", mod, tmp_path / "out")
    for name in ("with-sprites", "from-frames"):
        again = write_files(tmp_path / name, {"ICON.BAM": numbered_bam(1)})
        run("import", tmp_path / "out", again)
        assert slot_of(made(again, {})) == slot_of(made(mod, before))
        assert all(plays(again, "MNEW", cycle) == plays(mod, "MNEW", cycle) for cycle in range(18))
        shutil.rmtree(tmp_path / "out/_sprites", ignore_errors=True)


# Creatures that exist

@pytest.mark.parametrize("slots", ["E9F0", "E9F4"])
def test_a_copied_export_with_a_new_id_is_an_edited_clone(slots, mod, tmp_path):
    before = snapshot(mod)
    run("export", "--only", "beast-mbst/*", mod, tmp_path / "out")
    copy = (tmp_path / "out/beast-mbst").rename(tmp_path / "out/newt")
    settings = (copy / "creature.ini").read_text()
    (copy / "creature.ini").write_text(settings.replace("id=mbst", "id=mnew").replace("slots=E9F0", f"slots={slots}"))
    shutil.copy(copy / "default/walk/w/000.png", copy / "default/walk/s/000.png")
    said = run("import", copy, mod).stderr
    assert "starts as a clone" in said and said.count("yours is kept") == 10 and "more of your files" in said
    new = made(mod, before)
    assert before.items() <= snapshot(mod).items()
    assert (slot_of(new)[0] == 0xE9F4) == (slots == "E9F4") and slot_of(new)[2]["move_scale"] == "11"
    assert [name for name in icewind() if new[name.replace("MBST", "MNEW")] != stored(mod, name)] == ["MBSTWK.BAM"]
    assert plays(mod, "MNEWWK", 0)[0] == plays(mod, "MBSTWK", 2)[0]
    assert run("import", copy, mod).stdout == ""


def test_a_read_only_ini_of_an_export_does_not_hinder_its_rebuilding(mod, tmp_path):
    run("export", write_files(mod, icewind("MBSTA", "WK")), tmp_path / "out")
    ini, = (tmp_path / "out/beast-mbst").glob("[!d_]*/walk/s/sequence.ini")
    served = ini.read_text()
    ini.write_text(served.replace("frames=", "frames=0,"))
    assert "cannot be edited" in run("import", tmp_path / "out", mod, status=1).stderr
    run("import", tmp_path / "out", tmp_path / "rebuilt")
    assert ini.read_text() == served


def test_a_missing_action_gets_new_files(mod, tmp_path):
    before = snapshot(mod)
    run("import", draw(tmp_path / "art/beast-mbst", "id=mbst", attack_2=(WEST, 2)), mod)
    assert made(mod, before).keys() == {"MBSTA2.BAM", "MBSTA2E.BAM"} and snapshot(mod).items() >= before.items()
    assert plays(mod, "MBSTA2E", 6) == list(map(flipped, expected("attack-2", "w", 2)))


def test_a_missing_block_is_added_to_its_file(tmp_path):
    files = {f"MOLDG{group}{east}.BAM": numbered_bam(count) for group, count in ((1, 48), (2, 8)) for east in ("", "E")}
    mod = write_files(tmp_path / "mod", files | {"7600.INI": make_ini("monster_old", resref="MOLD")})
    run("import", draw(tmp_path / "art/mold", "id=mold", attack_2=(["s"], 3)), mod)
    old, new = Bam(files["MOLDG2.BAM"]), Bam(stored(mod, "MOLDG2.BAM"))
    assert (new.colours, new.cycles[:8], len(new.cycles)) == (old.colours, old.cycles, 16)
    assert all(new.frame(n) == old.frame(n) for n in range(old.count))
    assert [len(cycle) for cycle in new.cycles[8:]] == [3] * 5 + [1] * 3 and new.cycle(13) == [FILLER]


def test_a_body_of_eight_drawings_can_be_given_sixteen(mod, tmp_path):
    run("import", draw(tmp_path / "first/newt", "id=mnew\nscheme=monster_large16", walk=(EIGHT, 1)), mod)
    assert plays(mod, "MNEWG1", 3) == expected("walk", "sw", 1)
    run("import", draw(tmp_path / "second/newt", "id=mnew", walk=(COMPASS, 2)), mod)
    assert [plays(mod, "MNEWG1", turn) for turn in (2, 3)] == [expected("walk", side, 2) for side in ("sw", "wsw")]


def test_a_body_without_e_files_gets_none(tmp_path):
    files = {name: data for name, data in icewind().items() if len(name) == len("MBSTWK.BAM")}
    mod = write_files(tmp_path / "mod", files)
    run("import", draw(tmp_path / "art/mbst", "id=mbst", attack_2=(WEST, 1)), mod)
    assert made(mod, files).keys() == {"MBSTA2.BAM"}


@pytest.mark.parametrize("keys", [{"false_color": 1}, {"new_palette": "MBST_RD"}])
def test_a_body_that_the_game_recolours_keeps_its_palette(keys, mod, tmp_path):
    write_files(mod, {"E9F0.INI": make_ini("monster_icewind", resref="MBST", **keys), "MBST_RD.BMP": bmp()})
    run("import", draw(tmp_path / "art/mbst", "id=mbst", attack_2=(["s"], 1)), mod)
    assert Bam(stored(mod, "MBSTA2.BAM")).colours == COLOURS


def test_a_creature_of_several_parts_gets_blank_steps_in_the_others(tmp_path):
    files = {f"MBIGG1{part}.BAM": numbered_bam(16) for part in "1234"}
    mod = write_files(tmp_path / "mod", files | {"1000.INI": make_ini("monster_quadrant", resref="MBIG")})
    run("import", draw(tmp_path / "art/mbig", "id=mbig", stand=(WEST, 3)), mod)
    assert plays(mod, "MBIGG21", 4) == plays(mod, "MBIGG21", 5) == expected("stand", "w", 3)
    assert all(plays(mod, f"MBIGG2{part}", 4) == [FILLER] * 3 for part in "234")


# Copies

def test_a_clone_owns_its_layers_dolls_and_palettes(tmp_path):
    slot = ("// MSUN sun\n[general]\nanimation_type=7000\nmove_scale=11\nnew_palette=MSUN_RD\nglow_layer=MSUG\n"
            "[monster]\nresref=MSUN\nsplit_bams=0\n[sounds]\ndie=sun01\n")
    files = {f"{stem}.BAM": numbered_bam(54, mark=10 + n)
             for n, stem in enumerate(["MSUNG1", "MSUNG2", "MSUNG1S1", "MSUGG1", "MSUGG2"])}
    files |= {"MSUNINV.PLT": make_plt([[(1, 2)] * 2] * 2), "MSUN_RD.BMP": bmp(), "7F50.INI": slot.encode()}
    mod = write_files(tmp_path / "mod", files)
    run("clone", "--name", "pale moon", "msun", "mluna", mod, status=1)
    run("clone", "--name", "pale moon", "msun", "mlun", mod)
    new = made(mod, files)
    number, title, keys = slot_of(new)
    glow, palette = keys["glow_layer"], keys["new_palette"]
    assert (title, keys["resref"], keys["move_scale"], keys["die"]) == ("// MLUN pale-moon", "MLUN", "11", "sun01")
    del new[f"{number:04X}.INI"]
    assert new == {name.replace("MSUN_RD", palette).replace("MSUG", glow).replace("MSUN", "MLUN"): data
                   for name, data in files.items() if name != "7F50.INI"}
    run("check", "--strict", mod)


def test_a_slot_ini_from_windows_is_cloned(mod):
    text = "\ufeff[General]\r\nMove_Scale = 3\r\n[MONSTER_ICEWIND]\r\n  ResRef = mbst // ours\r\n[Sounds]\r\nwalk=step"
    before = snapshot(write_files(mod, {"E9F0.INI": text.encode()}))
    run("clone", "mbst", "mnew", mod)
    number, title, keys = slot_of(made(mod, before))
    assert (title, keys["resref"], keys["walk"]) == ("// MNEW", "MNEW", "step")
    assert stored(mod, f"{number:04X}.INI").lower().count(b"resref") == 1


def test_a_character_is_cloned_with_equipment_of_its_own(tmp_path):
    files = {f"CHMB2{stem}.BAM": numbered_bam(99 if "G" in stem else 9) for stem in "G1 G11 G12 G15 G17 G19 A1".split()}
    files |= {"WQLS1G1.BAM": numbered_bam(99, 5), "WQLH0A1.BAM": numbered_bam(9, 6), "WPLS1INV.BAM": numbered_bam(1),
              "CHMF2INV.PLT": make_plt([[(1, 2)] * 2] * 2)}
    mod = write_files(tmp_path / "mod", files)
    assert "ends in 1" in run("clone", "chmb2", "cnew", mod, status=1).stderr
    run("clone", "--name", "twin", "chmb2", "cnew1", mod)
    new = made(mod, files)
    keys = slot_of(new)[2]
    size = keys["height_code"][2]
    assert (keys["resref"], keys["armor_max_code"], keys["split_bams"]) == ("CNEW", "1", "1") and size != "L"
    assert new.items() > {re.sub("CHM.2", "CNEW1", re.sub("^(W.)L", rf"\g<1>{size}", name)): data
                          for name, data in files.items()}.items()
    run("export", "--only", "twin-cnew1/*.ini", mod, tmp_path / "out")
    assert folders(tmp_path / "out/twin-cnew1") == ["default", "helmet-h0", "long-sword"]


def test_like_gives_what_the_folder_does_not(mod, tmp_path):
    result = run("import", draw(tmp_path / "art/newt", "id=mnew\nlike=mbst", walk=(WEST[:4], 3)), mod)
    assert "walk: n, ne, e, se taken from mbst" in result.stdout + result.stderr
    assert all(stored(mod, "MNEW" + name[4:]) == data for name, data in icewind().items() if name != "MBSTWK.BAM")
    assert plays(mod, "MNEWWK", 1) == expected("walk", "sw", 3) and plays(mod, "MNEWWK", 4) == plays(mod, "MBSTWK", 4)
    assert plays(mod, "MNEWA2", 2) == plays(mod, "MBSTA1", 2) and plays(mod, "MNEWTW", 1) == plays(mod, "MBSTDE", 1)[1:]
    assert plays(mod, "MNEWGUE", 5) == plays(mod, "MBSTDEE", 5)[::-1]


def test_real_creatures_and_their_clones_show_the_same(corpus, tmp_path):
    for name, old, new in [("icewind_overlay-MBA1", "mba1", "mnew"),
                           ("quadrant_and_large16-MWYV", "mwyv-quadrant", "mnew"),
                           ("character_old-CIMR", "cimr1", "cnew1"), ("character-CDFB", "cdfb1", "cnew1"),
                           ("multi_partial-MDR1", "mdr1", "mnew"), ("layered_spell-MDKN", "mdkn", "mnew")]:
        source, edits, out = corpus / "infinity/corpus/creatures" / name, tmp_path / name, tmp_path / f"{name}-tree"
        run("clone", "-o", f"edits={edits}", "--name", "copy", old, new, source)
        run("export", "--only", "*/s/000.png", "--only", "*/se/001.png", source, edits, out)
        original, = out.glob(f"*{old}")
        assert snapshot(original) and snapshot(original) == snapshot(out / f"copy-{new}")
