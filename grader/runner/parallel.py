"""Runs a task over many inputs, on every core."""

import functools
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import wait
from typing import Any, TypeVar

from grader.core.errors import GraderError

T = TypeVar("T")
R = TypeVar("R")

_RESTARTS = 3
_MOST_AT_ONCE = 8
_MOST_ON_WINDOWS = 61

_own_task: Callable[[], Callable[[int], Any]]  # set in each process of a pool


def in_parallel(
    task: Callable[[T], R],
    inputs: Sequence[T],
    jobs: int | None,
    prepare: Callable[[], None] = lambda: None,
) -> Iterator[R]:
    """In forked copies. Yields the results in order, and runs again what a killed one had begun."""
    if sys.platform != "linux":  # forking is unsafe on macOS and absent on Windows
        yield from map(task, inputs)
        return
    cores = sorted(os.sched_getaffinity(0))
    jobs = min(jobs or len(cores), len(inputs))
    if jobs <= 1:
        yield from map(task, inputs)
        return

    def make_task() -> Callable[[int], R]:
        # A process and its workers take turns, which is quickest on one core.
        if jobs == len(cores):
            number = int(multiprocessing.current_process().name.rpartition("-")[2])
            os.sched_setaffinity(0, [cores[number % len(cores)]])
        prepare()
        return lambda index: task(inputs[index])

    gc.freeze()  # so that the copies go on sharing this process's memory
    yield from _in_a_pool("fork", make_task, len(inputs), jobs)


def in_spawned(
    task: Callable[[int], R],
    make_task: Callable[[], Callable[[int], R]],
    inputs: range,
    jobs: int | None,
) -> Iterator[R]:
    """The same in new processes, each of which makes its own `task`. `make_task` is pickled."""
    jobs = min(jobs or _usable_cores(), len(inputs), _MOST_ON_WINDOWS)
    yield from _in_a_pool("spawn", make_task, len(inputs), jobs) if jobs > 1 else map(task, inputs)


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _in_a_pool(
    method: str, make_task: Callable[[], Callable[[int], R]], count: int, jobs: int
) -> Iterator[R]:
    done, step = 0, max(1, min(_MOST_AT_ONCE, count // (jobs * 20)))
    for _ in range(_RESTARTS + 1):
        pool = ProcessPoolExecutor(jobs, multiprocessing.get_context(method), _begin, (make_task,))
        try:
            # Not `map`, whose cancelled futures trip the pool up when it is killed.
            starts = range(done, count, step)
            futures = deque(pool.submit(_run, range(at, min(at + step, count))) for at in starts)
            while futures:
                yield from futures.popleft().result()
                done += step
            return
        except BrokenProcessPool:
            continue
        finally:
            for child in multiprocessing.active_children():
                child.kill()
            pool.shutdown()
    raise GraderError("The grader's processes keep being killed. Is memory short? Try --jobs 1.")


def _begin(make_task: Callable[[], Callable[[int], Any]]) -> None:
    global _own_task
    _own_task = functools.cache(make_task)  # later, so that an error in it reaches the parent
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow_parent, daemon=True).start()


def _follow_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    wait([parent.sentinel])
    os._exit(1)


def _run(indices: range) -> list[Any]:
    return list(map(_own_task(), indices))
