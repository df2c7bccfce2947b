"""Listing and reading."""
import os
import shutil
import tempfile
from pathlib import Path

import infinity_games
from measuring import (CORPUS, LIST, READ, bash, medians, mount_time, mounted, one_core_busy, report, report_ratio,
                       timed, timed_command)
from rift_games import write_rift_install

from driver import detach, run

RIVALS = {"squashfuse_ll": "squashfuse_ll tree.squashfs rival", "fuse-zip": "fuse-zip -r tree.zip rival"}
# The least lead over the faster rival, and the most that a first pass may cost in second ones.
WALKS = (("ls -lR", LIST, 1.5, 1.75), ("tar", READ, 1, 1.25))


def race(work, source, what, script, least=None):
    def one_round():
        with mounted(work, source) as served:
            yield served.timed(script)
        for command in RIVALS.values():
            bash(command, work)
            try:
                yield timed(script, work / "rival")
            finally:
                detach(work / "rival")

    ours, *theirs = medians(lambda: tuple(one_round()), 3)
    rivals, lead = ", ".join(f"{rival} {seconds}" for rival, seconds in zip(RIVALS, theirs)), min(theirs) / ours
    report(what, f"{ours}; {rivals}: {lead:.2f} times as fast",
           *((f"at least {least}", lead >= least) if least else ()))


def compare(work, source):
    run("export", source, work / "tree")
    run("export", "--only", "*/animation.aseprite", source, work / "tree")
    bash("mkdir rival; mksquashfs tree tree.squashfs -quiet -no-progress -Xcompression-level 1; "
         "cd tree; zip -qry1 ../tree.zip .; sync", work)
    report("files", f"{sum(len(files) for _, _, files in os.walk(work / 'tree')):,}")

    def two_passes(script):
        with mounted(work, source) as served:
            return served.timed(script), served.timed(script)

    def export_and_copy():
        place = Path(tempfile.mkdtemp(dir=work))
        return timed_command(f"export '{source}' out", place), timed("cp -a --reflink=never out copy", place)

    for name, script, least, most in WALKS:
        report_ratio(f"a first {name}, and a second", *medians(lambda: two_passes(script), 9), most)
        race(work, source, f"a first {name}", script, least)
        with one_core_busy():
            race(work, source, "the same with one core busy", script)
    report_ratio("export, and cp -a of its result", *medians(export_and_copy, 3), 1.5)


def browse(work):
    """Against filesystems that serve the finished files, on 8 generated Infinity Engine monsters"""
    compare(work, infinity_games.monsters(work / "game", 8))


def browse_real(work):
    """The same on three real Infinity Engine creatures"""
    (work / "game").mkdir()
    for folder in ("monster_split-MVAF", "icewind-MBBM", "monster_old-MBAS"):
        for file in (CORPUS / "infinity/corpus/creatures" / folder).iterdir():
            shutil.copyfile(file, work / "game" / file.name)
    compare(work, work / "game")


def walk(work, source, script, options=None):
    with mounted(work, source, options=options) as served:
        return served.timed(script), served.peak_megabytes()


def scale(work):
    """Ten times the creatures, and memory"""
    small, large = (infinity_games.monsters(work / str(count), count) for count in (50, 500))
    few, _, many, _, mounting = medians(
        lambda: (*walk(work, small, LIST), *walk(work, large, LIST), mount_time(work, large)), 3)
    report_ratio("ls -lR of 500 monsters, and of 50", many, few, 13)
    report("mounting the 500", f"{mounting}: {mounting / many:.2%} of listing", "under 5%", mounting < many / 20)
    for cache in (128, 32):
        seconds, peak = walk(work, large, f"{LIST}; {READ}", f"cache={cache}")
        report(f"listing and reading the 500 with cache={cache}", f"{seconds}, at most {peak:.0f} MB",
               *(("at most 256", peak <= 256) if cache == 128 else ()))


def character(work):
    """One character with all its equipment, in a BIFC"""
    game = infinity_games.character(work / "game")
    for what, script in (
        ("its folder", "ls -l chmb1/"),
        ("one outfit's walk", "cat chmb1/long-sword+shield-d1+helmet-h0/walk/*/*.png"),
        ("ls -lR of all of it", "ls -lR chmb1/"),
    ):
        seconds, peak = medians(lambda: walk(work, game, script + " > /dev/null"), 3)
        report(what, f"{seconds}, {peak:.0f} MB")


def containers(work):
    """Reading every member of one archive of 200 monsters, last to first"""
    for container in ("BIFF", "BIFC", "CBF"):
        game = infinity_games.monsters(work / container, 200, container, per_archive=200)
        seconds, peak = medians(lambda: walk(work, game, "cd _files; ls -r | xargs cat > /dev/null"), 3)
        report(container, f"{seconds}, {peak:.0f} MB")


def first_look(work, what, game, options="rw"):
    mounting, listing, peak = medians(
        lambda: (mount_time(work, game, options=options), *walk(work, game, "ls -l > /dev/null", options)), 3
    )
    report(what, f"mount {mounting}, first listing {listing}, {peak:.0f} MB")


def whole_game_real(work):
    """Generated art in BIFC archives under the names of the real BG2EE KEY"""
    real = CORPUS / "infinity/corpus"
    for copies in (1, 10):
        first_look(
            work,
            f"{copies} times its names",
            infinity_games.whole_game(work / str(copies), real / "games/bg2_ee/chitin.key", real / "ini", copies),
        )


def install(work):
    """A RIFT install of 260,000 entries"""
    names = write_rift_install(work / "game")
    first_look(work, "with no list of names", work / "game")
    first_look(work, "with names=", work / "game", f"names={names}")
