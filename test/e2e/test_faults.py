"""A repack that fails, is killed or runs out of room at any step loses nothing."""
import collections
import errno
import os
import re
import shutil
import signal
import subprocess

import pytest

import rift_files
from driver import PROGRAM, ROOT, TIMEOUT, content, names, repaint, run, snapshot
from heroes2_files import BRUTE_FRAME, a_coloured_place, archive_of, brute_frames, set_keys, step_time, unpack_agg
from rift_scenes import clip
from test_rift_install import IDLE, imp

# Every call by which the daemon reads or changes files. It talks to the kernel with read and writev.
CALLS = (
    "openat,close,pread64,write,copy_file_range,fsync,fdatasync,fchown,fchmod,getdents64,newfstatat,?access,?faccessat,"
    "?mkdir,?mkdirat,?rename,?renameat,?unlink,?unlinkat"
)
FAULTS = {"fail": "error=EIO", "kill": "signal=KILL"}


def strace(log, fault=None):
    return ["strace", "-o", log, "-e", f"trace={CALLS}", *(["-e", f"inject={fault}"] if fault else [])]


def every_call(log):
    """Each traced call as strace names it for injection: by its kind and its number among that kind."""
    seen = collections.Counter()
    for name in re.findall(r"^(\w+)\(", log.read_text(), re.M):
        seen[name] += 1
        yield f"{name}:when={seen[name]}"


def worth_trying(calls, fault):
    """A kill at a call that only looks at a file leaves the same as one at the next call."""
    return [call for call in calls if fault == "fail" or not re.match("close|pread|getdents|newfstat|f?access", call)]


class Saves:
    """The first picture of a batch, one that begins the journal, one patch, and an INI, which ends the batch."""

    def __init__(self, game, mount, tmp_path):
        self.steps, self.states = [], [snapshot(game)]
        served = mount(shutil.copytree(game, tmp_path / "rehearsal"))
        for number in (1, 2, 3):
            path = f"_sprites/BRUTE.ICN/00{number}.png"
            shutil.copyfile(served / path, tmp_path / "frame.png")
            repaint(tmp_path / "frame.png", {a_coloured_place(brute_frames(game)[number]): 200})
            self.steps.append((path, (tmp_path / "frame.png").read_bytes()))
        self.steps.append(("tusk-brute/frm.ini", content(served / "tusk-brute/frm.ini").replace(b"=640", b"=1")))
        for path, data in self.steps:
            (served / path).write_bytes(data)
            served.sync()
            self.states.append(snapshot(tmp_path / "rehearsal"))
        served.close()

    def run(self, served, log, fault):
        """Returns how many saves were acknowledged."""
        tracer = subprocess.Popen([*strace(log, fault), "-p", str(served.daemon.pid)], stderr=subprocess.PIPE)
        assert b"attached" in tracer.stderr.readline()
        done = 0
        try:
            for path, data in self.steps:
                (served / path).write_bytes(data)
                done += 1
        except OSError:
            assert fault
        tracer.send_signal(signal.SIGINT)
        tracer.communicate(timeout=TIMEOUT)
        return done


@pytest.mark.parametrize("share", range(4))
@pytest.mark.parametrize("fault", FAULTS)
def test_saves_with_a_fault_at_every_call(game, mount, tmp_path, fault, share):
    saves, log, trial = Saves(game, mount, tmp_path), tmp_path / "trace", tmp_path / "trial"

    def attempt(injection):
        shutil.rmtree(trial, ignore_errors=True)
        served = mount(shutil.copytree(game, trial), environment={"TMPDIR": str(tmp_path)})
        done = saves.run(served, log, injection)
        served.kill()
        assert snapshot(trial)["DATA/HEROES2.AGG"] in [state["DATA/HEROES2.AGG"] for state in saves.states], injection
        mount(trial).close()
        # A save that was killed may have landed; one that was refused must not have.
        assert snapshot(trial) in saves.states[done : done + (2 if fault == "kill" else 1)], injection
        run("undo", "--all", trial)
        assert snapshot(trial) == saves.states[0] and not list(trial.rglob(".creaturefs-*")), injection
        return done

    assert attempt(None) == 4
    calls = list(every_call(log))
    outcomes = {attempt(f"{call}:{FAULTS[fault]}") for call in worth_trying(calls, fault)[share::4]}
    assert len(calls) > 100 and {0, 3} <= outcomes


# Each of these prepares a game, and gives the command to try and the words that mount what it leaves.


def undoing_across_files(game, mount):
    """A changed archive, a changed loose file and an added one."""
    (game / "DATA/extra").mkdir()
    served = mount(game / "DATA/HEROES2.AGG", game / "DATA/extra")
    set_keys(served / "tusk-brute/frm.ini", step_time=1)
    (served / "_files/NEW.82M").write_bytes(b"sound")
    (served / "_files/creatures.xml").write_text("<creatures/>")
    served.close()
    return "undo --all DATA/extra", "DATA/HEROES2.AGG DATA/extra"


def redoing_across_files(game, mount):
    command, sources = undoing_across_files(game, mount)
    run(*command.split(), cwd=game)
    return "redo DATA/extra", sources


def removing(game, mount):
    return "remove BRUTE.ICN .", "."


