"""The command import."""
import itertools
import shutil

from PIL import Image, ImageOps

import infinity_games
from measuring import medians, report, report_ratio, stopwatch, timed_command


def write_renders(folder, steps):
    """A creature of shaded RGBA pictures of 128 by 128 pixels: `steps` for each of 100 animations."""
    (folder / "default").mkdir(parents=True)
    (folder / "creature.ini").write_text("[creature]\nid=mnew\nscheme=monster\n")
    shade = Image.radial_gradient("L")
    actions = "walk stance stand get-hit die twitch attack-1 attack-2 attack-3 attack-4 attack-5 spell cast".split()
    places = itertools.product(actions, "s ssw sw wsw w wnw nw nnw n".split())
    for number, place in enumerate(itertools.islice(places, 100)):
        (animation := folder.joinpath("default", *place)).mkdir(parents=True)
        for step in range(steps):
            ball = shade.resize((40 + step % 20, 50 + number % 12))
            body = ImageOps.colorize(ball, (250, 100 + number, 40 + 2 * step), (30, 20, 90))
            picture = Image.new("RGBA", (128, 128))
            picture.paste(body, (30 + step // 20, 2), ball.point(lambda far: 255 * (far < 170)))
            picture.save(animation / f"{step + 1}.png")


def quantise_with_pillow(folder):
    return stopwatch(lambda: [Image.open(path).quantize(256).size for path in folder.rglob("*.png")])


def imports(work):
    """Importing an export of 8 generated monsters, and creatures from RGBA renders"""
    def import_and_export():
        shutil.rmtree(work / "tree", ignore_errors=True)
        export = timed_command("export game tree", work)
        edited = next((work / "tree").glob("*/default/walk/s/000.png"))
        ImageOps.mirror(Image.open(edited)).save(edited)
        return timed_command("import tree game 2> /dev/null | grep changed > /dev/null", work), export

    def import_copy(art):
        """Of a copy, since import renews the pictures that it has made stale."""
        shutil.rmtree(work / "copy", ignore_errors=True)
        shutil.copytree(work / art, work / "copy")
        return timed_command("import copy mod > /dev/null 2>&1", work, "/usr/bin/time -f %M -o peak")

    def make_creature(*arts):
        shutil.rmtree(work / "mod", ignore_errors=True)
        return [import_copy(art) for art in arts][-1]

    infinity_games.monsters(work / "game", 8)
    report_ratio("an export with one edit, and that export", *medians(import_and_export), 2)
    for name, steps in (("first", 1), ("small", 10), ("large", 100)):
        write_renders(work / name / "newt", steps)
    new, grown, pillow = medians(
        lambda: (make_creature("small"), make_creature("first", "small"), quantise_with_pillow(work / "small")))
    report_ratio("a new creature of 1,000, and Pillow", new, pillow, 1)
    report("1,000 for a creature that exists", grown)
    seconds, peak = make_creature("large"), int((work / "peak").read_text()) / 1024
    report("a new creature of 10,000", f"{seconds}, {peak:.0f} MB", "at most 256 MB", peak <= 256)
