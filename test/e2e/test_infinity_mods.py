"""Infinity Engine mods as they are downloaded, DLCs, and files that only look like creatures."""
import os
import zipfile

import pytest

from driver import content, names, pixels, repaint, run, snapshot, wait_until
from individual_files import make_dlc, make_zip
from infinity_files import (
    FILLER, drawing, folders, make_bam, make_ini, make_plt, numbered_bam, read_ini, write_files, write_game,
)

ART = numbered_bam(48)
WALK = "mbas/default/walk/s/000.png"


def says(word):
    return f"0 {word}".encode()


def said(tree):
    return {path.stem: content(path)[2:].decode() for path in (tree / "_files").glob("*.IDS")}


@pytest.mark.parametrize("extra, is_searched", [
    ({}, True),
    ({"mod/icon.bam": ART}, False),
    ({"mod/icon.bam": ART, "mod/Setup.TP2": b""}, True),
    ({"mod/icon.bam": ART, "setup.tp2": b""}, True),
    ({"mod/icon.bam": ART, "mod/a/setup.tp2": b""}, True),
    ({"mod/icon.bam": ART, "mod/a/b/setup.tp2": b""}, False),
])
def test_which_folders_are_searched(extra, is_searched, mount, tmp_path):
    write_files(tmp_path / "downloads", {"mod/a/b/mbasg1.bam": ART, **extra})
    assert (mount(tmp_path / "downloads/mod") / WALK).exists() == is_searched


@pytest.mark.parametrize("source", ["mod", "mod.zip", "wrapped.IEMOD"])
def test_which_of_two_files_counts(source, mount, tmp_path):
    places = ["Override/", "", "a/", "a/z/", "B/", "c/override/"]
    files = {f"{place}{n}.ids": says(rank) for rank, place in enumerate(places) for n in range(rank + 1)}
    files |= {f"{place}hidden.ids": says(0) for place in ("a/BACKUP/0/", ".git/", "a/._", "d/" * 17)}
    files |= {"mod.tp2": b"", "d/" * 16 + "deep.ids": says("deep")}
    write_files(tmp_path / "mod", files)
    (tmp_path / "mod/link").symlink_to(write_files(tmp_path / "elsewhere", {"linked.ids": says(0)}))
    write_files(tmp_path, {"mod.zip": make_zip({name.replace("/", "\\"): data for name, data in files.items()}),
                           "wrapped.IEMOD": make_zip({f"./v2/{name}": data for name, data in files.items()})})
    tree = mount(tmp_path / source)
    assert said(tree) == {str(n): str(n) for n in range(len(places))} | {"DEEP": "deep"}
    assert tree.log().count("files of one name") == len(places) - 1 and "more than 16 folders" in tree.log()


def test_saves_go_where_the_file_lies_and_new_ones_to_the_top(mount, tmp_path):
    mod = write_files(tmp_path / "mod", {"mod.tp2": b"", "b/x/MBASG1.bam": ART, "c/mbasg1.bam": ART,
                                         "override/a.ids": says(0)})
    before = snapshot(mod)
    tree = mount(mod)
    repaint(tree / WALK, {(1, -2): 77})
    (tree / "_files/NEW.IDS").write_bytes(says(1))
    tree.close()
    assert {name for name, data in snapshot(mod).items() if before.get(name) != data} == {"b/x/MBASG1.bam", "new.ids"}
    write_files(mod, {"a/mbasg1.bam": ART})
    run("undo", "--all", mod)
    assert snapshot(mod) == before | {"a/mbasg1.bam": ART}


def test_remove_takes_a_file_from_its_subfolder_but_not_from_a_zip(tmp_path):
    files = {"mod.tp2": b"", "a/x/One.ids": says("a"), "b/one.ids": says("b")}
    mod = write_files(tmp_path / "mod", files)
    run("remove", "ONE.IDS", mod)
    assert sorted(snapshot(mod)) == ["b/one.ids", "mod.tp2"]
    run("undo", mod)
    assert {name.lower(): data for name, data in snapshot(mod).items()} == {
        name.lower(): data for name, data in files.items()}
    write_files(tmp_path, {"mod.zip": make_zip(files)})
    assert "mod.zip" in run("remove", "ONE.IDS", mod, tmp_path / "mod.zip", status=1).stderr


def test_an_override_with_no_installer_still_gets_new_files(mount, tmp_path):
    mod = write_files(tmp_path / "mod", {"override/mbasg1.bam": ART, "old/mbasg1.bam": b"", "old/a.ids": says(0)})
    tree = mount(mod)
    (tree / "_files/NEW.IDS").write_bytes(says(1))
    tree.sync()
    assert content(tree / "_files/MBASG1.BAM") == ART and "2 files of one name" in tree.log()
    assert said(tree) == {"A": "0", "NEW": "1"} and (mod / "override/new.ids").exists()


