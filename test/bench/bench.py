"""The benchmark: `make bench`, or `make bench ONLY="browse saves"`. docs/speed.md gives its method."""
import itertools
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, ImageOps

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
import infinity_games  # noqa: E402
from aseprite_files import pack, unpack  # noqa: E402
from driver import PROGRAM, Mount, detach, repaint, run  # noqa: E402
from heroes2_files import archive_of, pack_agg, unpack_agg  # noqa: E402
from infinity_files import write_files  # noqa: E402
from rift_games import write_rift_install  # noqa: E402

RUNS = 3
CORPUS = Path(os.environ["CREATUREFS_CORPUS"]).resolve() if os.environ.get("CREATUREFS_CORPUS") else None
LIST = "ls -lR [!_]* _sprites > /dev/null"
READ = "tar cf - [!_]* _sprites | cat > /dev/null"
RIVALS = {"squashfuse_ll": "squashfuse_ll tree.squashfs rival", "fuse-zip": "fuse-zip -r tree.zip rival"}


def timed(script, folder):
    began = time.perf_counter()
    # Python's own time-out polls, which would round every figure up by as much as 50 ms.
    subprocess.run(["timeout", "1800", "bash", "-eo", "pipefail", "-c", script], cwd=folder, check=True)
    return time.perf_counter() - began


def medians(measure):
    """`measure` gives a tuple, whose parts are taken side by side so that they share the machine's mood."""
    return [statistics.median(column) for column in zip(*(measure() for _ in range(RUNS)))]


def report(what, figure, target="", met=None):
    verdict = "" if met is None else "  met" if met else "  MISSED"
    print(f"  {what:<44} {figure}{f'  [{target}]' if target else ''}{verdict}", flush=True)


@contextmanager
def mounted(work, *sources, options=None):
    served = Mount(work / "mnt", sources, options)
    try:
        yield served
    finally:
        served.close()


def mount_time(work, *sources, options="rw"):
    """As a user waits for it: until the command returns."""
    began = time.perf_counter()
    run("-o", options, *sources, work / "mnt")
    seconds = time.perf_counter() - began
    run("unmount", work / "mnt")
    return seconds


