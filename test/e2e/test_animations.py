"""Whole animations: Aseprite files, sheets, the next number and the lists as text, judged by the files on disk."""
import io
import json
import os
import random
import shutil
import struct

import pytest
from PIL import Image

from aseprite_files import Layer, pack, unpack, write_as_aseprite_does
from driver import content, frames, kept, names, pixels, repaint, run, sh, snapshot, wait_until
from heroes2_files import archive_of, brute_frames, pack_agg, set_keys, unpack_agg, unpack_icn
from infinity_files import FILLER, Bam, drawing, flipped, make_bam, numbered_bam, read_ini, write_files

ASEPRITE = "animation.aseprite"
BRUTE = "tusk-brute/default"
DYING, MAIN_MOVE, FULL_MOVE = 13, 2, 5


def frm_list(game, number):
    """The frames of one of the brute's lists, and their anim-info if it is a move."""
    frm = unpack_agg(archive_of(game))["BRUTEFRM.BIN"]
    length = frm[243 + number]
    return list(frm[277 + 16 * number:][:length]), list(frm[5 + 16 * number:][:length])


def playing(game, number, icn="BRUTE.ICN"):
    stored = unpack_icn(unpack_agg(archive_of(game))[icn])
    return [stored[frame] for frame in frm_list(game, number)[0]]


def blob(seed):
    chance = random.Random(seed)
    return {(x, y): chance.randrange(20, 200) for x in range(-3, 4) for y in range(-9, -2)}


def edit(served, folder, change):
    """Opens a folder's Aseprite file, and saves it after `change(tags)`."""
    path = served / folder / ASEPRITE
    opened = unpack(content(path))
    change(opened.tags)
    write_as_aseprite_does(path, pack(opened))
    served.sync()


def refusal(path, data):
    with pytest.raises(OSError):
        path.write_bytes(data)
    note = path.with_name(path.name + ".error.txt")
    wait_until(note.exists)
    return note.read_text()


def stored(path):
    return Bam(path.read_bytes())


def as_png(picture):
    packed = io.BytesIO()
    picture.save(packed, "PNG")
    return packed.getvalue()


# What is served

def test_an_aseprite_file_shows_its_folders(game, mount):
    served = mount(game)
    action = unpack(content(served / BRUTE / "melee-attack" / ASEPRITE))
    assert list(action.tags) == ["up", "forward", "down"] and set(action.milliseconds.values()) == {120}
    body = unpack(content(served / "tusk-brute" / ASEPRITE))
    for tag, cels in body.tags.items():
        assert cels == [pixels(path) for path in frames(served / BRUTE / tag)], tag
    assert body.tags["main-move/forward"][3] is body.tags["full-move/forward"][3], "a linked cel"
    assert "walk/forward" not in body.tags and not (served / BRUTE / "walk/sheet.png").exists()


def test_sheets_are_listed_and_exported_only_on_request(game, mount, tmp_path):
    for options, listed in ((None, False), ("sheets", True)):
        served = mount(game, options=options)
        assert ("sheet.png" in names(served / BRUTE / "dying")) == listed
        sheet = content(served / BRUTE / "dying/sheet.png")
        served.close()
    run("export", "--only", "brute", "--only", "*/dying/sheet.png", game, tmp_path / "out")
    written = snapshot(tmp_path / "out")
    assert written[f"{BRUTE}/dying/sheet.png"] == sheet
    assert not [path for path in written if path.endswith((ASEPRITE, "wince/sheet.png"))]


def test_a_sheet_that_would_be_too_large_is_left_out_and_is_no_damage(mount, tmp_path):
    far = [[drawing(side, x=1500)] for side in range(9)]
    served = mount(write_files(tmp_path / "mod", {"MTANG11.BAM": make_bam(far), "MTANG12.BAM": make_bam(far)}),
                   options="sheets")
    walk = served / "mtan/default/walk"
    assert ASEPRITE in names(walk) and "sheet.png" not in names(walk) and not (walk / "sheet.png").exists()
    assert "its sheet cannot be made" in served.log() and "damaged" not in served.log()


PARSE = """
const Aseprite = require("ase-parser"), file = new Aseprite(require("fs").readFileSync(process.argv[1]));
file.parse();
console.log(JSON.stringify({size: [file.width, file.height], layers: file.layers.length, tags: file.tags,
    colours: file.palette.colors, frames: file.frames.map(frame => ({ms: frame.frameDuration,
        cels: frame.cels.map(cel => [cel.xpos, cel.ypos, cel.w, [...cel.rawCelData]])}))}));
"""


