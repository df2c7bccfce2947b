"""Runs creaturefs and other programs as a user would, each with a time-out."""
import contextlib
import os
import select
import signal
import subprocess
import time
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = str(Path(os.environ.get("CREATUREFS", ROOT / "build/creaturefs")).resolve())
TIMEOUT = 120
SANITIZER_WORDS = ("Sanitizer", "runtime error:")


def assert_no_sanitizer_report(output):
    assert not any(word in output for word in SANITIZER_WORDS), output


def run(*arguments, status=0, **options):
    """Runs creaturefs and demands an exit status, unless that is None."""
    result = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, encoding="utf-8",
                            errors="replace", timeout=TIMEOUT, **options)
    assert_no_sanitizer_report(result.stderr)
    assert status in (None, result.returncode), f"exit {result.returncode}: {result.stderr}"
    return result


def sh(script, folder, **variables):
    """Runs bash in a folder. `creaturefs` is on its PATH."""
    environment = {**os.environ, "PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}",
                   **{name: str(value) for name, value in variables.items()}}
    return subprocess.run(["bash", "-c", script], cwd=folder, env=environment, stdin=subprocess.DEVNULL,
                          capture_output=True, encoding="utf-8", errors="replace", timeout=TIMEOUT)


def wait_until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def mount_points():
    with open("/proc/self/mountinfo", errors="replace") as table:
        return [line.split()[4].replace("\\040", " ") for line in table if " - fuse.creaturefs " in line]


def detach(point):
    subprocess.run(["fusermount3", "-uzq", point], timeout=TIMEOUT, check=False)


class Mount:
    """A daemon in the foreground. `mount / "a/b"` is a path in its tree."""

    def __init__(self, point, sources, options=None, wrapper=(), environment=None):
        self.point = point
        self.output = point.with_name(point.name + ".log")
        command = [*wrapper, PROGRAM, "-f", *(["-o", options] if options else []), *sources, point]
        with open(self.output, "w") as output:
            self.daemon = subprocess.Popen(list(map(str, command)), stdin=subprocess.DEVNULL, stdout=output,
                                           stderr=output, env={**os.environ, **(environment or {})})
        wait_until(lambda: str(point) in mount_points() or self.daemon.poll() is not None, TIMEOUT)
        assert self.daemon.poll() is None, self.output.read_text(errors="replace")
        self.running = True

    def __truediv__(self, path):
        return self.point / path

    def log(self):
        return (self / "_log.txt").read_text(errors="replace")

    def sync(self):
        run("sync", self.point)

    def close(self, status=0):
        """Unmounts, and demands that the daemon ends with `status` (unless None) and no sanitizer report."""
        if not self.running:
            return
        self.running = False
        detach(self.point)
        ended = os.pidfd_open(self.daemon.pid) if self.daemon.poll() is None else None
        if ended is not None:
            if not select.select([ended], [], [], 30)[0]:
                self.daemon.kill()
            os.close(ended)
        self.daemon.wait()
        output = self.output.read_text(errors="replace")
        assert_no_sanitizer_report(output)
        assert status in (None, self.daemon.returncode), f"exit {self.daemon.returncode}: {output}"

    @contextlib.contextmanager
    def traced(self, *options):
        """Has strace attached to the daemon while it lasts."""
        tracer = subprocess.Popen(["strace", *options, "-p", str(self.daemon.pid)], stderr=subprocess.PIPE)
        try:
            assert b"attached" in tracer.stderr.readline()
            yield
        finally:
            tracer.send_signal(signal.SIGINT)
            tracer.communicate(timeout=TIMEOUT)

    def kill(self):
        self.daemon.kill()
        self.close(status=None)


def names(folder):
    return sorted(os.listdir(folder))


def frames(folder):
    return sorted(folder.glob("[0-9]*.png"))


def content(path):
    """A file's bytes, which must be as many as stat said before the first read."""
    stated = path.stat().st_size
    data = path.read_bytes()
    assert len(data) == stated, f"{path}: {stated} bytes stated, {len(data)} read"
    return data


def snapshot(folder):
    """Every file of a game, less its history."""
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in sorted(folder.rglob("*"))
            if path.is_file() and ".creaturefs" not in path.relative_to(folder).parts}


def kept(game, shelf="refused"):
    """The contents that the history keeps on one of its shelves."""
    return [path.read_bytes() for path in game.glob(f".creaturefs/{shelf}/*")]


def pixels(path):
    """{(x, y) from the ground point: index or RGBA} of all that is not the transparent index or alpha 0."""
    with Image.open(path) as picture:
        width, height = picture.size
        if picture.mode == "P":
            alphas = picture.info.get("transparency", b"")
            blank = alphas if isinstance(alphas, int) else alphas.find(0)
            shown = ((at, value) for at, value in enumerate(picture.tobytes()) if value != blank)
        else:
            shown = ((at, value) for at, value in enumerate(picture.convert("RGBA").getdata()) if value[3])
        return {(at % width - width // 2, at // width - height // 2): value for at, value in shown}


def repaint(path, values, mode=None):
    """Sets {(x, y) from the ground point: value} with Pillow, after converting to `mode` if one is given."""
    with Image.open(path) as opened:
        picture = opened.convert(mode) if mode else opened.copy()
    for (x, y), value in values.items():
        picture.putpixel((x + picture.width // 2, y + picture.height // 2), value)
    picture.save(path, "PNG")
