"""The working and the curve that every measure of one node shares."""

import math
from collections.abc import Callable
from typing import Any

from grader.authoring import Table, table


def log_table(counts: list[float], log_name: str, log: Callable[[float], float]) -> Table:
    shares = [(count, count / math.fsum(counts)) for count in counts]
    rows = [(f"{n:g}", p, log(p), -p * log(p)) if p else ("0", 0.0, "none", 0.0) for n, p in shares]
    return table(["count", "p", f"{log_name} p", f"-p {log_name} p"], rows)


def two_class_points(*more_arguments: Any) -> list[tuple[float, list[Any]]]:
    """Nodes of 2,000 examples, from none of the first class to all of it."""
    firsts = (0, 40, *range(100, 2000, 100), 1960, 2000)
    return [(n / 2000, [[n, 2000 - n], *more_arguments]) for n in firsts]
