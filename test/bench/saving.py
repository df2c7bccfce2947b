"""Saves through a mount."""
import itertools
import os
import shutil

from PIL import Image, ImageOps

import infinity_games
from measuring import CORPUS, bash, longest_wait, medians, mounted, report, report_ratio, timed

from aseprite_files import pack, unpack
from driver import repaint, run
from heroes2_files import archive_of, pack_agg, unpack_agg
from infinity_files import write_files

step_times = itertools.count(100)


def retime(creature):
    return f"sed -i 's/^step-time=.*/step-time={next(step_times)}/' {creature}/frm.ini"


def saves(work):
    """Saving into an AGG of 43 MB"""
    run("demo", work)
    game = work / "heroes2"
    padding = {f"S{number}.82M": os.urandom(30500) for number in range(1400)}
    pack_agg(archive_of(game), unpack_agg(archive_of(game)) | padding)
    with mounted(work, game):
        bash("mkdir new mnt/_sprites/BIG.ICN; for n in $(seq -w 0 107); do "
             "cp mnt/_sprites/BRUTE.ICN/0$((10 + 10#$n % 30)).png new/$n.png; done; "
             "cp new/* mnt/_sprites/BIG.ICN", work)

    def measure():
        for path in (work / "new").iterdir():
            with Image.open(path) as picture:
                ImageOps.mirror(picture).save(path, transparency=picture.info["transparency"])
        os.sync()
        copy = timed("cp --reflink=never HEROES2.AGG ../copy; sync ../copy; rm ../copy", game / "DATA")
        with mounted(work, game) as served:
            one = served.timed(retime("tusk-brute"))
            batch = served.timed_save(f"cp '{work}'/new/* _sprites/BIG.ICN")
            _, wait = longest_wait(served / "ember-drake/folder.png", lambda: served.timed(retime("tusk-brute")))
        return copy, one, batch, wait

    copy, one, batch, wait = medians(measure)
    report_ratio("one INI, and one durable copy", one, copy, 2)
    report_ratio("108 frames as one batch, and that copy", batch, copy, 27)
    report("a reader's longest wait during a repack", wait)


def filter_real(work):
    """mogrify over 300 frames of a real BAM of 1.8 MB"""
    original = CORPUS / "infinity/corpus/creatures/monster_unsplit-MABR/mabrg1.bam"
    flop = "mogrify -flop [012]??.png"

    def measure():
        for folder in ("mod", "plain"):
            shutil.rmtree(work / folder, ignore_errors=True)
        write_files(work / "mod", {original.name: original.read_bytes()})
        run("export", "--only", "_sprites/*", work / "mod", work / "plain")
        os.sync()
        plain = timed(f"{flop}; sync [012]??.png", work / "plain/_sprites/MABRG1.BAM")
        with mounted(work, work / "mod") as served:
            ours = served.timed_save(f"cd _sprites/MABRG1.BAM; {flop}")
            return ours, plain, served.figure("io", "wchar") / original.stat().st_size

    ours, plain, copies = medians(measure)
    report_ratio("in the mount, and on synced plain files", ours, plain, 2)
    report("written, to disk and to the kernel", f"{copies:.1f} times the BAM", "at most 20", copies <= 20)


def animations(work):
    """One changed frame among the 500 of a generated Infinity Engine monster's walk"""
    walk = infinity_games.art(5, width=60, height=90, steps=100)
    game, folder = write_files(work / "walker", {"MBIGWK.BAM": walk, "MBIGSD.BAM": walk}), "mbig/default/walk"
    inks = iter(range(100, 200))

    def measure():
        with mounted(work, game) as served:
            shutil.copyfile(served / folder / "s/000.png", work / "frame")
            repaint(work / "frame", {(0, -40): next(inks)})
            frame = served.timed_save(f"cp '{work}/frame' {folder}/s/000.png")
            drawing = unpack((served / folder / "animation.aseprite").read_bytes())
            drawing.tags["s"][0][0, -40] = next(inks)
            (work / "whole").write_bytes(pack(drawing))
            return served.timed_save(f"cp '{work}/whole' {folder}/animation.aseprite"), frame

    report_ratio("as an Aseprite file, and as its PNG", *medians(measure), 5)


def crowd_on_one_sprite(work, count):
    """The Heroes II demo with so many creatures, which are all the brute."""
    run("demo", work / str(count))
    rows = "".join(f'<creature id="{number}" name-singular="clone {number}" icn="BRUTE.ICN" frm="BRUTEFRM.BIN"/>'
                   for number in range(count))
    (work / f"{count}/heroes2/DATA/creatures.xml").write_text(f"<creatures>{rows}</creatures>")
    return work / f"{count}/heroes2"


def crowd(work):
    """Ten times the creatures, all on one sprite"""
    def list_root(game):
        with mounted(work, game) as served:
            return served.timed("ls -l > /dev/null")

    def save_after_find(game):
        with mounted(work, game) as served:
            bash("find . > /dev/null", served.point)
            return served.timed_save(retime("clone-7"))

    for what, measure, count in (("ls -l of the root", list_root, 500), ("a save after a find", save_after_find, 300)):
        few, many = crowd_on_one_sprite(work, count), crowd_on_one_sprite(work, 10 * count)
        report_ratio(f"{what}, {10 * count:,} and {count}", *medians(lambda: (measure(many), measure(few)), 3), 13)
