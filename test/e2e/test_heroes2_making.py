"""New Heroes II creatures, clones, sounds, Ironfist's own sources, and whether the result will play."""
import io
import math
import shutil
import struct
import wave
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageDraw

from driver import content, names, run, snapshot
from heroes2_files import archive_of, pack_agg, set_keys, step_time, unpack_agg, unpack_icn

LISTS = {"start-move": 0, "main-move": 2, "full-move": 5, "standing": 7, "fidget-1": 8, "fidget-2": 9, "dying": 13,
         "wince": 14, "melee-up": 16, "melee-forward": 20, "melee-down": 24, "ranged-up": 28, "ranged-forward": 30}
SOUNDS = "MOVE ATTK WNCE KILL".split()


def listed(frm, name):
    number = LISTS[name]
    return list(frm[277 + 16 * number :][: frm[243 + number]])


def advances(frm):
    return list(struct.unpack_from("16b", frm, 37)[: len(listed(frm, "main-move"))])


def body(frame, shift=0):
    return {(x - shift, y) for (x, y), index in frame.items() if index >= 10}


def block(height):
    return {(x, y) for x in range(-10, 10) for y in range(-height, 0)}


def draw(folder, **animations):
    """draw(folder, walk=[20, 21]) gives walk/forward two blocks of those heights."""
    for place, heights in animations.items():
        action, _, orientation = place.replace("_", "-").partition("--")
        target = folder / "default" / action / (orientation or "forward")
        shutil.rmtree(target, ignore_errors=True)
        target.mkdir(parents=True)
        for step, height in enumerate(heights):
            picture = Image.new("RGBA", (40, 240))
            ImageDraw.Draw(picture).rectangle((10, 120 - height, 29, 119), "#806040")
            picture.save(target / f"take{step}.png")
    return folder


def describe(folder, **keys):
    (folder / "creature.ini").write_text("[creature]\n" + "".join(f"{key}={value}\n" for key, value in keys.items()))
    return folder


def dots(count):
    headers = b"".join(struct.pack("<hhHHBI", 0, 0, 2, 1, 0, 13 * count + 4 * n) for n in range(count))
    return struct.pack("<HI", count, 17 * count) + headers + b"".join(bytes([2, 10 + n, 10, 128]) for n in range(count))


def stored(game):
    return unpack_agg(archive_of(game))


def rewrite(game, **entries):
    """A dot in a name is written as two underscores, and None takes an entry out."""
    merged = stored(game) | {name.replace("__", "."): data for name, data in entries.items()}
    pack_agg(archive_of(game), {name: data for name, data in merged.items() if data is not None})


def table(game):
    return game / "DATA/creatures.xml"


def edit_table(game, old, new):
    text = table(game).read_text()
    assert old in text
    table(game).write_text(text.replace(old, new, 1))


def element(game, number):
    return ElementTree.parse(table(game)).find(f"creature[@id='{number}']")


def traits(creature):
    return [child.get("name") for child in creature.iter("creature-attribute")]


@pytest.fixture
def whole(game):
    """The demo with all that a real game has: portraits, icons and sounds."""
    sounds = {f"{short}{kind}__82M": (short + kind).encode() for short in ("BRUT", "DRAK", "RANG") for kind in SOUNDS}
    rewrite(game, MONS32__ICN=dots(3), MINIMON__ICN=dots(27), RANGSHOT__82M=b"twang", **sounds,
            **{f"MONH000{n}__ICN": dots(n + 1) for n in range(3)})
    return game


def assert_settled(folder, game):
    before = snapshot(game)
    assert run("import", folder, game).stdout == "" and snapshot(game) == before
    run("check", "--strict", game)


# New creatures


