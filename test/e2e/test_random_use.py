"""Seeded random use: whatever programs do, the mount ends up showing exactly what is on disk."""
import contextlib
import io
import os
import random

import pytest
from PIL import Image

from driver import content, pixels, run, snapshot, wait_until
from heroes2_files import BRUTE_FRAME, with_line

REAL = [
    "tusk-brute/frm.ini",
    BRUTE_FRAME,
    "_sprites/BRUTE.ICN/001.png",
    "_sprites/BRUTE.ICN/002.png",
    "_files/BRUTEFRM.BIN",
    "_files/BRUTE.ICN",
    "tusk-brute/default/wince/forward/001.png",
    "tusk-brute/folder.png",
]
OTHER = [
    "tusk-brute/a",
    "tusk-brute/default/wince/forward/b",
    "_files/NEW.ICN",
    "_sprites/NEW.ICN/000.png",
    "_sprites/NEW.ICN/001.png",
    "tusk-brute/frm.ini.error.txt",
]


class User:
    def __init__(self, served, seed):
        self.served, self.chance, self.open_files = served, random.Random(seed), []
        self.samples = {name: content(served / name) for name in REAL}

    def path(self):
        return self.served / self.chance.choice(REAL + OTHER)

    def bytes_for(self, path):
        """Mostly a sound edit."""
        fitting = [data for name, data in self.samples.items() if name.endswith(path.suffix)]
        data = self.chance.choice(fitting or list(self.samples.values()))
        if data.startswith(b";"):
            data = with_line(data.decode(), "wince-animation-length", self.chance.randrange(4)).encode()
        elif data.startswith(b"\x89PNG"):
            picture, saved = Image.open(io.BytesIO(data)).convert("RGBA"), io.BytesIO()
            picture.putpixel((self.chance.randrange(picture.width), 0), (200, 0, 0, 255))
            picture.save(saved, "PNG")
            data = saved.getvalue()
        return data if self.chance.random() < 0.8 else data[: self.chance.randrange(len(data))]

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
                lambda: (self.served / "_sprites/NEW.ICN").mkdir(),
                lambda: self.open_files.append(open(path, self.chance.choice(["rb", "r+b", "wb", "ab"]), buffering=0)),
                lambda: held and held.write(self.bytes_for(path)),
                lambda: held and held.read(),
                lambda: held and self.close(held),
                lambda: self.chance.random() < 0.3
                and run(self.chance.choice(["undo", "sync"]), self.served.point, status=None),
            ]
        )()

    def close(self, file):
        self.open_files.remove(file)
        file.close()


@pytest.mark.parametrize("seed", range(6))
def test_random_use(game, mount, tmp_path, seed):
    served, original = mount(game), snapshot(game)
    user = User(served, seed)
    for _ in range(500):
        with contextlib.suppress(OSError):
            user.act()
    while user.open_files:
        with contextlib.suppress(OSError):
            user.close(user.open_files[0])
    served.sync()
    run("export", game, tmp_path / "out")
    for name, wanted in snapshot(tmp_path / "out").items():
        wait_until((served / name).exists)
        # A canvas does not shrink, and an INI reads back as it was typed.
        if content(served / name) != wanted and not name.endswith("frm.ini"):
            assert name.endswith(".png") and pixels(served / name) == pixels(tmp_path / "out" / name), name
    for folder in ("tusk-brute/default", "_sprites"):
        assert sorted(os.listdir(served / folder)) == sorted(os.listdir(tmp_path / "out" / folder))
    run("undo", "--all", served.point)
    assert snapshot(game) == original
