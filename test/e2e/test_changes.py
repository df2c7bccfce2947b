"""Saves that follow each other at once build on each other."""
import re

import pytest

from driver import content, frames, pixels, repaint, run, snapshot


@pytest.mark.parametrize("count", [1, 3])
def test_a_new_frame_can_be_listed_at_once(demo, mount, tmp_path, count):
    """With several frames, all but the first are still in the journal when the line is saved."""
    game = demo("infinity")
    before, served = snapshot(game), mount(game)
    sprite, death = "_sprites/MDRKG1.BAM", "drake-mdrk/default/die/s"
    first_new, old_picture = len(frames(served / sprite)), content(served / death / "000.png")
    drawings = [tmp_path / f"{first_new + number:03}.png" for number in range(count)]
    for number, drawing in enumerate(drawings):
        drawing.write_bytes(old_picture)
        repaint(drawing, {(0, -number): 40 + number})
    wanted = [pixels(path) for path in (*frames(served / death), *drawings)]
    added = "".join(f",{first_new + number}" for number in range(count))
    typed = re.sub(r"(?m)^frames=.*", rf"\g<0>{added}", (served / death / "sequence.ini").read_text())

    for drawing in drawings:
        (served / sprite / drawing.name).write_bytes(drawing.read_bytes())
    (served / death / "sequence.ini").write_text(typed)
    assert [pixels(path) for path in frames(served / death)] == wanted
    served.close()

    again = mount(game)
    assert [pixels(path) for path in frames(again / death)] == wanted
    assert len(frames(again / sprite)) == first_new + count
    run("undo", "--all", again.point)
    assert snapshot(game) == before
