"""How the benchmark times things and reports them."""
import os
import resource
import statistics
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from driver import PROGRAM, Mount, run  # noqa: E402

RUNS = 5
CORPUS = Path(os.environ["CREATUREFS_CORPUS"]).resolve() if os.environ.get("CREATUREFS_CORPUS") else None
LIST = "ls -lR [!_]* _sprites > /dev/null"
READ = "tar cf - [!_]* _sprites | cat > /dev/null"


class Seconds(float):
    """A time on the clock. `cpu` is the processor time that creaturefs used meanwhile, if it took part."""
    cpu = None

    def __str__(self):
        def spell(seconds):
            return f"{1000 * seconds:.0f} ms" if self < 0.1 else f"{seconds:.2f} s"
        return spell(self) if self.cpu is None else f"{spell(self)} (CPU {spell(self.cpu)})"


def stopwatch(task, cpu_clock=None):
    cpu_began = cpu_clock() if cpu_clock else None
    began = time.perf_counter()
    task()
    seconds = Seconds(time.perf_counter() - began)
    if cpu_clock:
        seconds.cpu = cpu_clock() - cpu_began
    return seconds


def bash(script, folder):
    # Python's own time-out polls, which would round every figure up by as much as 50 ms.
    subprocess.run(["timeout", "1800", "bash", "-eo", "pipefail", "-c", script], cwd=folder, check=True)


def timed(script, folder):
    return stopwatch(lambda: bash(script, folder))


def timed_command(words, folder, prefix=""):
    """A command of creaturefs that needs no mount."""
    return stopwatch(lambda: bash(f"{prefix} '{PROGRAM}' {words}", folder),
                     lambda: sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]))


class MeasuredMount(Mount):
    def cpu_seconds(self):
        # This is how Linux numbers the processor clock of another process.
        return time.clock_gettime(~self.daemon.pid << 3 | 2)

    def time(self, task):
        return stopwatch(task, self.cpu_seconds)

    def timed(self, script):
        return self.time(lambda: bash(script, self.point))

    def timed_save(self, script):
        """Until the archive is repacked."""
        return self.timed(f"{script}; '{PROGRAM}' sync '{self.point}'")

    def figure(self, file, key):
        lines = Path(f"/proc/{self.daemon.pid}/{file}").read_text().splitlines()
        return int(dict(line.split(":") for line in lines)[key].split()[0])

    def peak_megabytes(self):
        return self.figure("status", "VmHWM") / 1024


@contextmanager
def mounted(work, *sources, options=None):
    served = MeasuredMount(work / "mnt", sources, options)
    try:
        yield served
    finally:
        served.close()


def mount_time(work, *sources, options="rw"):
    """As a user waits for it: until the command returns."""
    seconds = stopwatch(lambda: run("-o", options, *sources, work / "mnt"))
    run("unmount", work / "mnt")
    return seconds


def longest_wait(path, task):
    """Runs a task while another thread keeps reading a file. Gives the task's result and the slowest read."""
    done, waits = threading.Event(), []

    def keep_reading():
        while not done.is_set():
            waits.append(stopwatch(path.read_bytes))
            time.sleep(0.001)

    path.read_bytes()
    reader = threading.Thread(target=keep_reading)
    reader.start()
    try:
        result = task()
    finally:
        done.set()
        reader.join()
    return result, max(waits)


@contextmanager
def one_core_busy():
    spinner = subprocess.Popen([sys.executable, "-c", "while True: pass"])
    try:
        yield
    finally:
        spinner.kill()
        spinner.wait()


def medians(measure, runs=RUNS):
    """`measure` gives a tuple, whose parts are taken side by side so that they share the machine's mood."""
    return [statistics.median_low(column) for column in zip(*(measure() for _ in range(runs)))]


def report(what, figure, target="", met=None):
    verdict = "" if met is None else "  met" if met else "  MISSED"
    print(f"  {what:<44} {figure}{f'  [{target}]' if target else ''}{verdict}", flush=True)


def report_ratio(what, ours, limit, most):
    report(what, f"{ours} against {limit}: {ours / limit:.2f} times", f"at most {most}", ours <= most * limit)