def test_another_reader_agrees(game, mount):
    if not os.environ.get("ASE_PARSER"):
        assert os.environ.get("CI") != "true", "ASE_PARSER is not set, and CI may not skip this reader"
        pytest.skip("ASE_PARSER is not set")
    served = mount(game)
    result = sh('node -e "$PARSE" "$FILE"', os.environ["ASE_PARSER"], PARSE=PARSE,
                FILE=served / "tusk-brute" / ASEPRITE)
    parsed = json.loads(result.stdout)
    width, height = parsed["size"]
    assert parsed["layers"] == 1 and len(parsed["tags"]) == 13
    for tag in parsed["tags"]:
        folder = served / BRUTE / tag["name"]
        for frame, path in zip(parsed["frames"][tag["from"]:tag["to"] + 1], frames(folder), strict=True):
            (left, top, across, indices), = frame["cels"]
            assert pixels(path) == {(left - width // 2 + at % across, top - height // 2 + at // across): index
                                    for at, index in enumerate(indices) if index}
            assert frame["ms"] == int(read_ini(folder / "sequence.ini")["frame-ms"])
    assert [colour[key] for colour in parsed["colours"] for key in ("red", "green", "blue")] == Image.open(
        path).getpalette()


# What a new list of pictures does

def test_an_unedited_file_changes_nothing_but_is_told_what_is_ignored(game, mount):
    served, before = mount(game), snapshot(game)
    path = served / "tusk-brute" / ASEPRITE
    opened = unpack(content(path))
    path.write_bytes(pack(opened))
    assert "animation" not in served.log()
    opened.milliseconds["dying/forward"] = 500
    opened.tags[None] = opened.tags["standing/forward"]
    path.write_bytes(pack(opened.as_rgba()))
    served.sync()
    assert snapshot(game) == before and "lasts 120 ms there, not 500" in served.log() and "in no tag" in served.log()


def test_steps_keep_their_advance_and_a_new_one_lies_between(game, mount):
    served, old = mount(game), brute_frames(game)

    def rework(tags):
        steps = tags["forward"]
        tags["forward"] = [steps[1], blob(1), blob(2), steps[4], steps[1]]
    edit(served, f"{BRUTE}/main-move", rework)
    assert frm_list(game, MAIN_MOVE) == ([11, 48, 49, 14, 11], [5, 11, 16, 22, 5])
    assert brute_frames(game) == old + [blob(1), blob(2)], "full-move still plays the others"


def test_a_repaint_spreads_unless_the_file_still_shows_the_old_frame(game, mount):
    served, old = mount(game), brute_frames(game)
    edit(served, f"{BRUTE}/main-move", lambda tags: tags["forward"][2].update({(0, -20): 99}))
    assert brute_frames(game)[12][0, -20] == 99 and frm_list(game, MAIN_MOVE)[0] == frm_list(game, FULL_MOVE)[0]

    def unlink_and_paint(tags):
        tags["full-move/forward"][3] = {**tags["full-move/forward"][3], (0, -20): 98}
    edit(served, "tusk-brute", unlink_and_paint)
    assert brute_frames(game)[13] == old[13] and playing(game, FULL_MOVE)[3][0, -20] == 98
    assert frm_list(game, FULL_MOVE) == ([10, 11, 12, 48, 14, 15, 16, 17], [0, 5, 11, 16, 22, 27, 33, 38])


def test_frames_that_no_list_plays_are_emptied_and_used_again(game, mount):
    served, old = mount(game), brute_frames(game)
    for turn, length in enumerate((9, 3, 8, 2)):
        new = [blob(10 * turn + step) for step in range(length)]
        edit(served, f"{BRUTE}/dying", lambda tags: tags.update(forward=new))
        assert playing(game, DYING) == new
    now = brute_frames(game)
    assert now == old[:21] + new + [{}] * 4 + old[27:] + [{}] * 3


def test_saving_the_same_drawing_again_changes_nothing(game, mount):
    served = mount(game)
    path = served / BRUTE / "dying" / ASEPRITE
    opened = unpack(content(path)).as_rgba()
    opened.tags["forward"].insert(2, {(x, y): (7 * x + 50, 200 + 9 * y, 77, 255) for x, y in blob(0)})
    path.write_bytes(pack(opened))
    served.sync()
    after = snapshot(game)
    assert 5 in playing(game, DYING)[2].values(), "it got an outline like the others"
    path.write_bytes(pack(opened))
    served.sync()
    assert snapshot(game) == after


def test_a_second_save_at_once_can_take_the_first_back(game, mount):
    served, old = mount(game), playing(game, DYING)
    path = served / BRUTE / "dying" / ASEPRITE
    first, opened = content(path), unpack(content(path))
    opened.tags["forward"] = [blob(1), blob(2)]
    path.write_bytes(pack(opened))
    path.write_bytes(first)
    served.sync()
    assert playing(game, DYING) == old


@pytest.mark.parametrize("order", [[0, 2, 3, 4, 5], [5, 4, 3, 2, 1, 0]])
def test_moving_steps_keeps_a_repaint_that_was_saved_just_before(game, mount, order):
    served, old = mount(game), playing(game, DYING)
    path = served / BRUTE / "dying" / ASEPRITE
    opened = unpack(content(path))
    opened.tags["forward"] = [opened.tags["forward"][step] for step in order]
    moved = pack(opened)
    repaint(served / BRUTE / "dying/forward/004.png", {(0, -3): 77})
    path.write_bytes(moved)
    served.sync()
    assert frm_list(game, DYING)[0] == [21 + step for step in order]
    assert playing(game, DYING)[order.index(4)] != old[4]
    assert pixels(served / BRUTE / f"dying/forward/{order.index(4):03}.png")[0, -3] == 77


def share_the_brutes_frm(game):
    entries = unpack_agg(archive_of(game))
    pack_agg(archive_of(game), entries | {"OTHER.ICN": entries["RANGER.ICN"]})
    table, = game.rglob("creatures.xml")
    table.write_text(table.read_text().replace(
        "</creatures>", '<creature id="3" name-singular="other" icn="other.icn" frm="brutefrm.bin"/></creatures>'))
    return unpack_icn(entries["RANGER.ICN"])


def test_a_creature_that_shares_the_frm_gets_copies_of_its_own_frames(game, mount):
    others = share_the_brutes_frm(game)
    served, old = mount(game), playing(game, DYING)
    edit(served, f"{BRUTE}/dying", lambda tags: tags["forward"].insert(4, blob(1)))
    assert playing(game, DYING) == [*old[:4], blob(1), *old[4:]]
    assert playing(game, DYING, "OTHER.ICN") == [others[frame] for frame in (21, 22, 23, 24, 24, 25, 26)]
    assert unpack_icn(unpack_agg(archive_of(game))["OTHER.ICN"])[:len(others)] == others
    assert "also changes other" in served.log()


def test_an_import_gives_both_sharers_their_own_new_steps(game, tmp_path):
    share_the_brutes_frm(game)
    run("export", "--only", "*/dying/forward/*.png", game, tmp_path / "out")
    for creature, ink in (("tusk-brute", 50), ("other", 60)):
        folder = tmp_path / "out" / creature / "default/dying/forward"
        repaint(shutil.copyfile(folder / "000.png", folder / "006.png"), {(0, -20): ink})
    run("import", tmp_path / "out", game)
    assert [playing(game, DYING, icn)[6][0, -20] for icn in ("BRUTE.ICN", "OTHER.ICN")] == [50, 60]


def test_frames_end_at_127(game, mount):
    served = mount(game)
    for number in range(48, 127):
        shutil.copyfile(served / "_sprites/BRUTE.ICN/001.png", served / f"_sprites/BRUTE.ICN/{number:03}.png")
    served.sync()
    edit(served, f"{BRUTE}/dying", lambda tags: tags["forward"].append(blob(1)))
    opened = unpack(content(served / BRUTE / "dying" / ASEPRITE))
    opened.tags["forward"].append(blob(2))
    assert frm_list(game, DYING)[0][-1] == 127
    assert "past frame 127" in refusal(served / BRUTE / "dying" / ASEPRITE, pack(opened))


def test_every_part_follows_and_filler_stays_in_step(mount, tmp_path):
    mod = write_files(tmp_path / "mod", {"MTANG11.BAM": numbered_bam(16, x=-20), "MTANG12.BAM": numbered_bam(16, x=20),
                                         "MTANG13.BAM": make_bam([[FILLER, FILLER]] * 16)})
    served = mount(mod)

    def rework(tags):
        first, second = tags["w"]
        tags["w"] = [second, first | {(-15, -2): 77}, drawing(9, x=20), first]
    edit(served, "mtan/default/walk", rework)
    left, right, filler = (stored(mod / f"MTANG1{part}.BAM") for part in "123")
    assert left.cycle(4) == [drawing(4, 1, -20), drawing(4, 0, -20) | {(-15, -2): 77}, {}, drawing(4, 0, -20)]
    assert right.cycle(4) == [drawing(4, 1, 20), drawing(4, 0, 20), drawing(9, x=20), drawing(4, 0, 20)]
    assert right.count == 32 and (filler.count, filler.cycles[4]) == (1, [0] * 4)
    assert pixels(served / "mtan/default/walk/e/002.png") == flipped(drawing(9, x=20))


def test_a_twin_cycle_and_both_files_of_a_get_hit_follow(mount, tmp_path):
    hit = [[drawing(side, step) for step in range(2)] for side in range(9)]
    mod = write_files(tmp_path / "mod", {
        "CHMB1G14.BAM": make_bam([[]] * 36 + hit),
        "CHMB1G15.BAM": make_bam([[drawing(50)]] + [[FILLER]] * 35 + hit + [[drawing(51)]] * 9),
        "MCARG1.BAM": make_bam([[drawing(n // 2)] for n in range(16)])})
    served = mount(mod)
    edit(served, "chmb1/default/get-hit", lambda tags: tags.update(s=[hit[0][1], blob(1), hit[3][0]]))
    for name in ("CHMB1G14.BAM", "CHMB1G15.BAM"):
        assert stored(mod / name).cycle(36) == [hit[0][1], blob(1), hit[3][0]]
        assert stored(mod / name).cycle(39) == hit[3]
    action, = [path for path in (served / "mcar/default").iterdir()]
    edit(served, action, lambda tags: tags["sw"].append(blob(2)))
    assert stored(mod / "MCARG1.BAM").cycle(2) == stored(mod / "MCARG1.BAM").cycle(3) == [drawing(1), blob(2)]


def test_a_layer_that_falls_out_of_step_is_warned_of(mount, tmp_path):
    served = mount(write_files(tmp_path / "mod", {"MSKAWK.BAM": numbered_bam(5), "MSKAAWK.BAM": numbered_bam(5, x=-9)}))
    before = served.log()
    edit(served, "mska/default/walk", lambda tags: tags["s"].append(blob(1)))
    assert "axe" in served.log()[len(before):] and ASEPRITE not in names(served / "mska/axe/walk")


# Aseprite files

def test_layers_are_flattened_and_kept_and_the_file_reads_back(game, mount):
    served, old = mount(game), playing(game, DYING)
    path = served / BRUTE / "dying" / ASEPRITE
    opened = unpack(content(path))
    opened.layers += [Layer("lance"), Layer("sketch", flags=2, blend=1)]
    opened.tags["forward"] = [[cel, {(200, -20): 99} if not step else {}, blob(step)]
                              for step, cel in enumerate(opened.tags["forward"])]
    write_as_aseprite_does(path, pack(opened))
    served.sync()
    assert playing(game, DYING)[0][200, -20] == 99 and playing(game, DYING)[1:] == old[1:]
    assert kept(game, "layers") == [pack(opened)]

    edit(served, f"{BRUTE}/wince", lambda tags: tags["forward"].append(blob(9)))
    assert content(path) == pack(opened), "another animation of the same sprite file leaves it alone"
    repaint(served / BRUTE / "dying/forward/001.png", {(0, -5): 77})
    served.sync()
    assert unpack(content(path)).tags["forward"][1][0, -5] == 77


def test_a_coloured_background_layer_does_not_reach_the_game(game, mount):
    served, before = mount(game), snapshot(game)
    path = served / BRUTE / "wince" / ASEPRITE
    opened = unpack(content(path)).as_rgba()
    width, height = opened.size
    paper = {(x - width // 2, y - height // 2): (255, 0, 255, 255) for x in range(width) for y in range(height)}
    opened.layers.insert(0, Layer("Background", flags=15))
    opened.tags["forward"] = [[paper, cel] for cel in opened.tags["forward"]]
    path.write_bytes(pack(opened))
    served.sync()
    assert snapshot(game) == before


def with_layer(opened, **settings):
    opened.layers.append(Layer("glow", **settings))


@pytest.mark.parametrize("spoil, words", [
    (lambda opened: opened.tags.update(sideways=opened.tags.pop("up")), '"sideways" names no animation'),
    (lambda opened: opened.tags.update({"up ": opened.tags["down"]}), "once: up, forward, down"),
    (lambda opened: setattr(opened, "tags", {None: opened.tags["up"]}), "no tags"),
    (lambda opened: opened.tags.update(down=[blob(1)] * 17), "down: it has 17 steps"),
    (lambda opened: opened.tags["down"].append({(30000, 30000): 50}), "down, picture 6"),
    (lambda opened: with_layer(opened, blend=2), '"glow" has the blend mode "screen"'),
    (lambda opened: with_layer(opened, kind=2), '"glow" is a tilemap'),
])
def test_a_refused_file_changes_nothing_and_is_kept(game, mount, spoil, words):
    served, before = mount(game), snapshot(game)
    path = served / BRUTE / "melee-attack" / ASEPRITE
    opened = unpack(content(path))
    opened.tags["forward"].append(blob(0))
    spoil(opened)
    assert words in refusal(path, pack(opened))
    assert snapshot(game) == before and kept(game) == [pack(opened)]


def test_a_cancelled_save_is_refused(game, mount):
    served, before = mount(game), snapshot(game)
    path = served / BRUTE / "dying" / ASEPRITE
    whole = content(path)
    end = 128 + int.from_bytes(whole[128:132], "little")
    assert "cut short" in refusal(path, struct.pack("<I", end) + whole[4:end])
    assert snapshot(game) == before and content(path) == whole


# Sheets

def cell_box(side, row, column):
    return column * side, row * side, (column + 1) * side, (row + 1) * side


def test_a_sheets_rows_grow_and_shrink(game, mount):
    served, before = mount(game), snapshot(game)
    path = served / BRUTE / "melee-attack/sheet.png"
    sheet = Image.open(io.BytesIO(content(path))).convert("RGBA")
    side = sheet.height // 3
    flat = Image.alpha_composite(Image.new("RGBA", sheet.size, "magenta"), sheet).convert("RGB")
    for unedited in (sheet, flat):
        path.write_bytes(as_png(unedited))
        served.sync()
        assert snapshot(game) == before
    assert f"are {side} pixels square" in refusal(path, as_png(sheet.crop((0, 0, 5 * side + 1, 3 * side))))
    assert "transparency" in refusal(path, as_png(flat.crop((0, 0, 4 * side, 3 * side))))

    sheet = sheet.crop((0, 0, 7 * side, 3 * side))
    sheet.paste(sheet.crop(cell_box(side, 2, 4)), cell_box(side, 0, 6))
    sheet.paste(0, cell_box(side, 1, 4))
    path.write_bytes(as_png(sheet))
    served.sync()
    assert [frm_list(game, number)[0] for number in (16, 20)] == [[27, 28, 29, 30, 31, 0, 45], [34, 35, 36, 37]]

    sheet.paste(0, cell_box(side, 0, 6))
    path.write_bytes(as_png(sheet))
    served.sync()
    assert frm_list(game, 16)[0] == [27, 28, 29, 30, 31, 0], "a step that was blank stays"
    sheet.paste(0, (0, side, 7 * side, 2 * side))
    assert "row 2 is wholly erased" in refusal(path, as_png(sheet))


@pytest.mark.skipif(not shutil.which("gimp-console"), reason="GIMP is not installed")
@pytest.mark.parametrize("convert", ["", "(gimp-image-convert-rgb image)"])
def test_gimp_copies_a_cell_to_the_end_of_a_sheet(game, mount, tmp_path, convert):
    served, old = mount(game), brute_frames(game)
    path = served / BRUTE / "dying/sheet.png"
    side = Image.open(path).height
    script = f"""(let* ((image (car (gimp-file-load 1 "{path}" "sheet")))
                        (layer (car (gimp-image-get-active-layer image))))
        {convert} (gimp-image-resize image {7 * side} {side} 0 0) (gimp-layer-resize-to-image-size layer)
        (gimp-image-select-rectangle image 2 {2 * side} 0 {side} {side}) (gimp-edit-copy layer)
        (let ((pasted (car (gimp-edit-paste layer 1))))
            (gimp-selection-none image) (gimp-layer-translate pasted {4 * side} 0) (gimp-floating-sel-anchor pasted))
        (gimp-file-save 1 image layer "{path}" "sheet") (gimp-quit 0))"""
    sh('gimp-console -i -d -f -b "$SCRIPT" -b "(gimp-quit 1)"', tmp_path, SCRIPT=script, HOME=tmp_path)
    served.sync()
    assert frm_list(game, DYING)[0] == [21, 22, 23, 24, 25, 26, 23] and brute_frames(game) == old


# One step at a time

def test_the_next_numbers_add_steps_in_any_order(mount, tmp_path):
    mod = write_files(tmp_path / "mod", {"MSKAWK.BAM": numbered_bam(5), "MSKASD.BAM": numbered_bam(5)})
    served = mount(mod)
    folder = served / "mska/default/walk/e"
    for number in (2, 4, 3):
        repaint(shutil.copyfile(folder / "000.png", tmp_path / "new.png"), {(0, 0): 70 + number} if number > 2 else {})
        shutil.copyfile(tmp_path / "new.png", folder / f"00{number}.png")
    repaint(folder / "003.png", {(0, 0): 99})
    served.sync()
    bam = stored(mod / "MSKAWK.BAM")
    assert bam.cycles[2] == [4, 5, 4, 10, 11]
    assert bam.cycle(2)[3:] == [drawing(2) | {(-1, 0): ink} for ink in (99, 74)]
    assert run("log", served.point).stdout.count("MSKAWK.BAM") == 1


def test_a_frame_deleted_or_duplicated_in_a_file_manager_gets_advice(game, mount):
    served, before = mount(game), snapshot(game)
    folder = served / BRUTE / "dying/forward"
    shutil.copyfile(folder / "001.png", folder / "001 (copy 1).png")
    (folder / "002.png").unlink()
    for note, words in (("001 (copy 1).png", "save it as 006.png"), ("002.png", "out of frames=")):
        wait_until((folder / f"{note}.error.txt").exists)
        assert words in (folder / f"{note}.error.txt").read_text()
    assert snapshot(game) == before


# Lists as text

@pytest.mark.parametrize("path", ["walk/sheet.png", "dying/animation.ase", "dying/forward/animation.aseprite"])
def test_a_whole_animation_saved_where_there_is_none_gets_advice(game, mount, path):
    served = mount(game)
    (served / BRUTE / path).write_bytes(content(served / BRUTE / "dying" / ASEPRITE))
    served.sync()
    assert "that is there already" in (served / BRUTE / f"{path}.error.txt").read_text()


def test_the_line_frames_in_heroes2_empties_nothing(game, mount):
    served, old = mount(game), brute_frames(game)
    set_keys(served / BRUTE / "main-move/forward/sequence.ini", frames="12,1,16")
    path = served / BRUTE / "dying/forward/sequence.ini"
    set_keys(path, frames="26,-1,26")
    assert frm_list(game, MAIN_MOVE) == ([12, 1, 16], [11, 22, 33]) and frm_list(game, DYING)[0] == [26, 255, 26]
    assert brute_frames(game) == old
    assert "48 is past the last" in refusal(path, path.read_bytes().replace(b"26,-1", b"48,-1"))


def test_sprite_ini_has_a_bams_cycles(mount, tmp_path):
    mod = write_files(tmp_path / "mod", {"SPELL.BAM": numbered_bam(2)})
    path = mount(mod) / "_sprites/SPELL.BAM/sprite.ini"
    assert read_ini(path) == {"0": "0,1", "1": "2,3"}
    path.write_text("[cycles]\n0=0,1\n1=3, 3\n3=2\n")
    assert stored(mod / "SPELL.BAM").cycles == [[0, 1], [3, 3], [], [2]]
    for text, words in (("[cycles]\n0=4", "sprite.ini:2: cycle 0: 4 is past"), ("[cycles]\n0=1\n0=2", "twice"),
                        ("[cycles]\n255=1", "at most 255"), ("[flags]\n0=1", "[cycles]"), ("[cycles]", "no cycle")):
        assert words in refusal(path, text.encode())


def test_sprite_ini_has_an_icns_flags(game, mount):
    served, old = mount(game), brute_frames(game)
    path = served / "_sprites/BRUTE.ICN/sprite.ini"
    path.write_text("[flags]\n002=3\n")
    assert unpack_agg(archive_of(game))["BRUTE.ICN"][14::13][:4] == bytes([0, 0, 3, 0]) and brute_frames(game) == old
    assert "cannot take the flag 32" in refusal(path, b"[flags]\n002=32\n")
