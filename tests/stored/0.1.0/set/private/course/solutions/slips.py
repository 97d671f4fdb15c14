"""Outcomes that the mistakes of several exercises share."""

import math
from collections.abc import Mapping
from typing import Any

from grader.authoring import AnyOf, Raises

# A log of 0 or a division by 0 raises in plain Python, and gives NaN in numpy.
UNDEFINED = AnyOf(Raises(ValueError), Raises(ZeroDivisionError), math.nan)
# An input that should be refused is let through, to give any value or the wrong exception.
UNGUARDED = AnyOf(0, ..., Raises(ZeroDivisionError), Raises(ValueError))
# Code written for exactly two items meets a list of another length.
WRONG_LENGTH = AnyOf(Raises(ValueError), Raises(IndexError), Raises(TypeError))


def ranked_first(scores: Mapping[Any, float]) -> AnyOf:
    """Every name that ties for the highest score."""
    best = max(scores.values())
    return AnyOf(*(name for name, score in scores.items() if score >= best - 1e-6))


def binary_views(counts: list[float]) -> list[list[float]]:
    """The proportions that code written for two classes ends up with."""
    total, first, second = sum(counts), counts[0], counts[1]
    views = [[count / total, 1 - count / total] for count in (first, second)]
    views.append([first / total, second / total])
    if first + second:
        views.append([first / (first + second), second / (first + second)])
    return views
