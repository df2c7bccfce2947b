"""Saving pictures: which stored pixels change, and which are protected."""
import errno
import shutil

import pytest
from PIL import Image

from driver import content, frames, kept, names, pixels, repaint, run, sh, snapshot, wait_until
from heroes2_files import BRUTE_FRAME, a_coloured_place, archive_of, brute_frames, set_keys, unpack_agg, unpack_icn

STANDING = 1
CYCLING = 215


def colour_of(path, index):
    with Image.open(path) as picture:
        return (*picture.getpalette()[3 * index : 3 * index + 3], 255)


def ring_of(frame):
    body = {place for place, index in frame.items() if index >= 10}
    return {(x + dx, y + dy) for x, y in body for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))} - body


@pytest.mark.parametrize("mode", [None, "RGBA"])
def test_one_pixel_changes_one_pixel(game, mount, mode):
    served, wanted, others = mount(game), brute_frames(game), unpack_agg(archive_of(game))
    place = a_coloured_place(wanted[STANDING])
    wanted[STANDING][place] = 200
    repaint(served / BRUTE_FRAME, {place: colour_of(served / BRUTE_FRAME, 200) if mode else 200}, mode)
    assert brute_frames(game) == wanted
    assert unpack_agg(archive_of(game)) | {"BRUTE.ICN": None} == others | {"BRUTE.ICN": None}


@pytest.mark.parametrize(
    "command",
    [
        "mogrify $F",
        "mogrify -define png:color-type=6 $F",
        "convert $F PNG64:$F",
        "mogrify -interlace PNG $F",
        "optipng -quiet -force -o2 $F",
        "pngquant --force --ext .png 256 $F",
        "mogrify -background none -gravity center -extent 300x400 $F",
    ],
)
def test_tools_that_change_no_pixel_change_no_byte(game, mount, command):
    served = mount(game)
    repaint(served / BRUTE_FRAME, {a_coloured_place(brute_frames(game)[STANDING]): CYCLING})
    served.sync()
    before, shown = snapshot(game), content(served / BRUTE_FRAME)
    result = sh(command, (served / BRUTE_FRAME).parent, F="000.png")
    served.sync()
    assert result.returncode == 0 and snapshot(game) == before and content(served / BRUTE_FRAME) == shown


@pytest.mark.parametrize(
    "options",
    [
        "-define png:color-type=4",
        "-define png:color-type=4 -define png:bit-depth=16",
        "-define png:format=png64",
        "-define png:format=png8",
    ],
)
def test_any_colour_type_and_depth(game, mount, tmp_path, options):
    assert sh(f"convert -size 7x5 xc:none -fill white -draw 'point 4,1' {options} dot.png", tmp_path).returncode == 0
    shutil.copyfile(tmp_path / "dot.png", mount(game) / "_sprites/BRUTE.ICN/000.png")
    assert brute_frames(game)[0] == {(1, -1): 244}


def test_one_bit_for_each_pixel(game, mount, tmp_path):
    picture = Image.new("P", (7, 5))
    picture.putpalette([0, 0, 0, 255, 255, 255])
    picture.putpixel((4, 1), 1)
    picture.save(tmp_path / "dot.png", bits=1, transparency=0)
    shutil.copyfile(tmp_path / "dot.png", mount(game) / "_sprites/BRUTE.ICN/000.png")
    assert brute_frames(game)[0] == {(1, -1): 244}


def test_painting_in_rgba(game, mount):
    served, before = mount(game), brute_frames(game)[STANDING]
    path = served / BRUTE_FRAME
    inside = [place for place in sorted(before) if place not in ring_of(before) and before[place] >= 10][200:]
    paints = {
        "black": (0, 0, 0, 255),
        "cycling": colour_of(path, CYCLING),
        "shadow": colour_of(path, 4),
        "transparent": colour_of(path, 0),
        "lime": (0, 255, 0, 255),
    }
    places = dict(zip(paints, inside))
    repaint(
        path,
        {places[name]: colour for name, colour in paints.items()}
        | {(-30, -30): (0, 0, 0, 128), (-30, -20): (255, 0, 0, 63)},
        "RGBA",
    )
    after = brute_frames(game)[STANDING]
    assert after[places["black"]] == 245 and after[-30, -30] == 4 and (-30, -20) not in after
    assert after[places.pop("shadow")] in (4, 6), "the exact colour of an entry that the frame uses"
    assert all(
        10 <= after[place] <= 213 or 222 <= after[place] <= 230 or 242 <= after[place] <= 245
        for place in places.values()
    )
    assert "no close colour in the game; see _sprites/BRUTE.ICN/palette.gpl" in served.log()


def test_a_tint_leaves_shadows_and_outlines(game, mount):
    served, before = mount(game), brute_frames(game)[STANDING]
    assert sh(f"mogrify -modulate 100,100,30 {BRUTE_FRAME}", served.point).returncode == 0
    after = brute_frames(game)[STANDING]
    assert after.keys() == before.keys() and after != before
    assert all(after[place] == index for place, index in before.items() if index < 10)


