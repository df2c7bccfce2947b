"""The benchmark: `make bench`, or `make bench ONLY="browse saves"`. docs/speed.md gives its method."""
import os
import platform
import sys
import tempfile
from pathlib import Path

import browsing
import drawing
import importing
import saving
from measuring import CORPUS, PROGRAM

PARTS = (browsing.browse, browsing.browse_real, saving.saves, saving.filter_real, saving.animations, saving.crowd,
         importing.imports, drawing.long_gif, drawing.two_readers_real, browsing.scale, browsing.character,
         browsing.containers, browsing.whole_game_real, browsing.install)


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
    for part in PARTS:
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
