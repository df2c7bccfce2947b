"""Real Infinity Engine files and names, against the table that Near Infinity's decoders gave."""
import csv
import functools
import re
import shutil
from collections import defaultdict

import pytest

from driver import content, frames, pixels, run, snapshot
from infinity_files import (Bam, bif_members, flipped, folders, key_names, make_ini, numbered_bam, plain_bif, read_ini,
                            source_of, write_files, write_game)

# The table was made with these slots, for which there is no real INI.
INVENTED_SLOTS = {
    "7F80.INI": make_ini("monster", resref="MABR", split_bams=0),
    "E0F1.INI": make_ini("monster_icewind", resref="A7!BD"),
    "E0F2.INI": make_ini("monster_icewind", resref="MBA1"),
    "1105.INI": make_ini("monster_quadrant", resref="MWDR", quadrants=4, extend_direction=1),
    "5020.INI": make_ini("character", resref="CDFB", split_bams=1, equip_helmet=1, height_code="WQS"),
}
ACTIONS = {
    "attack": "attack-1", "attack_2h": "attack-3", "stance2": "stance-2h", "stand2": "stand-2", "stand3": "stand-3",
    "sleep2": "sleep-2", "attack_bow": "shoot-bow", "attack_crossbow": "shoot-crossbow", "attack_sling": "shoot-sling",
    "attack_2weapons1": "attack-dual-1", "attack_2weapons2": "attack-dual-2", "stand_emerged": "stand",
    # Off-hand weapons have files for it and shields have none, so it is no throw.
    "attack_overhead": "attack-dual-3",
    **{f"attack_{theirs}_{hands}": f"attack-{ours}-{hands}" for hands in ("1h", "2h")
       for theirs, ours in (("slash", "overhead"), ("jab", "thrust"))},
    **{f"{action}{n}": action + f"-{n}" * (n > 1) for action in ("spell", "cast") for n in range(1, 5)},
}
LAYERS = {"WQSFSO": "flaming-sword-offhand", "WQSFS": "flaming-sword", "WQSC0": "item-c0", "WQSJ0": "item-j0",
          "WPSWH": "warhammer", "WPSD1": "shield-d1", "MBA1A": "axe", "MBA1M": "mace", "MBA1S": "sword",
          "MGNLS": "sword", "MGNLH": "halberd", "MSOLG1S1": "long-sword", "MSOLG2S1": "long-sword",
          "MSOLG1BW": "bow", "MSOLG2BW": "bow"}


def read_table(path):
    with open(path) as lines:
        return list(csv.DictReader((line for line in lines if not line.startswith("#")), delimiter="\t"))


def why_not_shown(row, own_cycles):
    """The deliberate differences."""
    if row["note"] == "wrong":
        return "the table itself says so"
    if row["reversed"] == "1" or (row["action"] == "sleep" and (row["file"], row["cycle"]) in own_cycles["die"]):
        return "played from another action's cycles"
    if row["scheme"] == "monster_multi" and row["action"] in ("spell", "shoot"):
        return "played from another action's cycles"
    if row["file"] == "MBA1SDE" and row["layer"] == "weapon":
        return "that is the E file of the body's SD, not the sword's DE"
    if row["creature"] == "MWYV" and len(row["orientation"]) == 3:
        return "the same drawing as the orientation before it"
    return None


def folder_of(row):
    creature = row["creature"].lower() + "1" * row["scheme"].startswith("character")
    if creature == "mwyv":
        creature += row["scheme"].replace("monster_", "-")
    action = ACTIONS.get(row["action"], row["action"].replace("_", "-"))
    if (creature, action) == ("makh", "spell"):
        action = "cast"
    path = f"{action}/{row['orientation'].lower()}"
    if row["layer"] == "body":
        return f"{creature}/default/{path}"
    return f"{creature}/{next(name for start, name in LAYERS.items() if row['file'].startswith(start))}/{path}/layer"


