"""Art from elsewhere: shadows, moved and flattened frames, fitted palettes and palette.gpl."""
import random
import re
import shutil

import pytest
from PIL import Image

from driver import content, frames, names, repaint, run, snapshot
from heroes2_files import BRUTE_FRAME, archive_of, brute_frames, pack_agg, unpack_agg, unpack_icn
from infinity_files import COLOURS, Bam, make_bam, make_ini, numbered_bam, write_files

STANDING = 1
IRONFIST_MARKS = [0, 255, 255, 255, 150, 255, 255, 100, 255, 255, 50, 255, 255, 0, 255,
                  255, 255, 0, 180, 0, 255, 0, 255, 0, 201, 201, 255, 185, 185, 255]
BODY = ["MBASG1.BAM", "MBASG2.BAM"]


@pytest.fixture
def mod(tmp_path):
    return write_files(tmp_path / "mod", {"MBASG1.BAM": numbered_bam(48), "MBASG2.BAM": numbered_bam(24),
                                          "7100.INI": make_ini("monster_old", resref="MBAS")})


def stored(path):
    return Bam(path.read_bytes())


def rgba(path):
    with Image.open(path) as picture:
        return picture.convert("RGBA")


def shaded(tone):
    """A smooth ramp of 200 shades, with a clear margin."""
    picture = Image.new("RGBA", (24, 14))
    for n in range(200):
        picture.putpixel((2 + n % 20, 2 + n // 20), (*(round(level * (55 + n) / 255) for level in tone), 255))
    return picture


def mean_error(bam, number, picture):
    errors = [abs(level - wanted) for (x, y), index in bam.frame(number).items()
              for level, wanted in zip(bam.colours[index], picture.getpixel((x + 12, y + 7)))]
    assert len(errors) == 600
    return sum(errors) / len(errors)


def recolour(path, change):
    path.write_text(re.sub(r"(?m)^ *(\d+) +(\d+) +(\d+)", lambda found: "%d %d %d" % change(*map(int, found.groups())),
                           path.read_text()))


def test_frames_that_are_moved_as_rgba_keep_their_indices(game, mount):
    served, wanted, chance = mount(game), brute_frames(game), random.Random(4)
    for number, path in enumerate(frames(served / "_sprites/BRUTE.ICN")[:8]):
        picture, across, down = rgba(path), chance.randint(-9, 9), chance.randint(-9, 9)
        moved = Image.new("RGBA", (picture.width + 20, picture.height + 20))
        moved.paste(picture, (10 + across, 10 + down))
        moved.save(path)
        wanted[number] = {(x + across, y + down): index for (x, y), index in wanted[number].items()}
    served.sync()
    assert brute_frames(game) == wanted


def test_a_flattened_frame_keeps_its_transparency_and_shadow(game, mount):
    served, wanted = mount(game), brute_frames(game)[STANDING]
    picture = rgba(served / BRUTE_FRAME)
    flat = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
    x, y = place = min(place for place, index in wanted.items() if index >= 10)
    flat.putpixel((x + flat.width // 2, y + flat.height // 2), (0, 0, 0))
    flat.save(served / BRUTE_FRAME)
    assert brute_frames(game)[STANDING] == wanted | {place: 245}
    assert "flattened onto the colour 255 255 255" in served.log()


def test_a_blurred_shadow_is_of_one_kind(game, mount):
    picture = Image.new("RGBA", (100, 8))
    for column in range(100):
        picture.paste((0, 0, 0, 100 + column), (column, 0, column + 1, 8))
    picture.save(mount(game) / "_sprites/BRUTE.ICN/000.png")
    assert list(brute_frames(game)[0].values()) == [4] * 800


def test_a_special_colour_that_is_lost_is_named_with_its_place(game, mount):
    served, picture = mount(game), Image.new("RGBA", (8, 8))
    picture.putpixel((5, 2), (201, 201, 255, 255))
    picture.save(served / "_sprites/BRUTE.ICN/000.png")
    assert "the first at (5, 2), have the colour of a special entry (8, lighten)" in served.log()


def test_a_picture_that_fills_the_canvas_is_warned_of(game, mount):
    served = mount(game)
    Image.new("RGB", (300, 300), "white").save(served / BRUTE_FRAME)
    assert "it has no transparent pixel" in served.log()


@pytest.mark.parametrize("has_bmp", [False, True])
def test_colours_need_a_palette_and_indices_do_not(game, mount, tmp_path, has_bmp):
    entries = unpack_agg(archive_of(game))
    kb_pal = entries.pop("KB.PAL")
    pack_agg(archive_of(game), entries)
    art = Image.new("P", (2, 2))
    art.putpalette(IRONFIST_MARKS + [4 * level for level in kb_pal[30:]])
    art.putdata([0, 4, 215, 50])
    if has_bmp:
        art.save(game / "DATA/H2Palette.bmp")
    folder = mount(archive_of(game)) / "_sprites/NEW.ICN"
    folder.mkdir()
    art.save(folder / "000.png", "BMP")
    assert unpack_icn(unpack_agg(archive_of(game))["NEW.ICN"]) == [{(0, -1): 4, (-1, 0): 215, (0, 0): 50}]
    colour = art.convert("RGB").crop((1, 1, 2, 2))
    if has_bmp:
        colour.save(folder / "001.png")
        run("sync", folder.parent.parent)
        assert rgba(folder / "001.png").getpixel((1, 1))[:3] == colour.getpixel((0, 0))
        return
    with pytest.raises(OSError):
        colour.save(folder / "001.png")
    assert "H2Palette.bmp beside the source" in (folder / "001.png.error.txt").read_text()


def test_a_new_frame_gets_the_outline_that_the_others_have(game, mount):
    served, count = mount(game), len(brute_frames(game))
    dot = Image.new("RGBA", (4, 4))
    dot.putpixel((2, 2), (0, 0, 0, 255))
    dot.save(served / f"_sprites/BRUTE.ICN/{count:03}.png")
    assert brute_frames(game)[count] == {(0, 0): 245, (-1, 0): 5, (1, 0): 5, (0, -1): 5, (0, 1): 5}


def test_a_new_frame_is_monochrome_if_all_are(game, mount):
    served = mount(game)
    header = bytes([0, 0, 0, 0, 1, 0, 1, 0, 32, 13, 0, 0, 0])
    (served / "_files/MONO.ICN").write_bytes(bytes([1, 0, 16, 0, 0, 0]) + header + bytes([1, 0, 128]))
    served.sync()
    Image.new("RGBA", (1, 1), (20, 20, 20, 255)).save(served / "_sprites/MONO.ICN/001.png")
    assert unpack_agg(archive_of(game))["MONO.ICN"][6 + 13 + 8] == 32


@pytest.mark.parametrize("ends_by_ini", [False, True])
def test_a_new_palette_is_fitted_to_the_whole_batch(mod, mount, ends_by_ini):
    served, pictures = mount(mod), [shaded(tone) for tone in ((255, 170, 90), (60, 255, 90), (90, 60, 255))]
    (served / "_sprites/NEW.BAM").mkdir()
    for number, picture in enumerate(pictures):
        picture.save(served / f"_sprites/NEW.BAM/{number:03}.png")
    if ends_by_ini:
        (served / "_files/7101.INI").write_bytes(make_ini("monster_old", resref="MBAS"))
    served.sync()
    bam = stored(mod / "new.bam")
    assert bam.colours[:2] == [(0, 255, 0), (0, 0, 0)] and bam.cycles == [[0, 1, 2]]
    assert all(mean_error(bam, number, picture) < 1 for number, picture in enumerate(pictures))
    assert "no close colour" not in served.log()
    assert run("log", served.point).stdout.count("change ") == 2 + ends_by_ini


def test_later_pictures_take_spare_entries_in_all_of_a_creatures_files(tmp_path, mount):
    mod = write_files(tmp_path / "mod", {"7100.INI": make_ini("monster_old", resref="MBAS")})
    served, brown = mount(mod), Image.new("RGBA", (4, 4))
    brown.paste((120, 80, 40, 255), (1, 1, 3, 3))
    for name in BODY:
        (served / "_sprites" / name).mkdir()
    for name in BODY:
        brown.save(served / "_sprites" / name / "000.png")
    served.sync()
    repaint(served / "_sprites/MBASG1.BAM/000.png", {(0, 0): (10, 20, 250, 255)}, "RGBA")
    served.sync()
    first, second = (stored(mod / name.lower()) for name in BODY)
    assert [first.colours[first.frame(0)[place]] for place in ((0, 0), (-1, -1))] == [(10, 20, 250), (120, 80, 40)]
    assert first.colours == second.colours


def test_a_new_file_of_a_false_colour_creature_takes_its_siblings_palette(mod, mount):
    (mod / "7100.INI").write_bytes(make_ini("monster_old", resref="MBAS", false_color=1))
    served = mount(mod)
    (served / "_sprites/MBASG1E.BAM").mkdir()
    shaded((255, 170, 90)).save(served / "_sprites/MBASG1E.BAM/000.png")
    served.sync()
    assert stored(mod / "mbasg1e.bam").colours == COLOURS
    recolour(served / "_sprites/MBASG1.BAM/palette.gpl", lambda r, g, b: (b, g, r))
    served.sync()
    assert "these are false colours" in served.log()


def test_a_creatures_palette_recolours_its_files_and_leaves_the_shadow_black(mod, mount):
    served, before = mount(mod), snapshot(mod)
    recolour(served / "mbas/palette.gpl", lambda r, g, b: (min(r + 60, 255), g, b))
    served.sync()
    for name in BODY:
        assert stored(mod / name).colours[1:] == [(0, 0, 0)] + [(min(r + 60, 255), g, b) for r, g, b in COLOURS[2:]]
    run("undo", served.point)
    assert snapshot(mod) == before
    recolour(served / "_sprites/MBASG1.BAM/palette.gpl", lambda r, g, b: (b, g, r))
    served.sync()
    assert stored(mod / "MBASG1.BAM").colours[1] == (0, 0, 0) and "palette.gpl" not in names(served / "mbas")


def test_a_shadow_that_is_set_on_purpose_is_warned_of(mod, mount):
    path = mount(mod) / "mbas/palette.gpl"
    for colour in ((200, 0, 0), (0, 0, 0)):
        path.write_text(re.sub(r"(?m)^.*(?=\tIndex 1 )", "%d %d %d" % colour, path.read_text()))
        run("sync", path.parent.parent)
        assert stored(mod / "MBASG2.BAM").colours[1] == colour
    assert "the shadow, is now 200 0 0" in (path.parent.parent / "_log.txt").read_text()


def test_palette_gpl_carries_the_stored_colours_into_a_new_file(mod, mount):
    colours = [(0, 255, 0), (255, 101, 151), (0, 255, 0), *COLOURS[3:]]
    (mod / "OLD.BAM").write_bytes(make_bam([[{(0, 0): 1, (1, 0): 9}]], colours))
    served = mount(mod)
    (served / "_sprites/NEW.BAM").mkdir()
    for name in ("palette.gpl", "000.png"):
        shutil.copyfile(served / "_sprites/OLD.BAM" / name, served / "_sprites/NEW.BAM" / name)
        served.sync()
    assert stored(mod / "new.bam").colours == colours and stored(mod / "new.bam").frame(0) == {(0, 0): 1, (1, 0): 9}


def test_palette_gpl_names_the_special_entries(game, mount):
    text = content(mount(game) / "_sprites/BRUTE.ICN/palette.gpl").decode()
    for name in ("5 (outline)", "8 (lighten)", "214 (cycling)", "236 (highlight)"):
        assert f"Index {name}" in text