def peak_megabytes(served):
    status = dict(line.split(":") for line in Path(f"/proc/{served.daemon.pid}/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) / 1024


def race(work, source):
    run("export", source, work / "tree")
    timed(
        "mkdir rival; mksquashfs tree tree.squashfs -quiet -no-progress -Xcompression-level 1; "
        "cd tree; zip -qry1 ../tree.zip .",
        work,
    )
    report("files", f"{sum(len(files) for _, _, files in os.walk(work / 'tree')):,}")

    def round_of(script):
        with mounted(work, source) as served:
            yield timed(script, served.point)
        for command in RIVALS.values():
            timed(command, work)
            try:
                yield timed(script, work / "rival")
            finally:
                detach(work / "rival")

    for name, script, least in (("cold ls -lR", LIST, 1.5), ("cold tar", READ, 1)):
        ours, *theirs = medians(lambda: tuple(round_of(script)))
        rivals = ", ".join(f"{rival} {seconds:.2f} s" for rival, seconds in zip(RIVALS, theirs))
        report(
            name,
            f"{ours:.2f} s; {rivals}: {min(theirs) / ours:.2f} times as fast",
            f"at least {least}",
            min(theirs) / ours >= least,
        )

    def export_and_copy():
        place = Path(tempfile.mkdtemp(dir=work))
        return timed(f"'{PROGRAM}' export '{source}' out", place), timed("cp -a --reflink=never out copy", place)

    ours, copying = medians(export_and_copy)
    report(
        "export",
        f"{ours:.2f} s; cp -a {copying:.2f} s: {ours / copying:.2f} times its time",
        "at most 1.5",
        ours <= 1.5 * copying,
    )


def browse(work):
    """Against filesystems that serve the finished files, on 8 generated Infinity Engine monsters"""
    race(work, infinity_games.monsters(work / "game", 8))


def browse_real(work):
    """The same on three real Infinity Engine creatures"""
    for folder in ("monster_split-MVAF", "icewind-MBBM", "monster_old-MBAS"):
        shutil.copytree(
            CORPUS / "infinity/corpus/creatures" / folder,
            work / "game",
            dirs_exist_ok=True,
            copy_function=shutil.copyfile,
        )
        (work / "game").chmod(0o755)
    race(work, work / "game")


def saves(work):
    """Saving into an AGG of 43 MB"""
    run("demo", work)
    game = work / "heroes2"
    pack_agg(
        archive_of(game), unpack_agg(archive_of(game)) | {f"S{number}.82M": os.urandom(30500) for number in range(1400)}
    )
    with mounted(work, game):
        timed(
            "mkdir new mnt/_sprites/BIG.ICN; for n in $(seq -w 0 107); do "
            "cp mnt/_sprites/BRUTE.ICN/0$((10 + 10#$n % 30)).png new/$n.png; done; cp new/* mnt/_sprites/BIG.ICN",
            work,
        )
    values = iter(range(1000))

    def longest_wait(path, done, waits):
        while not done.is_set():
            began = time.perf_counter()
            path.read_bytes()
            waits.append(time.perf_counter() - began)

    def measure():
        for path in (work / "new").iterdir():
            with Image.open(path) as picture:
                ImageOps.mirror(picture).save(path, transparency=picture.info["transparency"])
        os.sync()
        copy = timed("cp --reflink=never HEROES2.AGG ../copy; sync ../copy; rm ../copy", game / "DATA")
        with mounted(work, game) as served:
            retime = "sed -i 's/^step-time=.*/step-time={}/' tusk-brute/frm.ini"
            one = timed(retime.format(next(values)), served.point)
            batch = timed(f"cp new/* mnt/_sprites/BIG.ICN; '{PROGRAM}' sync mnt", work)
            done, waits = threading.Event(), []
            reader = threading.Thread(target=longest_wait, args=(served / "ember-drake/folder.png", done, waits))
            reader.start()
            timed(retime.format(next(values)), served.point)
            done.set()
            reader.join()
        return copy, one, batch, max(waits)

    copy, one, batch, wait = medians(measure)
    report("one durable copy", f"{1000 * copy:.0f} ms")
    report("one INI", f"{1000 * one:.0f} ms: {one / copy:.1f} copies", "at most 2", one <= 2 * copy)
    report(
        "108 frames as one batch",
        f"{1000 * batch:.0f} ms: {batch / copy / 108:.3f} copies each",
        "under 0.25",
        batch < 27 * copy,
    )
    report("a reader's longest wait during a repack", f"{1000 * wait:.0f} ms")


def seconds_of(task, *arguments):
    began = time.perf_counter()
    task(*arguments)
    return time.perf_counter() - began


def save_and_sync(served, files):
    for path, data in files:
        (served / path).write_bytes(data)
    served.sync()


def one_of_500(work):
    walk = infinity_games.art(5, width=60, height=90, steps=100)
    game, folder = write_files(work / "walker", {"MBIGWK.BAM": walk, "MBIGSD.BAM": walk}), "mbig/default/walk"
    inks = iter(range(100, 200))

    def measure():
        with mounted(work, game) as served:
            shutil.copyfile(served / folder / "s/000.png", work / "frame.png")
            repaint(work / "frame.png", {(0, -40): next(inks)})
            frame = seconds_of(save_and_sync, served, [(f"{folder}/s/000.png", (work / "frame.png").read_bytes())])
            drawing = unpack((served / folder / "animation.aseprite").read_bytes())
            drawing.tags["s"][0][0, -40] = next(inks)
            return frame, seconds_of(save_and_sync, served, [(f"{folder}/animation.aseprite", pack(drawing))])

    frame, whole = medians(measure)
    report("one frame's PNG", f"{1000 * frame:.0f} ms")
    report("that frame among 500 in an Aseprite file", f"{1000 * whole:.0f} ms: {whole / frame:.1f} times that",
           "at most 5", whole <= 5 * frame)


def a_thousand_steps(work):
    write_renders(work / "first/newt", 1)
    write_renders(work / "more/newt", 10)

    def measure():
        shutil.rmtree(work / "mod", ignore_errors=True)
        run("import", work / "first", work / "mod")
        art = shutil.copytree(work / "more", Path(tempfile.mkdtemp(dir=work)) / "art")
        return seconds_of(run, "import", art, work / "mod"), quantise_with_pillow(work / "more")

    ours, pillow = medians(measure)
    report("1,000 pictures for a creature that exists", f"{ours:.2f} s, Pillow {pillow:.2f} s", "no slower",
           ours <= pillow)


def animations(work):
    """Saving whole animations of a generated Infinity Engine monster"""
    one_of_500(work)
    a_thousand_steps(work)


def walk(work, source, script, options=None):
    with mounted(work, source, options=options) as served:
        return timed(script, served.point), peak_megabytes(served)


def scale(work):
    """Ten times the creatures, and memory"""
    small, large = (infinity_games.monsters(work / str(count), count) for count in (50, 500))
    few, _, many, _, mounting = medians(
        lambda: (*walk(work, small, LIST), *walk(work, large, LIST), mount_time(work, large))
    )
    report(
        "ls -lR of 50 and of 500 monsters",
        f"{few:.2f} s and {many:.2f} s: {many / few:.1f} times",
        "at most 13",
        many <= 13 * few,
    )
    report(
        "mounting the 500",
        f"{1000 * mounting:.0f} ms: {mounting / many:.2%} of listing",
        "under 5%",
        mounting < many / 20,
    )
    for cache in (128, 32):
        seconds, peak = walk(work, large, f"{LIST}; {READ}", f"cache={cache}")
        report(
            f"listing and reading the 500 with cache={cache}",
            f"{seconds:.0f} s, at most {peak:.0f} MB",
            *(("at most 256", peak <= 256) if cache == 128 else ()),
        )


def character(work):
    """One character with all its equipment, in a BIFC"""
    game = infinity_games.character(work / "game")
    for what, script in (
        ("its folder", "ls -l chmb1/"),
        ("one outfit's walk", "cat chmb1/long-sword+shield-d1+helmet-h0/walk/*/*.png"),
        ("ls -lR of all of it", "ls -lR chmb1/"),
    ):
        seconds, peak = medians(lambda: walk(work, game, script + " > /dev/null"))
        report(what, f"{seconds:.3f} s, {peak:.0f} MB")


def containers(work):
    """Reading every member of one archive of 200 monsters, last to first"""
    for container in ("BIFF", "BIFC", "CBF"):
        game = infinity_games.monsters(work / container, 200, container, per_archive=200)
        seconds, peak = medians(lambda: walk(work, game, "cd _files; ls -r | xargs cat > /dev/null"))
        report(container, f"{seconds:.2f} s, {peak:.0f} MB")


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
    began = time.perf_counter()
    for path in folder.rglob("*.png"):
        Image.open(path).quantize(256)
    return time.perf_counter() - began


def imports(work):
    """Importing an export of 8 generated monsters, and new creatures from RGBA renders"""
    def export_and_import():
        shutil.rmtree(work / "tree", ignore_errors=True)
        export = timed(f"{PROGRAM} export game tree", work)
        edited = next((work / "tree").glob("*/default/walk/s/000.png"))
        ImageOps.mirror(Image.open(edited)).save(edited)
        return timed(f"{PROGRAM} import tree game 2> /dev/null | grep -q changed", work) / export,

    def make_creature(art):
        shutil.rmtree(work / "mod", ignore_errors=True)
        seconds = timed(f"/usr/bin/time -f %M -o peak {PROGRAM} import {art} mod > /dev/null 2>&1", work)
        return seconds, int((work / "peak").read_text()) / 1024

    infinity_games.monsters(work / "game", 8)
    ratio, = medians(export_and_import)
    report("a whole export with one edit", f"{ratio:.2f} times the export", "at most 2", ratio <= 2)
    write_renders(work / "small/newt", 10)
    ours, pillow = medians(lambda: (make_creature("small")[0], quantise_with_pillow(work / "small")))
    report("1,000 pictures", f"{ours:.2f} s, Pillow {pillow:.2f} s", "no slower", ours <= pillow)
    write_renders(work / "large/newt", 100)
    seconds, peak = make_creature("large")
    report("10,000 pictures", f"{seconds:.1f} s, {peak:.0f} MB", "at most 256 MB", peak <= 256)


def first_look(work, what, game, options="rw"):
    mounting, listing, peak = medians(
        lambda: (mount_time(work, game, options=options), *walk(work, game, "ls -l > /dev/null", options))
    )
    report(what, f"mount {mounting:.3f} s, first listing {listing:.2f} s, {peak:.0f} MB")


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


def main(chosen):
    model = next(
        (
            line.partition(":")[2].strip()
            for line in Path("/proc/cpuinfo").read_text().splitlines()
            if "model name" in line
        ),
        "",
    )
    print(f"{len(os.sched_getaffinity(0))} cores, {model or platform.machine()}, Linux {platform.release()}")
    for part in (browse, browse_real, saves, animations, scale, character, containers, imports, whole_game_real,
                 install):
        if chosen and part.__name__ not in chosen:
            continue
        print(f"{part.__name__}: {part.__doc__}", flush=True)
        if part.__name__.endswith("_real") and not CORPUS:
            print("  skipped: CREATUREFS_CORPUS is not set")
            continue
        # Not the temporary folder, which may be in memory: saves must be measured on a disk.
        with tempfile.TemporaryDirectory(prefix="bench-", dir=Path(PROGRAM).parent) as work:
            part(Path(work))


if __name__ == "__main__":
    main(sys.argv[1:])
