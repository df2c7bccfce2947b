"""Generated Infinity Engine games of any size. Each function fills a folder and returns it."""
import functools
import random
import re
import sys
from collections import defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from infinity_files import (FILLER, key_names, make_bam, make_bif, make_ini, make_key,  # noqa: E402
                            make_plt, write_files)

CHARACTER_ATTACKS = "A1 A2 A3 A4 A5 A6 A7 A8 A9 SA SS SX".split()
CHARACTER_BLOCKS = {"G11": [0], "G1": [1], "G12": [2], "G13": [3], "G14": [4], "G15": [4, 5], "G16": [6], "G17": [7],
                    "G18": [8], "G19": [9, 10]}
ONE_HANDED = "A1 A3 A5 A7 A8 A9 G1 OA7 OA8 OA9 OG1".split()
EQUIPMENT = {
    **dict.fromkeys("AX CL DD FL FS MC MS S1 S3 SC SS WH".split(), ONE_HANDED),
    **dict.fromkeys("HB QS S2 SP".split(), ["A2", "A4", "A6", "G1"]),
    "BW": ["SA", "G1"], "CB": ["SX", "G1"], "SL": ["SS", "G1"],
    **dict.fromkeys("D1 D2 D3 D4".split(), ["A1", "A3", "A5", "SS", "G1"]),
    **{f"H{n}": [*CHARACTER_ATTACKS, "CA", "G1"] for n in range(7)},
}


@functools.cache
def art(cycles, drawn=None, width=28, height=56, steps=10):
    """A BAM of speckled ovals. Only the cycles in `drawn`, by default all, have art."""
    chance = random.Random(cycles)
    oval = [(x - width // 2, y - height) for y in range(height) for x in range(width)
            if (2 * x / width - 1) ** 2 + (2 * y / height - 1) ** 2 < 1]

    def frame():
        return dict(zip(oval, chance.choices(range(40, 52), k=len(oval))))
    return make_bam([[frame() for _ in range(steps)] if drawn is None or cycle in drawn else [FILLER]
                     for cycle in range(cycles)])


def write_archives(folder, archives, container):
    extension = "cbf" if container == "CBF" else "bif"
    for number, files in enumerate(archives):
        write_files(folder, {f"data/{number}.{extension}": make_bif(list(files.values()), container)})
    key = make_key({f"data\\{number}.bif": files for number, files in enumerate(archives)})
    return write_files(folder, {"chitin.key": key})


def monsters(folder, count, container="BIFF", per_archive=20):
    """Monsters of four files, each with some 700 frames. With one archive and "CBF" there is no random access."""
    files = {"G1": art(48, tuple(n for n in range(48) if n % 8 < 5)),
             "G1E": art(48, tuple(n for n in range(48) if n % 8 >= 5)),
             "G2": art(24, tuple(n for n in range(24) if n % 8 < 5)),
             "G2E": art(24, tuple(n for n in range(24) if n % 8 >= 5))}
    archives = [{f"M{n:04}{suffix}.BAM": data for n in range(first, min(first + per_archive, count))
                 for suffix, data in files.items()} for first in range(0, count, per_archive)]
    return write_archives(folder, archives, container)


def character(folder, container="BIFC"):
    """The creature chmb1, with as much equipment as Baldur's Gate II has for it."""
    files = {f"CHMB1{suffix}.BAM": art(99, tuple(n for n in range(99) if n // 9 in blocks))
             for suffix, blocks in CHARACTER_BLOCKS.items()}
    files |= {f"CHMB1{suffix}.BAM": art(9) for suffix in CHARACTER_ATTACKS} | {"CHMB1CA.BAM": art(72)}
    for code, suffixes in EQUIPMENT.items():
        for suffix in suffixes:
            files[f"WQL{code}{suffix}.BAM"] = art({"G1": 99, "CA": 72}.get(suffix[-2:], 9), width=10, height=20)
    return write_archives(folder, [files], container)


def stand_in(name, slots):
    if name.endswith(".BAM"):
        is_creature = re.search(r"(G\d+|A\d|CA|S[ADCSX]|WK|GH|DE|TW)E?\.", name)
        return art(99, width=3, height=3, steps=2) if is_creature else art(1, steps=2)
    if name.endswith(".INI"):
        return (slots / name).read_bytes() if slots and (slots / name).exists() else make_ini("general")
    return make_plt([[(99, 0)] * 8] * 8) if name.endswith(".PLT") else b""


def whole_game(folder, key, slots=None, copies=1, container="BIFC"):
    """Small generated art under the names of a real KEY, with the slot INIs in the folder `slots`. Each further
    copy has the names again with one letter changed, so its creatures are found from their files alone."""
    archives, seen = defaultdict(dict), set()
    for copy in range(copies):
        for name, archive in key_names(key.read_bytes()):
            content = stand_in(name, slots)
            if copy:
                at = 2 if name.startswith(("WP", "WQ")) else 0
                name = name[:at] + chr(0xA1 + (ord(name[at]) + 7 * copy) % 94) + name[at + 1:]
            if name not in seen or name.endswith(".WAV"):
                archives[copy, archive][name] = content
            seen.add(name)
    return write_archives(folder, list(archives.values()), container)