def test_a_new_creature_has_all_that_the_game_needs(whole, tmp_path):
    before, old_table = snapshot(whole), table(whole).read_text()
    art = describe(draw(tmp_path / "art/Salt & Wolf", standing=[110], walk=[20, 21, 22, 23], melee_attack=[30, 31]),
                   id="brutish")
    said = run("import", art, whole).stderr
    assert "filled in dying from standing" in said and "warning" not in said
    entries, new = stored(whole), element(whole, 3)
    frm, frames = entries["BRUTISH.BIN"], unpack_icn(entries["BRUTISH.ICN"])
    assert not frames[0] and all(frame[-11, -1] == 5 for frame in map(frames.__getitem__, listed(frm, "melee-up")))
    assert advances(frm) == [6, 17, 28, 39] and listed(frm, "main-move") == listed(frm, "full-move")
    assert [body(frames[n], x) for n, x in zip(listed(frm, "main-move"), advances(frm))] == [
        block(height) for height in (20, 21, 22, 23)]
    copies = [listed(frm, name)[0] for name in ("standing", "wince", "dying")]
    assert len(set(copies)) == 3 and all(body(frames[n]) == block(110) for n in copies)
    assert listed(frm, "fidget-1") == listed(frm, "standing") and frm[117] == 1
    assert table(whole).read_text().startswith(old_table.removesuffix("</creatures>\n"))
    assert (new.get("name-plural"), new.get("short-name"), traits(new)) == ("salt & wolves", "bru2", [])
    assert all(set(entries[f"BRU2{kind}.82M"]) == {128} for kind in SOUNDS)
    assert {y for _, y in unpack_icn(entries["MONH0003.ICN"])[0]} == set(range(2, 90))
    assert {y for _, y in unpack_icn(entries["MONS32.ICN"])[3]} == set(range(32))
    assert [bool(frame) for frame in unpack_icn(entries["MINIMON.ICN"])[27:]] == [True] + [False] * 6 + [True] * 2
    assert_settled(art, whole)
    run("undo", whole)
    assert snapshot(whole) == before


def test_a_shooter_with_a_missile_of_its_own(whole, tmp_path):
    art = draw(tmp_path / "slinger", standing=[20], ranged_attack=[21, 40], fidget_2=[25], missile__down_30=[2],
               missile=[3], missile__up_60=[4])
    run("import", describe(art, id="slinger"), whole)
    entries, new = stored(whole), element(whole, 3)
    frm = entries["SLINGER.BIN"]
    assert traits(new) == ["shoots"] and int(new.get("shots")) > 0 and new.get("projectile") == "slinge_msl.icn"
    assert [body(frame) for frame in unpack_icn(entries["SLINGE_MSL.ICN"])] == [block(4), block(3), block(2)]
    assert struct.unpack_from("<b3f", frm, 186) == (3, 60, 0, -30) and struct.unpack_from("<2h", frm, 178) == (9, -20)
    assert frm[117] == 2 and listed(frm, "fidget-1") and len(listed(frm, "main-move")) == 8
    assert_settled(art, whole)


def test_a_frm_ini_with_no_lists_leaves_it_playable(whole, tmp_path):
    art = describe(draw(tmp_path / "slug", standing=[20], walk=[21, 22]), id="slug")
    (art / "frm.ini").write_text("step-time=900\n")
    run("import", art, whole)
    assert step_time(whole, "SLUG.BIN") == 900 and advances(stored(whole)["SLUG.BIN"]) == [11, 33]
    assert_settled(art, whole)


def test_a_flyer_is_moved_by_the_game(whole, tmp_path):
    run("import", describe(draw(tmp_path / "moth", walk=[20, 21]), id="moth", scheme="flyer"), whole)
    frm, frames = stored(whole)["MOTH.BIN"], unpack_icn(stored(whole)["MOTH.ICN"])
    assert [body(frames[n]) for n in listed(frm, "main-move")] == [block(20), block(21)]
    assert traits(element(whole, 3)) == ["flies"] and struct.unpack_from("<i", frm, 170)[0] > 0
    assert_settled(tmp_path / "moth", whole)


def test_numbers_pass_over_the_random_creatures_and_sheets_are_padded(whole, tmp_path):
    edit_table(whole, "</creatures>", '<creature id="65" icn="" frm=""/></creatures>')
    run("clone", "brute", "ogre3", whole)
    icons = unpack_icn(stored(whole)["MONS32.ICN"])
    assert element(whole, 72).get("icn") == "ogre3.icn" and icons[3:] == [{}] * 69 + icons[:1]
    edit_table(whole, 'id="65"', 'id="254"')
    assert "none past 254" in run("clone", "brute", "ogre4", whole, status=1).stderr


def test_what_cannot_be_made_is_said(game, tmp_path):
    assert "no source has MONS32.ICN" in run("clone", "brute", "first", game).stderr
    assert "MONS32.ICN" not in stored(game)
    table(game).unlink()
    assert "no game will use it" in run("clone", "first", "second", game).stderr
    assert "replaces its goblin" in run("clone", "first", "goblin", game).stderr and "GOBLNFRM.BIN" in stored(game)


