"""Several programs at once."""
import concurrent.futures
import io
import multiprocessing
import os

from PIL import Image

from driver import TIMEOUT, content, frames, repaint, run, sh
from heroes2_files import a_coloured_place, archive_of, brute_frames, set_keys, step_time, unpack_agg

ROUNDS = 25
DRAWN = ("s.gif", "e/002.png", "n/005.png")


def save_by_rename(point, value):
    result = sh(f"sed -i 's/^step-time=.*/step-time={value}/' ember-drake/frm.ini", point)
    assert result.returncode == 0, result.stderr


def save_in_place(point, value):
    set_keys(point / "hooded-ranger/frm.ini", step_time=value)


def add_and_remove_an_action(point, value):
    set_keys(point / "tusk-brute/frm.ini", step_time=value, fidget_2_animation_length=value % 2, fidget_2_animation=1)


def paint(point, value, place):
    repaint(point / "_sprites/BRUTE.ICN/001.png", {place: value})


def write(job, point, *more):
    for value in range(100, 100 + ROUNDS):
        job(point, value, *more)


def read(point, stop):
    """Returns how many files it read. None of them is written at this path, so each must be whole."""
    count = 0
    while not stop.exists():
        for path in [
            *frames(point / "tusk-brute/default/standing/forward"),
            point / "ember-drake/default/walk/forward.gif",
            point / "tusk-brute/folder.png",
            point / "hooded-ranger/default/main-move/forward.gif",
        ]:
            Image.open(io.BytesIO(path.read_bytes())).load()
            count += 1
        assert len((point / "_files/DRAKEFRM.BIN").read_bytes()) == 821
        assert (point / "ember-drake/frm.ini").read_bytes().endswith(b"end\n")
        (point / "hooded-ranger/frm.ini").read_bytes()
        for _ in os.walk(point / "tusk-brute/default"):
            pass
    return count


def test_four_writers_and_four_readers(game, mount, tmp_path):
    served, wanted = mount(game), brute_frames(game)
    place, last = a_coloured_place(wanted[1]), 99 + ROUNDS
    with concurrent.futures.ProcessPoolExecutor(8, multiprocessing.get_context("fork")) as pool:
        readers = [pool.submit(read, served.point, tmp_path / "stop") for _ in range(4)]
        writers = [
            pool.submit(write, job, served.point) for job in (save_by_rename, save_in_place, add_and_remove_an_action)
        ]
        writers.append(pool.submit(write, paint, served.point, place))
        try:
            for writer in writers:
                writer.result(3 * TIMEOUT)
        finally:
            (tmp_path / "stop").touch()
        assert all(reader.result(TIMEOUT) for reader in readers)
    served.close()
    wanted[1][place] = last
    assert [step_time(game, name) for name in unpack_agg(archive_of(game)) if name.endswith(".BIN")] == [last] * 3
    assert brute_frames(game) == wanted
    run("check", game)


def read_drawn(folder, stop):
    """Every content that the pictures of a folder had while it read them."""
    seen = set()
    while not stop.exists():
        seen |= {(name, (folder / name).read_bytes()) for name in DRAWN}
    return seen


def test_pictures_that_threads_draw_are_of_one_clip_or_the_other(demo, mount, tmp_path):
    served = mount(demo("rift"))
    idle = served / "sentinel/unarmed/idle"
    clips = [(served / f"sentinel/unarmed/{name}/sequence.nif").read_bytes() for name in ("wave", "idle")]
    right = {}
    for clip in clips:
        (idle / "sequence.nif").write_bytes(clip)
        right[clip] = {(name, content(idle / name)) for name in DRAWN}
    assert not right[clips[0]] & right[clips[1]]
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        readers = [pool.submit(read_drawn, idle, tmp_path / "stop") for _ in range(4)]
        try:
            for clip in 3 * clips:
                (idle / "sequence.nif").write_bytes(clip)
                assert {(name, (idle / name).read_bytes()) for name in DRAWN} == right[clip]
        finally:
            (tmp_path / "stop").touch()
        for reader in readers:
            assert set() < reader.result(TIMEOUT) <= right[clips[0]] | right[clips[1]]


def test_a_walk_that_is_foreseen_shows_what_an_export_does(game, mount, tmp_path):
    """The mount gets folders and files ready before they are asked for. A save must reach those too."""
    served = mount(game)
    assert sh("tar cf - tusk-brute | wc -c; find ember-drake -maxdepth 2", served.point).returncode == 0
    for sprite in ("BRUTE", "DRAKE"):
        assert sh("cat 00[1-3].png > /dev/null && mogrify -flop 00[1-9].png",
                  served / f"_sprites/{sprite}.ICN").returncode == 0
    served.sync()
    run("export", game, tmp_path / "fresh")
    for path in (tmp_path / "fresh").glob("[et]*/default/*/*.gif"):
        assert content(served / path.relative_to(tmp_path / "fresh")) == path.read_bytes()
