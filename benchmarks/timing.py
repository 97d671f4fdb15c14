"""Stopwatches for whole commands."""

import contextlib
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

GRADER = str(Path(sys.executable).with_name("grader"))


def seconds(task: Callable[[], object]) -> float:
    start = time.perf_counter()
    task()
    return time.perf_counter() - start


def medians(tasks: dict[str, Callable[[], object]], runs: int, scratch: Path) -> dict[str, float]:
    """The tasks take turns, so that a slow spell slows them all. `scratch` is emptied for each."""
    times: dict[str, list[float]] = {name: [] for name in tasks}
    for _ in range(runs):
        for name, task in tasks.items():
            shutil.rmtree(scratch, ignore_errors=True)
            times[name].append(seconds(task))
    return {name: statistics.median(each) for name, each in times.items()}


def grader(*arguments: object) -> None:
    done = subprocess.run([GRADER, *map(str, arguments)], capture_output=True, check=False)
    if done.returncode > 1:
        raise RuntimeError(done.stderr.decode())


def seconds_and_megabytes(*arguments: object) -> tuple[float, float]:
    """Memory is the peak over all of the command's processes, with shared pages counted once."""
    start, peak = time.perf_counter(), 0
    with subprocess.Popen([GRADER, *map(str, arguments)], stdout=subprocess.DEVNULL) as run:
        while True:
            try:
                if run.wait(0.5):
                    raise RuntimeError(f"grader {arguments[0]} failed")
                return time.perf_counter() - start, peak / 1024
            except subprocess.TimeoutExpired:
                peak = max(peak, sum(_kilobytes(run.pid)))


def _kilobytes(pid: int) -> Iterator[int]:
    with contextlib.suppress(OSError, IndexError):  # it has just ended
        yield int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            yield from _kilobytes(int(child))


def allow_bytecode() -> None:
    """Without cached bytecode, start-up takes twice as long on both sides."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