@pytest.mark.parametrize("keys, animations, fault", [
    ({"id": "elevenchars"}, {"standing": [9]}, "1 to 10 letters"),
    ({"id": "mons32"}, {"standing": [9]}, "has MONS32.ICN already"),
    ({"id": "brutefrm"}, {"standing": [9]}, "BRUTEFRM.BIN, which is taken"),
    ({"id": "new", "scheme": "monster"}, {"standing": [9]}, "walker or flyer"),
    ({"id": "new"}, {"walk": range(9, 26)}, "a stride has at most 16"),
    ({"id": "new"}, {"standing": [9], "dying__up": [9]}, "no orientation up"),
    ({"id": "ranger"}, {"missile__up_11": [3]}, "its missile has other angles"),
])
def test_a_fault_changes_nothing(whole, tmp_path, keys, animations, fault):
    before = snapshot(whole)
    assert fault in run("import", describe(draw(tmp_path / "art", **animations), **keys), whole, status=1).stderr
    assert snapshot(whole) == before


def test_a_clone_owns_all_that_it_uses(whole):
    edit_table(whole, 'shots="12"', 'shots="7" note="a&amp;b"')
    old = stored(whole)
    run("clone", "--name", "grey ranger", "ranger", "grey", whole)
    copies = {"GREY.ICN": "RANGER.ICN", "GREY.BIN": "RANGRFRM.BIN", "GREY_MSL.ICN": "RANG_MSL.ICN",
              "MONH0003.ICN": "MONH0002.ICN"} | {f"GREY{kind}.82M": f"RANG{kind}.82M" for kind in SOUNDS + ["SHOT"]}
    entries, new = stored(whole), element(whole, 3)
    assert {name: entries[name] for name in entries.keys() - old.keys()} == {a: old[b] for a, b in copies.items()}
    figures = unpack_icn(entries["MINIMON.ICN"])
    assert figures[27:] == figures[18:27]
    assert [new.get(key) for key in ("shots", "note", "projectile")] == ["7", "a&b", "grey_msl.icn"]
    run("check", "--strict", whole)


def test_like_gives_what_is_not_drawn(whole, tmp_path):
    art = describe(draw(tmp_path / "tall", standing=[70], walk=[60, 61, 62]), id="tall", like="brute")
    run("import", art, whole)
    entries = stored(whole)
    frm, frames, model = entries["TALL.BIN"], unpack_icn(entries["TALL.ICN"]), unpack_icn(entries["BRUTE.ICN"])
    assert body(frames[listed(frm, "standing")[0]]) == block(70) and len(listed(frm, "full-move")) == 3
    for name in ("dying", "fidget-1", "melee-up"):
        assert [frames[n] for n in listed(frm, name)] == [model[n] for n in listed(entries["BRUTEFRM.BIN"], name)]
    assert_settled(art, whole)


def test_an_exported_creature_with_another_id_is_a_new_one(whole, mount, tmp_path):
    run("export", "--only", "hooded-ranger/*", whole, tmp_path / "out")
    art = (tmp_path / "out/hooded-ranger").rename(tmp_path / "out/twin")
    shutil.rmtree(art / "_sprites", ignore_errors=True)
    run("import", describe(art, id="twin"), whole)
    assert_settled(art, whole)
    served = mount(whole)
    for gif in ("walk/forward.gif", "ranged-attack/up.gif", "missile/forward.gif"):
        assert content(served / "twin/default" / gif) == content(served / "hooded-ranger/default" / gif)


def test_a_whole_export_rebuilds_its_archive(whole, tmp_path):
    run("export", whole, tmp_path / "out")
    rebuilt = tmp_path / "new/DATA"
    rebuilt.mkdir(parents=True)
    shutil.copy(table(whole), rebuilt)
    (rebuilt / "KB.PAL").write_bytes(stored(whole)["KB.PAL"])
    run("import", tmp_path / "out", rebuilt / "HEROES2.AGG")
    assert stored(rebuilt.parent) == {name: data for name, data in stored(whole).items() if name[-3:] == "BIN"} | {
        name: data for name, data in stored(rebuilt.parent).items() if name[-3:] == "ICN"}
    assert unpack_icn(stored(rebuilt.parent)["RANGER.ICN"]) == unpack_icn(stored(whole)["RANGER.ICN"])


