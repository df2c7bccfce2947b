"""What a Heroes II mount shows."""
import configparser
import os
import shutil

import pytest
from PIL import Image, ImageSequence

from driver import content, frames, names, pixels, repaint, run, sh
from heroes2_files import BRUTE_FRAME, archive_of, brute_frames, pack_agg, set_keys, unpack_agg, unpack_icn


def ini(path, section):
    parser = configparser.ConfigParser(interpolation=None)
    parser.read_string(path.read_text())
    return parser[section]


def delays(path):
    with Image.open(path) as gif:
        return [frame.info["duration"] for frame in ImageSequence.Iterator(gif)]


def test_a_creature_folder(game, mount):
    served = mount(game)
    assert names(served / "tusk-brute") == [
        ".directory",
        "_sprites",
        "animation.aseprite",
        "creature.ini",
        "default",
        "folder.png",
        "frm.ini",
    ]
    assert names(served / "tusk-brute/default") == [
        "dying",
        "fidget-1",
        "full-move",
        "main-move",
        "melee-attack",
        "melee-attack-return",
        "standing",
        "walk",
        "wince",
        "wince-return",
    ]
    assert names(served / "tusk-brute/default/melee-attack") == [
        "animation.aseprite",
        "down",
        "down.gif",
        "forward",
        "forward.gif",
        "up",
        "up.gif",
    ]
    assert dict(ini(served / "hooded-ranger/creature.ini", "creature")) == {
        "id": "ranger",
        "game": "heroes2",
        "scheme": "walker",
        "files": "RANGER.ICN,RANGRFRM.BIN,RANG_MSL.ICN",
        "shared-with": "",
    }
    assert os.readlink(served / "BRUTE") == os.readlink(served / "brute") == "tusk-brute"
    assert names(served / "tusk-brute/_sprites/BRUTE.ICN") == names(served / "_sprites/BRUTE.ICN")
    with Image.open(served / "tusk-brute/folder.png") as portrait:
        assert portrait.width == portrait.height and portrait.getchannel("A").getbbox()[1] < 4


def test_every_size_is_exact_and_every_picture_decodes(game, mount):
    served = mount(game)
    paths = [path for path in served.point.rglob("*") if path.is_file()]
    for path in paths:
        content(path)
        if path.suffix in (".png", ".gif"):
            with Image.open(path) as picture:
                assert all(frame.load() for frame in ImageSequence.Iterator(picture))
    assert len(paths) > 500 and served.log() == ""


def test_frames_are_the_stored_ones_around_the_ground_point(game, mount):
    served, stored = mount(game), brute_frames(game)
    assert [pixels(path) for path in frames(served / "_sprites/BRUTE.ICN")] == stored
    folder = served / "tusk-brute/default/melee-attack/up"
    facts = ini(folder / "sequence.ini", "sequence")
    assert (facts["file"], facts["frame-ms"], facts["mirrored"]) == ("BRUTE.ICN", "120", "0")
    shown = [stored[int(number)] for number in facts["frames"].split(",")]
    assert [pixels(path) for path in frames(folder)] == shown
    reach = [2 * max(max(-place[axis], place[axis] + 1) for frame in shown for place in frame) for axis in (0, 1)]
    assert {Image.open(path).size for path in frames(folder)} == {tuple(reach)}


def test_shadows_and_outlines_have_colours_of_their_own(game, mount):
    with Image.open(mount(game) / BRUTE_FRAME) as picture:
        colours = list(zip(*[iter(picture.getpalette())] * 3))
        alphas = picture.info["transparency"]
    assert alphas[0] == alphas[5] == 0 and all(
        128 <= alphas[index] < 255 and max(colours[index]) < 20 for index in (1, 2, 3, 4, 6, 7)
    )
    assert all(colours.count(colours[index]) == 1 and any(colours[index]) for index in range(8))


def test_gifs_keep_the_games_time(game, mount):
    served = mount(game)
    actions = served / "tusk-brute/default"
    assert (
        delays(actions / "main-move/forward.gif") == [80] * 8 and delays(actions / "fidget-1/forward.gif") == [150] * 8
    )
    assert delays(actions / "melee-attack/up.gif") == [120] * 7, "an attack includes its return"
    set_keys(served / "tusk-brute/frm.ini", step_time=500)
    assert sum(delays(actions / "walk/forward.gif")) == 1500