def test_every_row_of_the_tree_table(corpus, mount, tmp_path):
    rows = read_table(corpus / "infinity/tree-expected.tsv")
    real = {path.name.upper(): path for path in (corpus / "infinity/corpus/creatures").glob("*/*")}
    real |= {name: corpus / "infinity/corpus/ini" / name for name in {f"{row['slot']}.INI" for row in rows}
             if name not in real and name not in INVENTED_SLOTS}
    stand_in = numbered_bam(99)
    mod = write_files(tmp_path / "mod", INVENTED_SLOTS | {row["file"] + ".BAM": stand_in for row in rows})
    for name, path in real.items():
        shutil.copyfile(path, mod / name)
    bam = functools.cache(lambda stem: Bam((mod / f"{stem}.BAM").read_bytes()))

    own_cycles, wanted = defaultdict(set), defaultdict(set)
    for row in rows:
        own_cycles[row["action"]].add((row["file"], row["cycle"]))
    for row in rows:
        stem, cycle, mirrored = row["file"], int(row["cycle"]), row["mirrored"] == "1"
        if row["scheme"] == "monster_icewind" and mirrored and f"{stem}E.BAM" in real:
            # Near Infinity mirrors even where the east has drawings of its own.
            stem, cycle, mirrored = stem + "E", 8 - cycle, False
        if row["action"] == "get_hit" and stem == "CDFB1G15":
            # Both hold it; a save reaches both.
            stem = "CDFB1G14"
        # Where eight orientations have two cycles each, the table lists both and the first is shown.
        is_second = row["creature"] in ("MTAN", "MWDR") and cycle % 2
        if not why_not_shown(row, own_cycles) and not is_second:
            wanted[folder_of(row)].add((stem, cycle, mirrored))

    tree = mount(mod, options="ro")
    assert len(wanted) > 3000
    for path, sources in wanted.items():
        drawn = sorted(source for source in sources if any(
            bam(source[0]).frame(n) for n in bam(source[0]).cycles[source[1]]))
        if not drawn:
            assert not (tree / path).exists() or not pixels(tree / path / "000.png"), path
            continue
        files, *rest = source_of(tree / path)
        assert {(file, *rest) for file in files.split(",")} >= set(drawn), path
        assert {(file, *rest) for file in files.split(",")} <= sources, path
        pictures = frames(tree / path)
        stem, cycle, mirrored = drawn[0]
        assert len(pictures) == len(bam(stem).cycles[cycle]), path
        if len(drawn) == 1 and path.split("/")[3] in ("sw", "e") and not path.startswith("mdr1"):
            last = bam(stem).frame(bam(stem).cycles[cycle][-1])
            assert pixels(pictures[-1]) == (flipped(last) if mirrored else last), path


@pytest.mark.parametrize("game, table", [("bg", "bg1"), ("bg2", "bg2"), ("iwd", "iwd-how"), ("iwd2", "iwd2"),
                                         ("pst", "pst")])
def test_a_classic_game_has_every_creature_of_its_slots(game, table, corpus, mount, tmp_path):
    key, = (corpus / "infinity/corpus/games" / game).glob("*.[kK][eE][yY]")
    stems = sorted({name for name, _ in key_names(key.read_bytes()) if name.endswith(".BAM")})
    # Art of no telling size, so that only the names count.
    tree = mount(write_game(tmp_path / "game", dict.fromkeys(stems, numbered_bam(100, compressed=True))))
    slots = defaultdict(set)
    for creature in folders(tree.point):
        facts = read_ini(tree / creature / "creature.ini")
        assert "default" in folders(tree / creature), creature
        for slot in facts["slots"].split(","):
            slots[slot[:4]].add(facts["scheme"])
    missed = [row["prefix"] for row in read_table(corpus / "infinity/slots.tsv")
              if row["game"] == table and int(row["bams_in_key"]) and row["scheme"] not in slots[row["first"]]]
    # The table counts names by prefix, and these games have only a creature of another scheme under it.
    assert set(missed) <= {"MLIC", "MUMB", "MTRO", "MMIN"}


def test_an_enhanced_edition_has_every_slot_whose_files_are_there(corpus, mount, tmp_path):
    key = corpus / "infinity/corpus/games/bg2_ee/chitin.key"
    # Less the items' icons, so that one archive can number them all.
    stems = sorted({name for name, _ in key_names(key.read_bytes()) if name.endswith(".BAM") and name[0] != "I"})
    inis = {path.name: path.read_bytes() for path in (corpus / "infinity/corpus/ini").iterdir()}
    tree = mount(write_game(tmp_path / "game", dict.fromkeys(stems, numbered_bam(100, compressed=True)) | inis))
    shown = {path.name.upper() for creature in folders(tree.point) for path in (tree / creature).glob("????.ini")}
    for name in inis.keys() - shown:
        prefix = re.search(rb"resref=(\S+)", inis[name])[1].decode().upper()
        assert not any(re.match(re.escape(prefix) + r"\d?(G1|SD|)\.", stem) for stem in stems), name
    assert len(shown) > 250
    assert {"long-sword", "katana-offhand", "shield-d4", "helmet-h6", "item-zw"} <= set(folders(tree / "chfc4"))
    assert source_of(tree / "msol/glow/walk/s/layer")[0] == "MSOGG11"


@pytest.mark.parametrize("game", ["bg", "bg2", "bg2_ee", "iwd"])
def test_a_real_archive_is_repacked_and_put_back(game, corpus, mount, tmp_path):
    folder = write_files(tmp_path / game, snapshot(corpus / "infinity/corpus/games" / game))
    before = snapshot(folder)
    archive, = (path for path in before if path.lower().endswith((".bif", ".cbf")))
    tree = mount(folder, options="repack")
    picture = next(path for path in sorted((tree / "_files").glob("AR*.BMP")) if path.stat().st_size)
    old = content(picture)
    picture.write_bytes(old + b"longer")
    tree.close()
    members = bif_members(before[archive])
    after = bif_members((folder / archive).read_bytes())
    assert [(was, now) for was, now in zip(members, after) if was != now] == [(old, old + b"longer")]
    run("undo", folder)
    assert {name: plain_bif(data) for name, data in snapshot(folder).items()} == {
        name: plain_bif(data) for name, data in before.items()}