def test_a_mod_of_timings_alone_is_rebuilt(game, tmp_path):
    entries = {"PALADFRM.BIN": stored(game)["BRUTEFRM.BIN"], "OTHER.BIN": stored(game)["DRAKEFRM.BIN"]}
    run("export", pack_agg(tmp_path / "mod.agg", entries), tmp_path / "out")
    run("import", tmp_path / "out", tmp_path / "again.agg")
    assert unpack_agg(tmp_path / "again.agg") == entries
    assert "needs pictures" in run("import", tmp_path / "out/other", game, status=1).stderr


# Creatures that exist


def test_a_changed_stride_replaces_the_moves_and_nothing_else(whole, mount, tmp_path):
    served = mount(whole)
    standing = listed(stored(whole)["BRUTEFRM.BIN"], "standing")[0]
    set_keys(served / "tusk-brute/frm.ini", main_move_animation_length=2, main_move_animation=f"{standing},12",
             start_move_animation_length=1, start_move_animation=13)
    served.close()
    old, sizes = unpack_icn(stored(whole)["BRUTE.ICN"]), set()
    for heights in ([20, 21], [22, 23], [24, 25]):
        run("import", draw(tmp_path / "art/brute", walk=heights).parent, whole)
        frm, frames = stored(whole)["BRUTEFRM.BIN"], unpack_icn(stored(whole)["BRUTE.ICN"])
        assert [body(frames[n], x) for n, x in zip(listed(frm, "full-move"), (11, 33))] == list(map(block, heights))
        assert frames[standing] == old[standing] and advances(frm) == [11, 33] and not listed(frm, "start-move")
        sizes.add(len(frames))
    assert max(sizes) <= len(old) + 4
    assert_settled(tmp_path / "art", whole)


def test_a_creature_with_the_same_frm_keeps_its_own_art(whole, tmp_path):
    edit_table(whole, "RANGRFRM.BIN", "BRUTEFRM.BIN")
    old, old_frames = listed(stored(whole)["BRUTEFRM.BIN"], "main-move"), unpack_icn(stored(whole)["RANGER.ICN"])
    said = run("import", draw(tmp_path / "art/brute", walk=[20, 21]).parent, whole).stderr
    frames = unpack_icn(stored(whole)["RANGER.ICN"])
    assert [frames[n] for n in listed(stored(whole)["BRUTEFRM.BIN"], "main-move")] == [old_frames[n] for n in old[::4]]
    assert "this also changes hooded-ranger" in said


def test_a_ranged_attack_makes_a_shooter(whole, tmp_path):
    others = table(whole).read_text().partition("</creature>")[2]
    art = draw(tmp_path / "art/brute", ranged_attack=[20, 21], missile=[2]).parent
    run("import", art, whole)
    frm, brute = stored(whole)["BRUTEFRM.BIN"], element(whole, 0)
    assert traits(brute) == ["shoots"] and brute.get("projectile") == "brute_msl.icn"
    assert table(whole).read_text().endswith(others) and struct.unpack_from("<i", frm, 166)[0] > 0
    assert len(set(listed(frm, "ranged-up") + listed(frm, "ranged-forward"))) == 4
    assert_settled(art, whole)


def test_ironfists_black_knight_is_not_in_the_retail_game(game, mount, tmp_path):
    entries = {"PALADIN.ICN": stored(game)["BRUTE.ICN"], "PALADFRM.BIN": stored(game)["BRUTEFRM.BIN"]}
    assert "black-knight" not in names(mount(pack_agg(tmp_path / "a/HEROES2.AGG", entries)).point)
    assert "black-knight" in names(mount(pack_agg(tmp_path / "b/x.agg", entries | {"BLKKNGHT.ICN": dots(99)})).point)


# Sounds


