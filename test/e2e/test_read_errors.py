"""A read of the game's files that fails once leaves nothing wrong behind, in the daemon or in the kernel."""
import contextlib
import io
import os
import shutil
import stat

import pytest
from PIL import Image

from driver import content, pixels, repaint, run, snapshot
from heroes2_files import BRUTE_FRAME
from test_faults import every_call

READS = "openat,pread64,newfstatat,getdents64"
NOT_EXPORTED = ("_files", "_log.txt", "animation.aseprite")

# For each demo: a frame that can be saved, if it has any, and a file that can be appended to.
FRAMES = {"heroes2": BRUTE_FRAME, "infinity": "drake-mdrk/default/die/s/000.png", "rift": None}
APPENDED = {
    "heroes2": "tusk-brute/frm.ini",
    "infinity": "drake-mdrk/7f90.ini",
    "rift": "sentinel/unarmed/idle/triggers.bin",
}


def traced(served, log, failing=None):
    """Logs the daemon's reads, and fails the one that `failing` names."""
    injection = ["-e", f"inject={failing}:error=EIO"] if failing else []
    return served.traced("-o", log, "-e", f"trace={READS}", *injection)


def each_fault(calls, log):
    """Gives each call in turn, and demands that most of them were failed. The last few may not come again, since the
    daemon's timers and its reading ahead add reads to some runs."""
    reached = 0
    for call in calls:
        yield call
        reached += "(INJECTED)" in log.read_text()
    assert 2 * reached > len(calls), f"only {reached} of {len(calls)} reads were failed"


def sample(root, path=""):
    """The paths of a browse: all that the root and the creatures hold, and deeper down the first of each kind."""
    yield path
    kinds = set()
    for entry in sorted(os.scandir(root / path), key=lambda entry: entry.name):
        is_folder = entry.is_dir(follow_symlinks=False)
        kind = "/" if is_folder else os.path.splitext(entry.name)[1]
        if kind in kinds and ("/" in path or path == "_sprites"):
            continue
        kinds.add(kind)
        inner = os.path.join(path, entry.name)
        yield from sample(root, inner) if is_folder else [inner]


def look_at(path):
    """What a path shows: a folder's names and sizes, a link's target or a file's bytes."""
    mode = path.lstat().st_mode
    if stat.S_ISLNK(mode):
        return os.readlink(path)
    if stat.S_ISREG(mode):
        return path.stat().st_size, path.read_bytes()
    return {entry.name: entry.stat().st_size if entry.is_file(follow_symlinks=False) else None
            for entry in os.scandir(path) if entry.name not in NOT_EXPORTED}


def browse(root, paths):
    seen = {}
    for path in paths:
        try:
            seen[path] = look_at(root / path)
        except OSError as error:
            seen[path] = error.strerror
    return seen


def differing(root, wanted):
    return [path for path, shown in browse(root, wanted).items() if shown != wanted[path]]


def exported_view(game, folder, saved):
    run("export", game, folder)
    view = {path: look_at(folder / path) for path in (*sample(folder), os.path.dirname(saved), saved)}
    shutil.rmtree(folder)
    return view


def as_rgba(path):
    copy = io.BytesIO()
    with Image.open(path) as picture:
        picture.convert("RGBA").save(copy, "PNG")
    return copy.getvalue()


class Rehearsal:
    """Two saves to a demo with no read error: the first changes nothing, and the second is a real edit."""

    def __init__(self, name, demo, mount, tmp_path):
        self.game, self.mount, self.tmp_path = demo(name), mount, tmp_path
        self.trial, self.log = tmp_path / "trial" / name, tmp_path / "trace"
        self.path = FRAMES[name] or APPENDED[name]
        self.files_before = snapshot(self.game)
        served = self.start()
        if FRAMES[name]:
            self.unedited = as_rgba(served / self.path)
            (tmp_path / "frame.png").write_bytes(self.unedited)
            repaint(tmp_path / "frame.png", dict.fromkeys(pixels(served / self.path), (200, 30, 30, 255)))
            self.edited = (tmp_path / "frame.png").read_bytes()
        else:
            self.unedited = content(served / self.path)
            self.edited = self.unedited + b"more"
        served.close()

    def start(self):
        """Mounts a new copy of the demo."""
        shutil.rmtree(self.trial, ignore_errors=True)
        return self.mount(shutil.copytree(self.game, self.trial), environment={"TMPDIR": str(self.tmp_path)})

    def save(self, served, data):
        """Returns the game's files after the save."""
        (served / self.path).write_bytes(data)
        served.sync()
        return snapshot(self.trial)


@pytest.mark.parametrize("name", FRAMES)
def test_a_browse_with_an_error_at_every_read(name, demo, mount, tmp_path):
    saves = Rehearsal(name, demo, mount, tmp_path)
    before = exported_view(saves.game, tmp_path / "export", saves.path)
    served = saves.start()
    with traced(served, saves.log):
        assert differing(served.point, before) == []
    calls = list(every_call(saves.log))
    files_after = saves.save(served, saves.edited)
    served.close()
    after = exported_view(saves.trial, tmp_path / "export", saves.path)
    assert files_after != saves.files_before and after != before and len(calls) >= 5

    for call in each_fault(calls, saves.log):
        served = saves.start()
        with traced(served, saves.log, call):
            browse(served.point, before)
        assert differing(served.point, before) == [], call
        assert saves.save(served, saves.unedited) == saves.files_before, call
        assert saves.save(served, saves.edited) == files_after, call
        assert differing(served.point, after) == [], call
        served.close()


@pytest.mark.parametrize("way", ["unedited", "appended"])
@pytest.mark.parametrize("name", FRAMES)
def test_a_save_with_an_error_at_every_read(name, way, demo, mount, tmp_path):
    """It is refused and changes nothing, or it does just what it does with no error."""
    saves = Rehearsal(name, demo, mount, tmp_path)
    path, mode, data = (saves.path, "r+b", saves.unedited) if way == "unedited" else (APPENDED[name], "ab", b"; more\n")

    def attempt(call):
        served = saves.start()
        acknowledged = False
        with traced(served, saves.log, call), contextlib.suppress(OSError):
            with open(served / path, mode) as file:
                file.write(data)
                file.truncate()
            acknowledged = True
        served.close()
        return acknowledged, snapshot(saves.trial)

    acknowledged, wanted = attempt(None)
    assert acknowledged and (way == "appended" or wanted == saves.files_before)
    # What follows the intent file is the repack, which test_faults.py fails at every call.
    saves.log.write_text(saves.log.read_text().partition("/intent")[0])
    calls = list(every_call(saves.log))
    assert calls
    for call in each_fault(calls, saves.log):
        assert attempt(call) in ((True, wanted), (False, saves.files_before)), call
