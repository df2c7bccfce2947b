"""RIFT's pictures, which threads draw."""
from measuring import CORPUS, bash, longest_wait, medians, mounted, report, report_ratio

from driver import run
from infinity_files import write_files
from rift_scenes import Clip

LONG_CLIP_SECONDS = 120


def long_gif(work):
    """Reading a file while the GIF of a long clip of the demo's sentinel is drawn"""
    run("demo", work)
    clip = Clip().move("root", {0: (0, 0, 0), LONG_CLIP_SECONDS: (1, 0, 0)}).done(LONG_CLIP_SECONDS)
    with mounted(work, work / "rift") as served:
        (served / "sentinel/unarmed/wave/sequence.nif").write_bytes(clip)

    def measure():
        with mounted(work, work / "rift") as served:
            drawing, wait = longest_wait(served / "sentinel/unarmed/idle/s/000.png",
                                         lambda: served.timed("cat sentinel/unarmed/wave/s.gif > /dev/null"))
            return wait, drawing

    report_ratio("the longest wait, and the GIF", *medians(measure, 3), 0.1)


def two_readers_real(work):
    """Every frame of the real archer, with its textures"""
    real = CORPUS / "rift/corpus"
    files = [real / "assembled/loose/archer.kfm", real / "assembled/loose/archer.kfb",
             real / "textured/archer/archer.nif", *(real / "textured/archer").glob("*.dds")]
    game = write_files(work / "game", {file.name: file.read_bytes() for file in files})

    def read_all(readers):
        with mounted(work, game, options="up=z") as served:
            bash(f"find archer -name '[0-9]*.png' > '{work}/frames'", served.point)
            return served.timed(f"xargs -a '{work}/frames' -n 100 -P {readers} cat > /dev/null")

    one, two = medians(lambda: (read_all(1), read_all(2)), 3)
    frames = len((work / "frames").read_text().splitlines())
    report(f"{frames:,} frames by one reader, and by two", f"{one} against {two}: {one / two:.2f} times as fast",
           "at least 1.6", one >= 1.6 * two)