def wav(encoding, bits, rate, channels):
    """A fifth of a second of 441 Hz at half strength, behind a chunk of odd length."""
    def sample(value):
        if encoding == 3:
            return struct.pack("<f" if bits == 32 else "<d", value)
        return (round(value * 2 ** (bits - 1)) + 128 * (bits == 8)).to_bytes(bits // 8, "little", signed=bits > 8)

    data = b"".join(sample(math.sin(2 * math.pi * 441 * n / rate) / 2) * channels for n in range(rate // 5))
    form = struct.pack("<HHIIHH", encoding, channels, rate, rate * channels * bits // 8, channels * bits // 8, bits)
    chunks = b"WAVEfmt \x10\0\0\0" + form + b"note\1\0\0\0x\0data" + struct.pack("<I", len(data)) + data
    return b"RIFF" + struct.pack("<I", len(chunks)) + chunks


def test_sounds_are_wav_files(whole, mount):
    edit_table(whole, 'short-name="DRAK"', 'short-name="rang"')
    served = mount(whole)
    ranger = served / "hooded-ranger"
    assert "sounds" not in names(ranger)
    assert names(ranger / "sounds") == ["attack.wav", "die.wav", "move.wav", "shoot.wav", "wince.wav"]
    assert names(ranger / "_sprites") == ["MONH0002.ICN", "RANGER.ICN", "RANG_MSL.ICN"]
    with wave.open(io.BytesIO(content(ranger / "sounds/shoot.wav"))) as sound:
        assert sound.getparams()[:3] == (1, 1, 22050) and sound.readframes(9) == b"twang"
    for form in (1, 8, 11025, 1), (1, 16, 44100, 2), (1, 24, 96000, 1), (3, 32, 48000, 2), (3, 64, 22050, 1):
        (ranger / "sounds/die.wav").write_bytes(wav(*form))
        samples = stored(whole)["RANGKILL.82M"]
        errors = [abs(value - 128 - 64 * math.sin(2 * math.pi * n / 50)) for n, value in enumerate(samples)]
        assert len(samples) == 4410 and max(errors[1:-1]) < 2, form
    assert "RANGKILL.82M is shared, so this also changes ember-drake" in served.log()
    (served / "tusk-brute/sounds/shoot.wav").write_bytes(wav(1, 16, 8000, 1))
    assert len(stored(whole)["BRUTSHOT.82M"]) == 4410


@pytest.mark.parametrize("data, fault", [
    (b"OggS" + bytes(99), "no WAV file"), (wav(1, 16, 8000, 1)[:-9], "cut short"), (wav(2, 8, 8000, 1), "encoding 2"),
    (wav(1, 8, 100, 1), "100 Hz"), (wav(1, 8, 8000, 0), "no channels"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_bad_sound_is_refused(whole, tmp_path, data, fault):
    (tmp_path / "art/brute/sounds").mkdir(parents=True)
    (tmp_path / "art/brute/sounds/move.wav").write_bytes(data)
    assert fault in run("import", tmp_path / "art", whole, status=1).stderr


def test_an_import_adds_a_missing_sound(whole, tmp_path):
    rewrite(whole, BRUTKILL__82M=None)
    (tmp_path / "art/brute/sounds").mkdir(parents=True)
    (tmp_path / "art/brute/sounds/die.wav").write_bytes(wav(1, 16, 8000, 1))
    run("import", tmp_path / "art", whole)
    assert len(stored(whole)["BRUTKILL.82M"]) == 4410
    assert_settled(tmp_path / "art", whole)


# Ironfist's own sources


def indexed(path, rows):
    picture = Image.frombytes("P", (len(rows[0]), len(rows)), bytes(sum(rows, [])))
    picture.putpalette([value for index in range(256) for value in (index, 0, 9)])
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path)


def test_ironfists_sources_build_an_archive(tmp_path):
    source, archive = tmp_path / "agg", tmp_path / "ironfist.agg"
    indexed(source / "imp.icn.cadres/0000.bmp", [[0, 0]])
    indexed(source / "imp.icn.cadres/0001.bmp", [[0, 215], [4, 5]])
    indexed(source / "SCREEN.BMP", [[1, 2, 3]])
    (source / "imp.icn.cadres/setup.ini").write_text("[Position]\r\nX=-3\r\nY=-2\r\n[Bits]\r\n0001.BMP=6\r\n")
    (source / "imp_FRM.bin.ini").write_text("[FRM]\nstep-time=258\n")
    (source / "imp_move.82M").write_bytes(b"raw")
    run("import", source, archive)
    entries = unpack_agg(archive)
    assert unpack_icn(entries["IMP.ICN"]) == [{}, {(-2, -2): 215, (-3, -1): 4, (-2, -1): 5}]
    assert entries["IMP.ICN"][27] == 6 and entries["IMP_FRM.BIN"] == bytes(162) + b"\2\1" + bytes(657)
    assert (entries["SCREEN.BMP"], entries["IMP_MOVE.82M"]) == (b"\x21\0\3\0\1\0\1\2\3", b"raw")
    assert run("import", source, archive).stdout == ""
    Image.new("RGB", (2, 2)).save(source / "imp.icn.cadres/0002.bmp")
    (source / "imp_FRM.bin.ini").write_text("[FRM]\nstep-tim=1\n")
    said = run("import", source, archive, status=1).stderr
    assert "0002.bmp: it has no indices" in said and "imp_FRM.bin.ini:2: step-tim is an unknown key" in said


def test_a_spec_orders_and_places_its_pictures(game, tmp_path):
    folder = tmp_path / "art/imp.icn"
    folder.mkdir(parents=True)
    Image.new("RGBA", (1, 1), "#806040").save(folder / "a.png")
    spec = '<icn><sprite index="2" name="a.png" ox="-4" oy="5"/>\n<sprite index="1" name="A.PNG"/></icn>'
    (folder / "spec.xml").write_text(spec)
    run("import", folder.parent, game)
    assert [body(frame) for frame in unpack_icn(stored(game)["IMP.ICN"])] == [{(0, 0)}, {(-4, 5)}]
    for old, new, fault in ('"2"', '"3"', "without a gap"), ("A.PNG", "../a.png", "spec.xml:2: there is no picture"):
        (folder / "spec.xml").write_text(spec.replace(old, new))
        assert fault in run("import", folder.parent, game, status=1).stderr


# Will it play?


def with_bytes(game, offset, data):
    frm = stored(game)["BRUTEFRM.BIN"]
    rewrite(game, BRUTEFRM__BIN=frm[:offset] + data + frm[offset + len(data) :])


TROUBLES = {
    "tusk-brute: it has no melee-attack/up, so fheroes2": lambda game: with_bytes(game, 243 + 16, b"\0"),
    "tusk-brute: one hex of its walk joins 17 frames": lambda game: with_bytes(game, 243, b"\x09"),
    "tusk-brute: its step-time is not above 0": lambda game: with_bytes(game, 162, bytes(4)),
    "and dying would play a later one": lambda game: with_bytes(game, 277 + 16 * 13, b"\x7f"),
    "hooded-ranger: its missile RANG_MSL.ICN has 2 frames": lambda game: rewrite(game, RANG_MSL__ICN=dots(2)),
    "hooded-ranger: its missile, RANG_MSL.ICN, is missing": lambda game: rewrite(game, RANG_MSL__ICN=None),
    "ember-drake: its portrait, MONH0001.ICN, is missing": lambda game: rewrite(game, MONH0001__ICN=None),
    "hooded-ranger: MINIMON.ICN ends before its map figure": lambda game: rewrite(game, MINIMON__ICN=dots(26)),
    "hooded-ranger: its sound, RANGSHOT.82M, is missing": lambda game: rewrite(game, RANGSHOT__82M=None),
    "save it as tusk-brute/sounds/die.wav": lambda game: rewrite(game, BRUTKILL__82M=wav(1, 8, 8000, 1)),
    'ember-drake has the unknown attribute "Flies"': lambda game: edit_table(game, '"flies"', '"Flies"'),
    "line 2: Ironfist takes a comment": lambda game: edit_table(game, "<creature ", "<!-- mine --><creature "),
    "line 1: Ironfist takes an <?xml?>": lambda game: edit_table(game, "<c", '<?xml version="1.0"?><c'),
    "tusk-brute lacks projectile": lambda game: edit_table(game, ' projectile=""', ""),
}


@pytest.mark.parametrize("warning", TROUBLES)
def test_check_says_what_the_game_will_do(whole, warning):
    TROUBLES[warning](whole)
    said = run("check", "--strict", whole, status=1).stderr
    assert warning in said and said.count("warning: ") == 1


def test_a_mod_may_lean_on_the_game(whole):
    rewrite(whole, RANGSHOT__82M=None, MONH0001__ICN=None)
    run("check", "--strict", archive_of(whole).rename(whole / "DATA/ironfist.agg"))


def test_a_save_logs_the_warning_that_it_causes(whole, mount):
    served = mount(whole)
    for value in (0, -1):
        set_keys(served / "tusk-brute/frm.ini", step_time=value)
        served.sync()
    assert served.log().count("tusk-brute: its step-time is not above 0") == 1


def test_ironfists_own_files_get_no_warning(corpus, tmp_path):
    files = corpus / "heroes2/corpus"
    shutil.copy(files / "xml/creatures.xml", tmp_path)
    shutil.copy(files / "palette/KB.PAL", tmp_path)
    archives = sorted(files.rglob("*.agg"))
    assert archives
    for archive in archives:
        run("check", "--strict", shutil.copyfile(archive, tmp_path / "ironfist.agg"))