def test_a_file_that_comes_into_a_subfolder_shows(mount, tmp_path):
    tree = mount(write_files(tmp_path / "mod", {"mod.tp2": b"", "a/b/one.ids": says(1)}))
    write_files(tmp_path / "mod", {"a/b/c/two.ids": says(2)})
    wait_until(lambda: said(tree) == {"ONE": "1", "TWO": "2"})


@pytest.mark.parametrize("litter", ["__MACOSX/m/override/._a.ids", ".DS_Store"])
def test_what_a_mac_adds_to_a_zip_does_not_hide_its_override(litter, mount, tmp_path):
    stored = make_zip({litter: b"", "m/art/a.ids": says("art"), "m/override/a.ids": says("override")})
    assert said(mount(write_files(tmp_path, {"mod.zip": stored}) / "mod.zip")) == {"A": "override"}


def test_a_zip_is_saved_only_through_edits(mount, tmp_path):
    write_game(tmp_path / "game", {"A.IDS": says(0)})
    stored = make_zip({"m/art/mbasg1.bam": ART, "m/../../up.ids": says(0)})
    archive = write_files(tmp_path / "downloads", {"mod.zip": stored}) / "mod.zip"
    tree = mount(tmp_path / "game", archive, options="repack")
    with pytest.raises(OSError):
        repaint(tree / WALK, {(1, -2): 77})
    assert names(tree / "_files") == ["A.IDS", "MBASG1.BAM"]
    tree.close()
    tree = mount(archive, options=f"edits={tmp_path}/edits")
    repaint(tree / WALK, {(1, -2): 77})
    tree.sync()
    assert pixels(tree / WALK)[1, -2] == 77
    assert archive.read_bytes() == stored and list(snapshot(tmp_path / "edits")) == ["mbasg1.bam"]


def test_the_processes_of_an_export_share_a_zip(tmp_path):
    files = {f"m/M{n:03}G1.BAM": numbered_bam(48, mark=n + 3) for n in range(24)}
    write_files(tmp_path, {"mod.zip": make_zip(files), **files})
    for source in ("m", "mod.zip"):
        run("export", "--only", "*/walk/s/*", tmp_path / source, tmp_path / f"out-{source}")
    assert snapshot(tmp_path / "out-m") == snapshot(tmp_path / "out-mod.zip") != {}


@pytest.mark.parametrize("field, value, cause", [
    (16, 0, "CRC"), (24, 10, "more than the stated"), (24, 9999, "less than the stated"), (24, 2 ** 30, "256 MiB"),
])
def test_a_member_that_lies_is_damaged(field, value, cause, tmp_path):
    data = bytearray(make_zip({"liar.bam": ART, "mbasg1.bam": ART}))
    at = data.index(b"PK\1\2") + field
    data[at:at + 4] = value.to_bytes(4, "little")
    result = run("check", write_files(tmp_path, {"mod.zip": data}) / "mod.zip", status=1)
    assert "liar.bam" in result.stderr and cause in result.stderr and "1 of 2 resources" in result.stdout


def test_a_source_that_gives_nothing_is_named(tmp_path):
    write_game(tmp_path / "game", {"A.IDS": says(0)})
    write_files(tmp_path, {"words/a.txt": b"", "words.zip": make_zip({"a.txt": b""}), "cut.zip": b"PK"})
    (tmp_path / "empty").mkdir()
    warnings = run("check", *(tmp_path / name for name in ("game", "words", "words.zip", "empty"))).stderr
    assert "words adds nothing" in warnings and "words.zip adds nothing" in warnings and "empty " not in warnings
    assert "cut.zip: its directory" in run("check", tmp_path / "cut.zip", status=1).stderr


@pytest.mark.parametrize("container, method", [
    ("BIFF", zipfile.ZIP_STORED), ("BIFC", zipfile.ZIP_STORED), ("CBF", zipfile.ZIP_DEFLATED),
])
def test_dlcs_lie_between_the_game_and_its_override(container, method, mount, tmp_path):
    places = ["home/Documents/The Game/a.zip", "game/a.zip", "game/DLC/a.zip", "game/DLC/b.ZIP", "game/workshop/a.mod"]
    game = write_game(tmp_path / "game", {f"{n}.IDS": says("game") for n in range(7)})
    write_files(tmp_path, {place: make_dlc({f"{n}.IDS": says(place) for n in range(rank, 7)},
                                           {"override/loose.ids": says(place)}, container, method)
                           for rank, place in enumerate(places, 1)})
    write_files(game, {"engine.lua": b'engine_name = "The Game"', "override/6.ids": says("override"),
                       "DLC/merged.zip": b"", "DLC/broken.zip": b"PK",
                       "download.zip": make_zip({"override/stray.ids": says(0)})})
    tree = mount(game, options="repack", environment={"HOME": str(tmp_path / "home")})
    assert said(tree) == dict(zip("0123456", ["game", *places, "override"])) | {"LOOSE": places[-1]}
    assert "broken.zip" in tree.log() and "merged" not in tree.log() and "download" not in tree.log()
    (tree / "_files/3.IDS").write_bytes(says("mine"))
    tree.sync()
    assert (game / "override/3.ids").read_bytes() == says("mine") and said(tree)["3"] == "mine"