def test_a_new_shape_gets_a_new_outline_even_when_saved_twice(game, mount, tmp_path):
    served = mount(game)
    shutil.copyfile(served / BRUTE_FRAME, tmp_path / "new.png")
    repaint(tmp_path / "new.png", {(-30, -30): 50, (-31, -30): 50})
    for _ in range(2):
        shutil.copyfile(tmp_path / "new.png", served / BRUTE_FRAME)
    served.sync()
    after = brute_frames(game)[STANDING]
    assert {place for place, index in after.items() if 5 <= index <= 7} == ring_of(after) and (-32, -30) in after


def test_moving_pixels_moves_the_frame_with_its_shadow(game, mount):
    served, before = mount(game), brute_frames(game)[STANDING]
    assert (
        sh(
            f"mogrify -background none -gravity center -extent 400x400 -roll +100-7 {BRUTE_FRAME}", served.point
        ).returncode
        == 0
    )
    served.sync()
    moved = {(x + 100, y - 7): index for (x, y), index in before.items()}
    after = brute_frames(game)[STANDING]
    assert after.keys() == moved.keys() and all(after[place] == index for place, index in moved.items() if index < 10)
    assert pixels(served / BRUTE_FRAME) == after


def test_trimming_is_a_warning_with_the_shift(game, mount):
    served = mount(game)
    assert sh(f"mogrify -trim +repage {BRUTE_FRAME}", served.point).returncode == 0
    assert "smaller than the" in served.log() and "shifted by (-" in served.log()


def test_a_picture_past_the_limits_gets_efbig(game, mount):
    served, before = mount(game), snapshot(game)
    with pytest.raises(OSError) as refusal:
        Image.new("RGBA", (4100, 2), "red").save(served / BRUTE_FRAME)
    assert refusal.value.errno == errno.EFBIG and snapshot(game) == before


def test_a_stand_in_for_no_frame_cannot_be_painted(game, mount):
    served = mount(game)
    set_keys(served / "tusk-brute/frm.ini", standing_animation="1,-1", standing_animation_length=2)
    blank = (served / BRUTE_FRAME).with_name("001.png")
    blank.write_bytes(content(blank))
    with pytest.raises(OSError):
        repaint(blank, {(0, 0): 50})
    assert "has no frame of its own" in blank.with_name("001.png.error.txt").read_text()


def test_a_batch_changes_a_shared_frame_once_and_is_one_change(game, mount):
    served, before, original = mount(game), brute_frames(game), snapshot(game)
    folders = [served / f"tusk-brute/default/{action}/forward" for action in ("main-move", "full-move")]
    # One process saves them all, so that nothing slow comes between two saves.
    for path in frames(folders[0]) + frames(folders[1]) + frames(served / "_sprites/BRUTE.ICN"):
        repaint(path, {place: index + 1 for place, index in pixels(path).items() if 10 <= index < 200})
    served.sync()
    assert brute_frames(game) == [
        {place: index + (10 <= index < 200) for place, index in frame.items()} for frame in before
    ]
    assert run("log", served.point).stdout.count("change ") == 1
    run("undo", served.point)
    assert snapshot(game) == original


def test_a_batch_shows_the_old_pictures_until_it_ends_by_itself(game, mount):
    served, before = mount(game), brute_frames(game)
    first, second = frames(served / "_sprites/BRUTE.ICN")[STANDING : STANDING + 2]
    repaint(first, {a_coloured_place(before[1]): 200})
    repacked = archive_of(game).stat().st_ino
    repaint(second, {a_coloured_place(before[2]): (252, 252, 252, 255)}, "RGBA")
    assert archive_of(game).stat().st_ino == repacked and len(names(game / ".creaturefs/journal")) == 1
    assert pixels(served / BRUTE_FRAME) == before[1] and Image.open(second).mode == "RGBA"
    wait_until(lambda: pixels(served / BRUTE_FRAME) != before[1])
    assert pixels(second) == brute_frames(game)[2] != before[2] and not names(game / ".creaturefs/journal")


def test_an_unchanged_copy_elsewhere_does_not_undo_an_edit_but_the_same_path_does(game, mount, tmp_path):
    served, before = mount(game), brute_frames(game)
    run("export", "--only", "tusk-brute", "--only", "_sprites/BRUTE.ICN", game, tmp_path / "out")
    place = a_coloured_place(before[STANDING])
    repaint(served / BRUTE_FRAME, {place: 200})
    assert (
        sh(
            f"cp --parents tusk-brute/frm.ini _sprites/BRUTE.ICN/*.png {served.point}",
            tmp_path / "out",
        ).returncode
        == 0
    )
    served.sync()
    assert brute_frames(game)[STANDING][place] == 200
    edited = content(served / BRUTE_FRAME)
    repaint(served / BRUTE_FRAME, {place: 201})
    (served / BRUTE_FRAME).write_bytes(edited)
    served.sync()
    assert brute_frames(game)[STANDING][place] == 200


