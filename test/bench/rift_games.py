"""Generates a RIFT install of a real one's shape: 260,000 entries in 244 archives, 748 of them creatures."""
import gzip
import random
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))

import rift_files  # noqa: E402
import rift_scenes  # noqa: E402

ACTIONS = ("idle", "walk", "run", "attack", "hurt", "die")
WORDS = ("terrain", "cloth", "stone", "lod", "diffuse", "normal", "prop", "tree", "wall")


def creature_entries(number):
    stem = f"beast_{number:03}"
    sets = ("unarmed", "dual") if number % 3 == 0 else ("unarmed",)
    names = {100 * row + key: f"{stem}_{weapon}_{action}"
             for row, weapon in enumerate(sets) for key, action in enumerate(ACTIONS)}
    yield rift_files.entry(f"{stem}.kfm", rift_files.kfm(f"{stem}.nif", names))
    yield rift_files.entry(f"{stem}.nif", rift_scenes.banner())
    for row, weapon in enumerate(sets):
        clips = [(100 * row + key, rift_scenes.clip(number + key / 10)) for key in range(len(ACTIONS))]
        yield rift_files.entry(f"{stem}_{weapon}.kfb" if row else f"{stem}.kfb", rift_files.kfb(clips))


def filler_entry(number, chance, text):
    """Small, but compressed with code tables as a real file is, so that its start costs as much to inflate."""
    extension = ("dds", "nif", "dds", "nif", "hkx")[number % 5]
    start = chance.randrange(len(text) - 1200)
    body = b"%d" % number + text[start:start + 1200]
    if extension == "nif":
        nif = rift_files.Nif()
        body = nif.finish(nif.add("NiFiller", body))
    name = f"world_{chance.choice(WORDS)}_{chance.choice(WORDS)}_{number}.{extension}"
    return rift_files.entry(name, body, packed=number % 12 != 0)


def write_rift_install(folder, entries=260_000, creatures=748, archives=244):
    """Writes the install into `folder`. Returns the path of a gzip list of its names, which like the real list has
    none of a KFB."""
    chance = random.Random(1)
    text = bytes(int(chance.expovariate(0.1)) % 256 for _ in range(1 << 16))
    everything = [each for number in range(creatures) for each in creature_entries(number)]
    everything += [filler_entry(number, chance, text) for number in range(entries - len(everything))]
    chance.shuffle(everything)
    rift_files.write_install(Path(folder), [everything[first::archives] for first in range(archives)])
    lines = (f"{rift_files.name_hash(each.name):08x}:{'' if each.name.endswith('.kfb') else each.name}\r\n"
             for each in everything)
    names = Path(folder) / "names.gz"
    names.write_bytes(gzip.compress("".join(lines).encode(), 1))
    return names
