"""Saves as Windows programs and containers make them, and pictures with much metadata."""
import contextlib
import errno
import io
import os
import struct
import subprocess
import zlib

import pytest
from PIL import Image

from driver import PROGRAM, TIMEOUT, content, kept, mount_points, pixels, repaint, run, sh, snapshot, wait_until
from heroes2_files import BRUTE_FRAME, a_coloured_place, archive_of, brute_frames, step_time, unpack_agg, with_line

INI = "tusk-brute/frm.ini"
# The leak checker cannot work with the /proc of another namespace.
IN_A_CONTAINER = ["env", "ASAN_OPTIONS=detect_leaks=0", "unshare", "--pid", "--fork", "--kill-child"]
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can make a namespace of processes")


@contextlib.contextmanager
def opened(path, flags):
    """Neither Wine nor WSL passes on an error from close."""
    descriptor = os.open(path, flags)
    try:
        yield descriptor
    finally:
        with contextlib.suppress(OSError):
            os.close(descriptor)


def changes(served):
    return sum(line.startswith("change ") for line in run("log", served.point).stdout.splitlines())


def painted_frame(game, served, tmp_path):
    place = a_coloured_place(brute_frames(game)[1])
    (tmp_path / "new.png").write_bytes(content(served / BRUTE_FRAME))
    repaint(tmp_path / "new.png", {place: 200})
    return (tmp_path / "new.png").read_bytes(), place


@pytest.mark.parametrize("emptying", [0, os.O_TRUNC], ids=["in place", "emptied"])
@pytest.mark.parametrize("kind", ["resource", "shorter text", "picture"])
def test_a_copy_that_sets_its_size_first_is_one_change(game, mount, tmp_path, kind, emptying):
    served, before = mount(game), snapshot(game)
    path, data = {
        "resource": ("_files/BRUTEFRM.BIN", content(served / "_files/DRAKEFRM.BIN")),
        "shorter text": (INI, b"step-time=5\n"),
        "picture": (BRUTE_FRAME, painted_frame(game, served, tmp_path)[0]),
    }[kind]
    with opened(served / path, os.O_RDWR | emptying) as first:
        with opened(served / path, os.O_WRONLY) as second:
            os.ftruncate(second, len(data))
        os.fsync(first)
        served.sync()
        assert snapshot(game) == before
        os.write(first, data)
    assert snapshot(game) != before and changes(served) == 1 and "refused" not in served.log()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["", "\r\n", "\r\n; mine\r\n"])
def test_notepad_hears_a_refusal_and_may_try_again(game, mount, encoding, ending):
    served = mount(game)
    lines = [line for line in (served / INI).read_text().splitlines() if "creaturefs:" in line or line[:1] != ";"]
    bad, good = (
        (with_line("\n".join(lines), "step-time", value).replace("\n", "\r\n") + ending).encode(encoding)
        for value in ("fast", 7)
    )
    with opened(served / INI, os.O_RDWR) as file:
        with pytest.raises(OSError):
            os.write(file, bad)
        os.ftruncate(file, len(bad))
    assert kept(game) == [bad] and served.log().count("refused:") == 1 and step_time(game) == 640
    with opened(served / INI, os.O_RDWR) as file:
        os.write(file, good)
        os.ftruncate(file, len(good))
    assert step_time(game) == 7


@pytest.mark.parametrize("path", [BRUTE_FRAME, "_sprites/BRUTE.ICN/048.png"], ids=["frame", "new frame"])
def test_only_the_write_that_ends_a_bad_picture_fails(game, mount, path):
    served, stream = mount(game), io.BytesIO()
    Image.new("RGB", (5000, 2), "red").save(stream, "PNG")
    data = stream.getvalue()
    with opened(served / path, os.O_WRONLY | os.O_CREAT) as file:
        os.write(file, data[:-5])
        with pytest.raises(OSError) as refusal:
            os.write(file, data[-5:])
    assert refusal.value.errno == errno.EFBIG and kept(game) == [data]


def test_junk_is_kept_whole_and_a_patch_is_not_judged_early(game, mount):
    served = mount(game)
    with opened(served / BRUTE_FRAME, os.O_WRONLY | os.O_TRUNC) as file:
        for piece in (b"no picture, ", b"in two writes"):
            os.write(file, piece)
    assert kept(game) == [b"no picture, in two writes"]
    text = content(served / INI)
    at = text.index(b"\nstep-time=640") + 1
    with opened(served / INI, os.O_WRONLY) as file:
        os.pwrite(file, text[at:].replace(b"step-time=640", b"step-time=???"), at)
        os.pwrite(file, b"step-time=123", at)
    assert step_time(game) == 123


def test_what_follows_a_failed_write_is_not_saved(game, mount, tmp_path):
    served, before = mount(game), snapshot(game)
    bad = with_line((served / INI).read_text(), "step-time", "fast")
    (tmp_path / "bad").write_text(bad)
    sh(f"{{ cat {tmp_path}/bad; echo step-time=5; }} > {INI}", served.point)
    served.sync()
    assert snapshot(game) == before and bad.encode() in kept(game)


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


@pytest.mark.parametrize(
    "metadata",
    [
        lambda: chunk(b"tEXt", b"Comment\0text") * 1500,
        lambda: chunk(b"iTXt", b"XML:com.adobe.xmp\0\0\0\0\0" + b"x" * 20_000_000),
        lambda: chunk(b"zTXt", b"Raw profile\0\0" + zlib.compress(b"x" * 40_000_000)),
        lambda: chunk(b"iCCP", b"broken\0\0profile") + chunk(b"prVW", b"private") * 5000,
    ],
    ids=["many", "large", "inflating", "odd"],
)
def test_a_picture_may_have_any_metadata(game, mount, tmp_path, metadata):
    served = mount(game)
    data, place = painted_frame(game, served, tmp_path)
    after_header = 33
    (served / BRUTE_FRAME).write_bytes(data[:after_header] + metadata() + data[after_header:])
    served.sync()
    assert pixels(served / BRUTE_FRAME)[place] == 200


@needs_root
def test_a_daemon_that_cannot_see_its_callers(game, mount, tmp_path):
    served, stored = mount(game, wrapper=IN_A_CONTAINER), unpack_agg(archive_of(game))
    assert sh(f"{{ /bin/echo step-time=5; /bin/echo shooting-time=6; }} > {INI}", served.point).returncode == 0
    assert changes(served) == 1
    run("undo", served.point)
    edited, place = painted_frame(game, served, tmp_path)
    (served / BRUTE_FRAME).write_bytes(edited)
    (served / "_files/BRUTE.ICN").write_bytes(stored["BRUTE.ICN"])
    served.sync()
    assert pixels(served / BRUTE_FRAME)[place] == 200
    run("unmount", served.point)
    assert served.daemon.wait(TIMEOUT) == 0


@needs_root
def test_unmount_from_inside_a_container(game, mount):
    served = mount(game)
    # In there, the daemon's number is that of a process which never ends.
    script = f"echo {served.daemon.pid - 1} >/proc/sys/kernel/ns_last_pid; sleep 1000 &"
    script += f"{PROGRAM} unmount {served.point}"
    subprocess.run([*IN_A_CONTAINER, "sh", "-c", script], timeout=30, check=True)
    wait_until(lambda: str(served.point) not in mount_points())