def test_another_program_that_copies_the_old_resource_back_takes_back_a_running_batch(game, mount, tmp_path):
    served, before = mount(game), snapshot(game)
    (tmp_path / "old").write_bytes(content(served / "_files/BRUTE.ICN"))
    repaint(served / BRUTE_FRAME, {a_coloured_place(brute_frames(game)[STANDING]): 200})
    assert sh(f"cp old {served.point}/_files/BRUTE.ICN", tmp_path).returncode == 0
    assert snapshot(game) == before and pixels(served / BRUTE_FRAME) == brute_frames(game)[STANDING]


def test_an_edited_export_can_be_copied_back_whole(game, mount, tmp_path):
    run("export", game, tmp_path / "out")
    wanted = brute_frames(game)
    place = a_coloured_place(wanted[STANDING])
    wanted[STANDING][place] = 200
    repaint(tmp_path / "out" / BRUTE_FRAME, {place: 200})
    served = mount(game)
    result = sh(f"rsync -rI --no-links --quiet out/ {served.point}/", tmp_path)
    served.sync()
    assert result.returncode == 0 and brute_frames(game) == wanted, result.stderr
    assert not list(served.point.rglob("*.error.txt"))


def test_new_sprite_files_and_frames_in_any_order(game, mount):
    served = mount(game)
    new = served / "_sprites/WISP.ICN"
    new.mkdir()
    assert names(new) == ["palette.gpl", "sprite.ini"] and unpack_icn(unpack_agg(archive_of(game))["WISP.ICN"]) == []
    for number in (2, 3, 0, 1):
        shutil.copyfile(served / f"_sprites/BRUTE.ICN/00{number}.png", new / f"00{number}.png")
    assert names(new) == ["000.png", "001.png", "002.png", "003.png", "palette.gpl", "sprite.ini"]
    served.sync()
    assert (
        unpack_icn(unpack_agg(archive_of(game))["WISP.ICN"])
        == brute_frames(game)[:4]
        == [pixels(path) for path in frames(new)]
    )


@pytest.mark.parametrize(
    "path", ["_sprites/NAMETOOLONGFORIT.ICN", "_sprites/notes", "tusk-brute/more", ".Trash-1000", "_files/X.ICN"]
)
def test_other_folders_cannot_be_made(game, mount, path):
    served, before = mount(game), snapshot(game)
    with pytest.raises(OSError):
        (served / path).mkdir()
    assert snapshot(game) == before


def test_a_stray_frame_says_where_frames_are_added(game, mount):
    served = mount(game)
    stray = (served / BRUTE_FRAME).with_name("002.png")
    shutil.copyfile(served / BRUTE_FRAME, stray)
    wait_until(stray.with_name("002.png.error.txt").exists)
    assert "_sprites" in stray.with_name("002.png.error.txt").read_text()
    stray.unlink()
    assert names(stray.parent) == ["000.png", "sequence.ini"]


def test_a_stray_frame_gives_way_to_a_real_one(game, mount):
    served = mount(game)
    stray = (served / BRUTE_FRAME).with_name("002.png")
    stray.write_bytes(b"mine")
    set_keys(served / "tusk-brute/frm.ini", standing_animation="1,4,5", standing_animation_length=3)
    assert pixels(stray) == brute_frames(game)[5]
    assert names(stray.parent) == ["000.png", "001.png", "002.png", "sequence.ini"]
    assert kept(game, "scratch") == [b"mine"]


@pytest.mark.skipif(not shutil.which("gimp-console"), reason="GIMP is not installed")
@pytest.mark.parametrize("convert", ["", "(gimp-image-convert-rgb image)"])
def test_gimp_keeps_shadow_and_outline(game, mount, tmp_path, convert):
    served, wanted = mount(game), brute_frames(game)
    x, y = place = a_coloured_place(wanted[STANDING])
    width, height = Image.open(served / BRUTE_FRAME).size
    script = f"""(let* ((image (car (gimp-file-load 1 "{served / BRUTE_FRAME}" "frame")))
                        (layer (car (gimp-image-get-active-layer image))))
        {convert} (gimp-context-set-foreground '(0 0 0))
        (gimp-image-select-rectangle image 2 {x + width // 2} {y + height // 2} 1 1) (gimp-edit-fill layer 0)
        (gimp-selection-none image) (gimp-file-save 1 image layer "{served / BRUTE_FRAME}" "frame") (gimp-quit 0))"""
    sh('gimp-console -i -d -f -b "$SCRIPT" -b "(gimp-quit 1)"', tmp_path, SCRIPT=script, HOME=tmp_path)
    served.sync()
    after = brute_frames(game)
    assert colour_of(served / BRUTE_FRAME, after[STANDING][place]) == (0, 0, 0, 255) and after[STANDING][place] >= 10
    wanted[STANDING][place] = after[STANDING][place]
    assert after == wanted