def test_only_an_enhanced_edition_reads_dlcs(mount, tmp_path):
    game = write_files(write_game(tmp_path / "game", {"A.IDS": says("game")}),
                       {"dlc/a.zip": make_dlc({"A.IDS": says("dlc")})})
    assert said(mount(game, options="ro")) == {"A": "game"}
    assert said(mount(game, game / "dlc/a.zip", options="ro")) == {"A": "dlc"}


def test_a_repack_names_the_games_stale_copy(mount, tmp_path):
    game = write_files(write_game(tmp_path / "game", {"A.IDS": says(0)}, "CBF"), {"Cache/Data/ART.bif": b"old"})
    tree = mount(game, options="repack")
    (tree / "_files/A.IDS").write_bytes(says(1))
    tree.sync()
    assert "Cache/Data/ART.bif is an old copy" in tree.log()


@pytest.mark.parametrize("plt, is_enhanced, drawn", [
    (make_plt([[(9, 0)] * 2] * 2), False, "CEFB1INV.PLT"), (make_plt([[(9, 0)] * 2] * 2), True, "CEFB1INV.BAM"),
    (numbered_bam(1, compressed=True), False, "CEFB1INV.BAM"), (b"dummy", False, "CEFB1INV.BAM"),
], ids=["classic", "enhanced", "logo", "text"])
def test_the_paper_doll_is_the_one_that_the_game_draws(plt, is_enhanced, drawn, mount, tmp_path):
    game = write_game(tmp_path / "game", {"CEFB1G1.BAM": numbered_bam(99), "CEFB1INV.BAM": numbered_bam(1),
                                          "CEFB1INV.PLT": plt})
    write_files(game, {"engine.lua": b""} if is_enhanced else {})
    assert read_ini(mount(game) / "cefb1/default/inventory/front/sequence.ini")["file"] == drawn
    assert ("CEFB1INV.PLT" in run("check", game, status=None).stderr) != plt.startswith(b"PLT")


def test_what_only_looks_like_a_creature_is_none(mount, tmp_path):
    button = make_bam([[{(0, 0): 5, (3, 3): 6}]] * 80)
    blank = make_bam([[{(-2, -4): 0, (2, 0): 0}]] * 47 + [[drawing(0)]])
    last_cycle_at = 24 + 2 * 12 + 47 * 4
    blank = blank[:last_cycle_at] + bytes(2) + blank[last_cycle_at + 2:]  # so no cycle plays the drawing
    five = numbered_bam(5)
    tree = mount(write_files(tmp_path / "mod", {
        "SPFIREDE.BAM": five, "GUIBUTN.BAM": button, "XXXXG1.BAM": blank, "MBASG1.BAM": blank,
        "MSKAAWK.BAM": five, "MSKAASD.BAM": five, "MSKAADE.BAM": five,
        "MNEWAWK.BAM": five, "MNEWADE.BAM": five, "SITTER.BAM": numbered_bam(80),
        "MONEWK.BAM": five, "E123.INI": make_ini("monster_icewind", resref="MONE")}))
    assert folders(tree.point) == ["mnewa", "mone", "sitter"]
    assert len(names(tree / "_sprites")) == 11


def test_the_folder_picture_is_not_the_speck_that_a_creature_starts_as(mount, tmp_path):
    grown = {(x, y): 9 for x in range(-5, 5) for y in range(-10, 0)}
    tree = mount(write_files(tmp_path / "mod", {"MBASG1.BAM": make_bam([[FILLER, drawing(0), grown]] * 48)}))
    assert len(pixels(tree / "mbas/folder.png")) == len(grown)


def test_slot_numbers_are_unlisted_links(mount, tmp_path):
    tree = mount(write_game(tmp_path / "game", {
        "MBASG1.BAM": ART, "MSOLG1.BAM": numbered_bam(54), "MSOGG1.BAM": numbered_bam(54), "BEEFG1.BAM": ART,
        "CEFB2G1.BAM": numbered_bam(99), "CEFB3G1.BAM": numbered_bam(99), "MOWNG1.BAM": ART,
        "BEEF.INI": make_ini("general", animation_type=7000) + make_ini("monster_old", resref="MBAS"),
        "6A00.INI": make_ini("character", resref="CEFB"), "ANISND.IDS": b"0x7777 MOWN"}))
    links = {slot: os.readlink(tree / slot) for slot in ("7f3b", "7F3B", "6a00", "7777", "7101")}
    assert links == {"7f3b": "msol", "7F3B": "msol", "6a00": "elf-female-cefb2", "7777": "mown", "7101": "mbas"}
    assert not (tree / "beef").is_symlink() and not os.path.lexists(tree / "7f01") and "7f3b" not in names(tree.point)
    assert "glow" in folders(tree / "msol") and not (tree / "msog").exists()