def test_walk_is_three_hexes_on_the_spot_and_read_only(game, mount):
    served = mount(game)
    stride = [pixels(path) for path in frames(served / "tusk-brute/default/main-move/forward")]
    still = [{(x - 44 * step // 8, y): index for (x, y), index in frame.items()} for step, frame in enumerate(stride)]
    walk = frames(served / "tusk-brute/default/walk/forward")
    assert [pixels(path) for path in walk] == still * 3 and len(
        frames(served / "ember-drake/default/walk/forward")
    ) == 8
    with pytest.raises(PermissionError):
        walk[0].write_bytes(walk[1].read_bytes())


def test_missiles_have_an_orientation_for_each_angle(game, mount):
    served = mount(game)
    missile = served / "hooded-ranger/default/missile"
    set_keys(served / "hooded-ranger/frm.ini", projectile_dir_angle="90,45,26.565,0,-20,-45,-90")
    assert [name for name in names(missile) if "." not in name] == [
        "down-20",
        "down-45",
        "down-90",
        "forward",
        "up-27",
        "up-45",
        "up-90",
    ]
    assert pixels(missile / "up-27/000.png") == unpack_icn(unpack_agg(archive_of(game))["RANG_MSL.ICN"])[2]


def test_the_tree_follows_the_ini_and_canvases_never_shrink(game, mount):
    served = mount(game)
    dying = served / "tusk-brute/default/dying/forward"
    size = Image.open(dying / "000.png").size
    set_keys(
        served / "tusk-brute/frm.ini",
        dying_animation="1,-1",
        dying_animation_length=2,
        wince_animation_length=0,
        fidget_2_animation=3,
        fidget_2_animation_length=1,
    )
    assert [pixels(path) for path in frames(dying)] == [brute_frames(game)[1], {}]
    assert Image.open(dying / "000.png").size == size and "plays frame -1" in served.log()
    assert not (served / "tusk-brute/default/wince").exists() and "fidget-2" in names(served / "tusk-brute/default")


def test_built_in_names_shared_frms_and_missing_halves(game, mount, tmp_path):
    stored = unpack_agg(archive_of(game))
    archive = pack_agg(
        tmp_path / "far/x.agg",
        {
            "PIKEMAN2.ICN": stored["BRUTE.ICN"],
            "PIKMNFRM.BIN": stored["BRUTEFRM.BIN"],
            "WOLF.ICN": stored["DRAKE.ICN"],
            "WISP.BIN": stored["DRAKEFRM.BIN"],
            "DIALOG.BIN": bytes(269),
        },
    )
    served = mount(archive)
    assert names(served.point)[3:] == ["pikeman", "veteran-pikeman", "wisp", "wolf"]
    assert names(served / "pikeman") == ["creature.ini", "frm.ini"] and "folder.png" in names(served / "wolf")
    assert ini(served / "pikeman/creature.ini", "creature")["shared-with"] == "veteran-pikeman"
    assert "step-time=640" in (served / "pikeman/frm.ini").read_text()
    set_keys(served / "PIKEMAN2/frm.ini", step_time=7)
    assert "step-time=7\n" in (served / "pikeman/frm.ini").read_text() and "also changes pikeman" in served.log()


def test_the_palette_is_found_beside_a_source_or_is_grey(game, mount, tmp_path):
    stored = unpack_agg(archive_of(game))
    archive = pack_agg(tmp_path / "far/ironfist.agg", {"GOBLIN.ICN": stored["BRUTE.ICN"]})

    def colour_20():
        served = mount(archive, options="ro")
        return Image.open(served / "_sprites/GOBLIN.ICN/001.png").getpalette()[60:63], served.log()

    colour, log = colour_20()
    assert colour == [20, 20, 20] and "KB.PAL" in log
    shutil.copy(archive_of(game), archive.parent)
    assert colour_20() == ([4 * value for value in stored["KB.PAL"][60:63]], "")
    (archive.parent / "kb.pal").write_bytes(bytes([1, 2, 3]) * 256)
    assert colour_20() == ([4, 8, 12], "")


def test_creatures_xml_can_be_edited(game, mount):
    served = mount(game)
    assert sh("sed -i 's/tusk brute/Old Tusk/' creatures.xml", served / "_files").returncode == 0
    assert "Old Tusk" in (game / "DATA/creatures.xml").read_text()
    assert "old-tusk" in names(served.point) and not (served / "tusk-brute").exists()
    assert sh("sed -i 's|</creatures>||' CREATURES.XML", served / "_files").returncode != 0
    assert "CREATURES.XML:17: no element found" in (served / "_files/CREATURES.XML.error.txt").read_text()


def test_an_id_follows_its_creature_to_a_new_name(game, mount):
    served = mount(game)
    table = served / "_files/creatures.xml"
    assert os.readlink(served / "brute") == "tusk-brute"
    table.write_text(table.read_text().replace("tusk brute", "tusk beast"))
    assert os.readlink(served / "brute") == "tusk-beast" and (served / "brute/frm.ini").exists()


def test_monochrome_frames_are_visible_and_editable(mount, tmp_path):
    source = tmp_path / "MONO.ICN"
    source.write_bytes(bytes.fromhex("0100 14000000 0000 0000 0600 0200 20 0d000000 02 81 03 00 84 01 80"))
    path = mount(source) / "_sprites/MONO.ICN/000.png"
    assert sorted(pixels(path)) == [(0, 0), (1, 0), (3, 0), (4, 0), (4, 1), (5, 0)]
    assert Image.open(path).convert("RGBA").getchannel("A").getextrema() == (0, 255)
    repaint(path, {(2, 0): (200, 0, 0, 255)}, "RGBA")
    assert source.read_bytes() == bytes.fromhex("0100 13000000 0000 0000 0600 0200 20 0d000000 06 00 84 01 00 80")


def test_damage_hides_nothing_else(game, mount, tmp_path):
    stored = unpack_agg(archive_of(game))
    pack_agg(archive_of(game), stored | {"BRUTE.ICN": stored["BRUTE.ICN"][:500], "DRAKEFRM.BIN": b"short"})
    (game / "DATA/HEROES2X.AGG").write_bytes(b"\xff\x00 this is cut short")
    served = mount(game)
    assert frames(served / "hooded-ranger/default/dying/forward") and content(served / "_files/BRUTE.ICN")
    assert "default" not in names(served / "tusk-brute") and "frm.ini" not in names(served / "ember-drake")
    assert "cut short after 500" in (served / "_sprites/BRUTE.ICN/error.txt").read_text()
    for report in (
        served.log(),
        run("check", game, status=1).stderr,
        run("export", game, tmp_path / "out", status=1).stderr,
    ):
        assert all(
            name in report for name in ("BRUTE.ICN: offset 2", "DRAKEFRM.BIN: offset 5", "HEROES2X.AGG: offset 0")
        )
    assert frames(tmp_path / "out/hooded-ranger/default/dying/forward")
    (served / "_files/BRUTE.ICN").write_bytes(stored["BRUTE.ICN"])
    assert frames(served / "tusk-brute/default/dying/forward")


def test_a_few_bytes_cannot_claim_endless_pixels(tmp_path):
    count = 30000
    header = bytes.fromhex("0000 0000 0010 0010 00") + (13 * count).to_bytes(4, "little")
    (tmp_path / "BOMB.ICN").write_bytes(
        count.to_bytes(2, "little") + (13 * count + 1).to_bytes(4, "little") + header * count + b"\x80"
    )
    assert "limit of 256 MiB" in run("check", tmp_path / "BOMB.ICN", status=1).stderr


def test_hostile_names_stay_plain(game, mount, tmp_path):
    stored = unpack_agg(archive_of(game))
    icn, frm = stored["BRUTE.ICN"], stored["BRUTEFRM.BIN"]
    pack_agg(
        archive_of(game),
        [
            *stored.items(),
            ("../../X.ICN", icn),
            ("../../X.BIN", frm),
            ("A\nB;.ICN", icn),
            ("A\nB;.BIN", frm),
            ("..", b"dots"),
            ("\xb5\\.82M", b"micro"),
            ("TWICE.82M", b"first"),
            ("twice.82m", b"second"),
        ],
    )
    (game / "DATA/creatures.xml").write_text(
        "<creatures>"
        + "".join(
            f'<creature name-singular="{name}" icn="{icn}" frm="BRUTEFRM.BIN"/>'
            for name, icn in [
                ("../up", "BRUTE.ICN"),
                ("_files", "DRAKE.ICN"),
                ("a&#10;b", "RANGER.ICN"),
                ("../up", "RANGER.ICN"),
                ("", "NONE.ICN"),
            ]
        )
        + "</creatures>"
    )
    served = mount(game, options=f"edits={tmp_path}/deep/mod")
    assert {"%2E.", "..%2F..%2FX.ICN", "A%0AB;.ICN", "µ%5C.82M"} <= set(names(served / "_files"))
    assert content(served / "_files/TWICE.82M") == b"first"
    assert {"%2fup", "%2fup-ranger", "files", "a%0ab", "none", "%2f..%2fx", "a%0ab;"} <= set(names(served.point))
    assert ini(served / "a%0ab;/creature.ini", "creature")["files"] == "A%0AB%3B.ICN,A%0AB%3B.BIN"
    set_keys(served / "a%0ab;/frm.ini", step_time=5)
    set_keys(served / "%2f..%2fx/frm.ini", step_time=6)
    assert names(tmp_path / "deep") == ["mod"] and (tmp_path / "deep/mod/A%0AB;.BIN").read_bytes()[162] == 5
    assert content(served / "_files/..%2F..%2FX.BIN")[162] == 6
    run("export", game, tmp_path / "a/b/out")
    assert names(tmp_path / "a") == ["b"] and names(tmp_path / "a/b") == ["out"]


def test_real_archives_are_sound_and_their_inis_exact(corpus, mount, tmp_path):
    archives = sorted((corpus / "heroes2/corpus").rglob("*.agg"))
    assert len(archives) == 3
    for number, original in enumerate(archives):
        run("check", original)
        (tmp_path / str(number)).mkdir()
        archive = tmp_path / f"{number}/ironfist.agg"
        shutil.copyfile(original, archive)
        served = mount(archive)
        inis = list(served.point.glob("*/frm.ini"))
        for path in inis:
            path.write_bytes(content(path))
        assert inis and archive.read_bytes() == original.read_bytes() and names(archive.parent) == ["ironfist.agg"]
