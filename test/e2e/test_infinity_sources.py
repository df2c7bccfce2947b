"""Finding an Infinity Engine game's archives and loose files, and doing without some."""
import os

import pytest

from driver import content, frames, names, run, wait_until
from infinity_files import folders, make_bif, make_key, numbered_bam, write_files, write_game

ART = numbered_bam(48)


@pytest.mark.parametrize("stated, path, container", [
    ("data\\Art.bif", "DATA/ART.BIF", "BIFF"),
    ("\\data\\art.bif", "CD2/Data/Art.cbf", "CBF"),
    ("data/art.bif", "data/Data/art.bif", "BIFC"),
    (":data:art.bif", "lang/en_US/data/art.bif", "BIFF"),
    ("art.bif", "Discs/Two/art.bif", "BIFF"),
])
def test_an_archive_is_found_wherever_installers_put_it(stated, path, container, mount, tmp_path):
    game = write_files(tmp_path / "game", {
        "CHITIN.KEY": make_key({stated: {"MBASG1.BAM": ART}}), path: make_bif([ART], container),
        "Torment.ini": b"[Alias]\r\nHD0:=C:\\Games\\PST\\\r\nCD2:=D:\\;C:\\Games\\PST\\discs\\two\\\r\n"})
    assert content(mount(game / "CHITIN.KEY") / "_files/MBASG1.BAM") == ART


def test_a_key_cannot_lead_out_of_its_game(mount, tmp_path):
    write_files(tmp_path, {"game/chitin.key": make_key({"..\\art.bif": {"A.BAM": ART}}), "art.bif": make_bif([ART])})
    assert "is missing" in run("check", tmp_path / "game", status=1).stderr


def test_loose_files_hide_each_other_in_the_games_order(mount, tmp_path):
    places = ["game/Override", "game/lang/de_DE/override", "game/portraits", "home/Documents/The Game/override", "mod"]
    write_game(tmp_path / "game", {f"{n}.IDS": b"0 archive" for n in range(len(places) + 1)})
    write_files(tmp_path, {f"{place}/{n}.ids": f"0 {place}".encode()
                           for rank, place in enumerate(places, 1) for n in range(rank, len(places) + 1)})
    write_files(tmp_path, {
        "game/engine.lua": b'engine_name = "The Game"\n', "game/lang/en_US/override/0.ids": b"0 english",
        "home/Documents/The Game/Baldur.lua": b"SetPrivateProfileString('Language','Text','de_DE')\n"})
    tree = mount(tmp_path / "game", tmp_path / "mod", environment={"HOME": str(tmp_path / "home")})
    assert [content(path)[2:].decode() for path in sorted((tree / "_files").iterdir())] == ["archive", *places]


def test_a_missing_archive_is_told_once_and_shows_when_it_comes(mount, tmp_path):
    absent = {"MBASG1.BAM": ART, "MBASG1E.BAM": ART}
    game = write_files(tmp_path / "game", {
        "chitin.key": make_key({"data\\cd.bif": absent, "data\\here.bif": {"MDOGG1.BAM": ART}}),
        "data/here.bif": make_bif([ART])})
    tree = mount(game)
    assert names(tree / "_files") == ["MBASG1.BAM", "MBASG1E.BAM", "MDOGG1.BAM"]
    assert folders(tree / "mbas") == [] and frames(tree / "mdog/default/walk/s")
    assert tree.log().count("cd.bif") == 1
    write_files(game, {"CD3/data/cd.bif": make_bif([ART, ART])})
    wait_until(lambda: folders(tree / "mbas") == ["default"])


@pytest.mark.parametrize("container", ["BIFF", "BIFC", "CBF"])
def test_damage_hides_nothing_else(container, mount, tmp_path):
    noise = os.urandom(100000)
    game = write_game(tmp_path / "game", {"MBASG1.BAM": ART, "MBASG2.BAM": ART[:300], "NOISE.WAV": noise,
                                          "MDOGG1.BAM": ART}, container)
    archive, = (game / "data").iterdir()
    archive.write_bytes(archive.read_bytes()[:-10000])
    tree = mount(game)
    assert "attack-1" not in folders(tree / "mbas/default") and frames(tree / "mbas/default/walk/s")
    assert folders(tree / "mdog") == []
    result = run("check", game, status=1)
    for told in (tree.log(), result.stdout + result.stderr):
        assert "MBASG2.BAM: offset 24: the frame table" in told and f"MDOGG1.BAM: {archive}" in told
        assert "MBASG1.BAM" not in told


def test_many_archives_need_few_descriptors(mount, tmp_path):
    archives = {f"{n}.bif": {f"A{n}.BAM": ART} for n in range(100)}
    game = write_files(tmp_path / "game", {"chitin.key": make_key(archives),
                                           **{path: make_bif([ART], "CBF") for path in archives}})
    tree = mount(game)
    assert [content(path) for path in (tree / "_files").iterdir()] == [ART] * 100
    assert len(os.listdir(f"/proc/{tree.daemon.pid}/fd")) < 40


def test_a_lone_archive_is_refused_with_the_reason(tmp_path):
    game = write_game(tmp_path / "game", {"A.BAM": ART})
    assert "chitin.key" in run("check", game / "data/art.bif", status=1).stderr