def repacking_rift_again(game, mount):
    """The second repack replaces our archive and the manifest that points into it."""
    shutil.rmtree(game)
    rift_files.write_install(game, [imp()])
    served = mount(game, options="repack")
    for distance in (7, 8):
        (served / IDLE).write_bytes(clip(distance))
    served.close()
    run("undo", game)
    (game.parent / "new").mkdir()
    (game.parent / "new/imp.kfb").write_bytes(next(game.glob(".creaturefs/undone/*")).read_bytes())
    return "import -o repack ../new .", "."


def upgrading_format_1(game, mount):
    """A waiting journal is finished, though there is nothing to redo."""
    shutil.rmtree(game)
    shutil.copytree(ROOT / "test/e2e/format-1", game)
    (game / "history").rename(game / ".creaturefs")
    return "redo .", "."


SCENES = [undoing_across_files, redoing_across_files, removing, repacking_rift_again, upgrading_format_1]


def calls_to_try(log, fault):
    """What comes before the history is first looked at is the loader's and the sanitizers' business."""
    lines = re.findall(r"^\w+\(.*", log.read_text(), re.M)
    start = next(number for number, line in enumerate(lines) if "/intent" in line)
    return worth_trying(list(every_call(log))[start:], fault)


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("scene", SCENES)
def test_a_command_is_all_or_nothing(game, mount, tmp_path, scene, fault):
    command, sources = scene(game, mount)
    log, trial = tmp_path / "trace", tmp_path / "trial"

    def attempt(injection):
        """Returns the exit status, the game once it was mounted again, and the game once all was undone."""
        shutil.rmtree(trial, ignore_errors=True)
        shutil.copytree(game, trial)
        # LeakSanitizer cannot run under a tracer.
        status = subprocess.run(
            [*strace(log, injection), PROGRAM, *command.split()],
            cwd=trial,
            capture_output=True,
            timeout=TIMEOUT,
            env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0", "TMPDIR": str(tmp_path)},
        ).returncode
        if scene is repacking_rift_again:
            assert rift_files.read_kfb(rift_files.read_asset(trial, "imp.kfb")), injection
        mount(*(trial / source for source in sources.split()), options="repack").close()
        left = snapshot(trial)
        run("undo", "--all", trial / sources.split()[-1])
        assert not list(trial.rglob(".creaturefs-*")), injection
        return status, left, snapshot(trial)

    old, (_, new, original) = snapshot(game), attempt(None)
    assert new != old
    outcomes = set()
    for call in calls_to_try(log, fault):
        status, left, undone = attempt(f"{call}:{FAULTS[fault]}")
        assert left in ([new] if status == 0 else [old, new]) and undone == original, call
        outcomes.add(left == new)
    assert outcomes == ({True} if scene is upgrading_format_1 else {False, True})


@pytest.fixture
def small_disk(game, tmp_path):
    """The game on a disk of its own, with a function that leaves only so many bytes free."""
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=4m", "none", disk], capture_output=True, timeout=TIMEOUT
    ).returncode:
        pytest.skip("only root can mount a small tmpfs")

    def leave(free):
        (disk / "filler").write_bytes(b"")
        (disk / "filler").write_bytes(bytes(max(shutil.disk_usage(disk).free - free, 0)))

    yield shutil.copytree(game, disk / "game"), leave
    subprocess.run(["umount", "-l", disk], check=True, timeout=TIMEOUT)


def test_a_full_disk_gives_enospc_and_changes_nothing(small_disk, mount, tmp_path):
    game, leave = small_disk
    served, before = mount(game, environment={"TMPDIR": str(tmp_path)}), snapshot(game)
    for free in (0, 4096, 8192, 20000, archive_of(game).stat().st_size):
        leave(free)
        with pytest.raises(OSError) as refusal:
            set_keys(served / "tusk-brute/frm.ini", step_time=1)
        assert (
            refusal.value.errno == errno.ENOSPC and snapshot(game) == before and not list(game.rglob(".creaturefs-*"))
        )
        with open(re.search(r"kept in (.*)", (served / "tusk-brute/frm.ini.error.txt").read_text())[1]) as kept:
            assert "step-time=1\n" in kept.read()
    leave(2**20)
    set_keys(served / "tusk-brute/frm.ini", step_time=1)
    assert step_time(game) == 1


def test_a_full_disk_leaves_a_deferred_repack_in_the_journal(small_disk, mount):
    game, leave = small_disk
    served, wanted = mount(game), brute_frames(game)
    for number in (2, 1):
        place = a_coloured_place(wanted[number])
        wanted[number][place] = 200
        repaint(served / f"_sprites/BRUTE.ICN/00{number}.png", {place: 200})
    leave(0)
    assert "No space left" in run("sync", served.point, status=1).stderr
    saved = content(served / "_files/BRUTE.ICN")
    run("unmount", served.point, status=1)
    served.close(status=1)
    assert names(game / ".creaturefs/journal") and brute_frames(game) != wanted
    again = mount(game)
    assert content(again / "_files/BRUTE.ICN") == saved and content(again / BRUTE_FRAME)
    leave(2**20)
    again.sync()
    assert brute_frames(game) == wanted and unpack_agg(archive_of(game))["BRUTE.ICN"] == saved
