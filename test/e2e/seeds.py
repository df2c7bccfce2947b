"""Gathers each fuzz target's seeds from the demo games. As a program: seeds.py FOLDER

A target that has any there names them in a comment, "Seeds: GLOB ...". The globs see the demo games, each game's
resources as files/GAME/NAME, and its exported tree as tree/GAME/...
"""
import re
import shutil
import sys
import tempfile
from pathlib import Path

from driver import ROOT, Mount, run

MOST_SEEDS = 40


def targets():
    return sorted(path.stem.removeprefix("fuzz_") for path in (ROOT / "test/fuzz").glob("fuzz_*.c"))


def lay_out(folder):
    run("demo", folder)
    for game in sorted(folder.iterdir()):
        run("export", "--only", "*/000.png", "--only", "*.ini", "--only", "*.gpl", "--only", "*.nif",
            "--only", "*/die/sequence.glb",
            "--only", "*/standing/animation.aseprite", "--only", "*/wince/animation.aseprite", game,
            folder / "tree" / game.name)
        mount = Mount(folder / "mnt", [game], "ro")
        try:
            shutil.copytree(mount / "_files", folder / "files" / game.name, copy_function=shutil.copyfile)
        finally:
            mount.close()
        (folder / "files" / game.name).chmod(0o755)


def write_seeds(output):
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve() / "demo"
        lay_out(folder)
        for target in targets():
            named = re.search(r"Seeds:(.*?)(\s\*/|$)", (ROOT / f"test/fuzz/fuzz_{target}.c").read_text(), re.M)
            globs = named[1] if named else ""
            (output / target).mkdir(parents=True)
            paths = [path for glob in globs.split() for path in sorted(folder.glob(glob))[:MOST_SEEDS]]
            for number, path in enumerate(paths):
                shutil.copyfile(path, output / target / f"{number}-{path.name}")


if __name__ == "__main__":
    write_seeds(Path(sys.argv[1]))
