"""Runs a task over many inputs, in forked copies of this process."""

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

# Set in each forked process. Inherited, so the task need not be picklable.
_task_at: Callable[[int], Any]


def in_parallel(
    task: Callable[[T], R],
    inputs: Sequence[T],
    jobs: int | None,
    prepare: Callable[[], None] = lambda: None,
) -> Iterator[R]:
    """Yields the results in order. What a killed process had not finished is run again."""
    if sys.platform != "linux":  # forking is unsafe on macOS and absent on Windows
        yield from map(task, inputs)
        return
    cores = sorted(os.sched_getaffinity(0))
    jobs = min(jobs or len(cores), len(inputs))
    if jobs <= 1:
        yield from map(task, inputs)
        return
    done = 0
    gc.freeze()  # so that the copies go on sharing this process's memory
    for _ in range(_RESTARTS + 1):
        context = multiprocessing.get_context("fork")
        setup = (lambda index: task(inputs[index]), cores if jobs == len(cores) else [], prepare)
        pool = ProcessPoolExecutor(jobs, context, _begin, setup)
        try:
            # Not `map`, whose cancelled futures trip the pool up when it is killed.
            futures = deque(pool.submit(_run, index) for index in range(done, len(inputs)))
            while futures:
                yield futures.popleft().result()
                done += 1
            return
        except BrokenProcessPool:
            continue
        finally:
            for child in multiprocessing.active_children():
                child.kill()
            pool.shutdown()
    raise GraderError("The grader's processes keep being killed. Is memory short? Try --jobs 1.")


def _begin(task_at: Callable[[int], Any], cores: list[int], prepare: Callable[[], None]) -> None:
    global _task_at
    _task_at = task_at
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow_parent, daemon=True).start()
    if cores:  # a process and its workers only ever take turns, which is quickest on one core
        number = int(multiprocessing.current_process().name.rpartition("-")[2])
        os.sched_setaffinity(0, [cores[number % len(cores)]])
    prepare()


def _follow_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    wait([parent.sentinel])
    os._exit(1)


def _run(index: int) -> Any:
    return _task_at(index)
