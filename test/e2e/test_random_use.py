"""Seeded random use: whatever programs do, the mount ends up showing exactly what is on disk."""
import contextlib
import io
import os
import random

import pytest
from PIL import Image

from driver import content, names, pixels, run, snapshot, wait_until
from heroes2_files import BRUTE_FRAME, unpack_agg, with_line

CLIP = "sentinel/2h_staff/idle/"
# For each game: files that it has, names that it lacks, and resources to remove.
PATHS = {
    "heroes2": (
        ["tusk-brute/frm.ini", BRUTE_FRAME, "_sprites/BRUTE.ICN/001.png", "_sprites/BRUTE.ICN/002.png",
         "_files/BRUTEFRM.BIN", "_files/BRUTE.ICN", "tusk-brute/default/wince/forward/001.png",
         "tusk-brute/folder.png"],
        ["tusk-brute/a", "tusk-brute/default/wince/forward/b", "_files/NEW.ICN", "_sprites/NEW.ICN/000.png",
         "_sprites/NEW.ICN/001.png", "tusk-brute/frm.ini.error.txt"],
        ["NEW.ICN", "BRUTE.ICN", "RANGER.ICN", "DRAKEFRM.BIN"],
    ),
    "infinity": (
        ["drake-mdrk/7f90.ini", "drake-mdrk/default/walk/s/000.png", "drake-mdrk/default/walk/s/sequence.ini",
         "_sprites/MDRKG1.BAM/001.png", "_sprites/BANNER.BAM/000.png", "_files/MDRKG1.BAM", "_files/BANNER.BAM"],
        ["drake-mdrk/a", "_files/NEW.BAM", "_sprites/NEW.BAM/000.png", "_sprites/NEW.BAM/001.png"],
        ["NEW.BAM", "MDRKG1.BAM", "BANNER.BAM"],
    ),
    "rift": (
        [CLIP + "sequence.nif", CLIP + "triggers.bin", "sentinel/2h_staff/attack/sequence.nif",
         "_files/sentinel.kfb", "_files/sentinel_2h_staff.kfb"],
        ["sentinel/a", CLIP + "b", "_files/new.kfb"],
        ["NEW.KFB", "SENTINEL.KFB", "PAULDRONS.NIF"],
    ),
}


class User:
    def __init__(self, served, game, seed):
        self.game = game
        self.served, self.chance, self.open_files = served, random.Random(seed), []
        self.real, self.other, self.resources = PATHS[game.name]
        self.samples = {name: content(served / name) for name in self.real}

    def path(self):
        return self.served / self.chance.choice(self.real + self.other)

    def command(self):
        """A command that fails changes nothing, and what an undo took can be redone."""
        point, number = self.served.point, self.chance.randrange(1, 9)
        words = self.chance.choice(
            [["sync"], ["undo"], ["undo", number], ["redo"], ["remove", self.chance.choice(self.resources)]])
        if self.open_files or self.chance.random() < 0.5:
            run(*words, point, status=None)
            return
        run("sync", point, status=None)
        before = self.resources_on_disk()
        if run(*words, point, status=None).returncode == 0:
            if words[0] != "undo":
                return
            run("redo", point)
        assert self.resources_on_disk() == before, words

    def resources_on_disk(self):
        files = snapshot(self.game)
        return files | {name: unpack_agg(self.game / name) for name in files if name.endswith(".AGG")}

    def bytes_for(self, path):
        """Mostly a sound edit."""
        fitting = [data for name, data in self.samples.items() if name.endswith(path.suffix)]
        data = self.chance.choice(fitting or list(self.samples.values()))
        if b"\nframes=" in data:
            data = with_line(data.decode(), "frames", self.chance.randrange(4)).encode()
        elif b"wince-animation-length" in data:
            data = with_line(data.decode(), "wince-animation-length", self.chance.randrange(4)).encode()
        elif data.startswith(b"\x89PNG"):
            picture, saved = Image.open(io.BytesIO(data)).convert("RGBA"), io.BytesIO()
            picture.putpixel((self.chance.randrange(picture.width), 0), (200, 0, 0, 255))
            picture.save(saved, "PNG")
            data = saved.getvalue()
        return data if self.chance.random() < 0.8 else data[: self.chance.randrange(len(data) + 1)]

    def act(self):
        path, held = self.path(), self.chance.choice(self.open_files or [None])
        self.chance.choice(
            [
                lambda: path.write_bytes(self.bytes_for(path)),
                lambda: path.write_bytes(self.bytes_for(path)),
                lambda: path.read_bytes(),
                lambda: os.listdir(path.parent),
                lambda: path.rename(self.path()),
                lambda: path.unlink(),
                lambda: os.truncate(path, self.chance.choice([0, 100])),
                lambda: (self.served / "_sprites" / self.resources[0]).mkdir(),
                lambda: self.open_files.append(open(path, self.chance.choice(["rb", "r+b", "wb", "ab"]), buffering=0)),
                lambda: held and held.write(self.bytes_for(path)),
                lambda: held and held.read(),
                lambda: held and self.close(held),
                self.command,
            ]
        )()

    def close(self, file):
        self.open_files.remove(file)
        file.close()


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("title", PATHS)
def test_random_use(demo, mount, tmp_path, title, seed):
    game = demo(title)
    served, original = mount(game), snapshot(game)
    user = User(served, game, seed)
    for _ in range(500):
        with contextlib.suppress(OSError):
            user.act()
    while user.open_files:
        with contextlib.suppress(OSError):
            user.close(user.open_files[0])
    served.sync()
    (tmp_path / "out").mkdir()
    folders = {path.rsplit("/", 1)[0] for path in user.real + user.other}
    run("export", *(f"--only={folder}/???.*" for folder in folders), *(f"--only={path}" for path in user.real),
        game, tmp_path / "out", status=None)
    for name, wanted in snapshot(tmp_path / "out").items():
        wait_until((served / name).exists)
        # A canvas does not shrink, and an INI reads back as it was typed.
        if content(served / name) != wanted and not name.endswith(".ini"):
            assert name.endswith(".png") and pixels(served / name) == pixels(tmp_path / "out" / name), name
    fresh = mount(game, options="ro")
    stored = snapshot(fresh / "_files")
    wait_until(lambda: set(stored) <= set(names(served / "_files")))
    assert {name: content(served / "_files" / name) for name in stored} == stored
    assert title == "rift" or names(served / "_sprites") == names(fresh / "_sprites")
    run("undo", "--all", served.point)
    assert snapshot(game) == original
