"""The geometry of the pictures. The templates turn it into SVG."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

from grader.core.result import DrawnNode, Plot

LEFT, RIGHT, TOP, BOTTOM = 46, 386, 12, 212
_WILD = 3  # the student's values are drawn up to this many times the true curve's range
_CHARACTER_WIDTH, _LEVEL_HEIGHT = 7.6, 92


class Axes(NamedTuple):
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    expected: str  # SVG paths
    yours: str
    dots: str
    gaps: str
    remark: str


def _ticks(low: float, high: float) -> list[float]:
    rough = ((high - low) or 1) / 4
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * size for size in (1, 2, 2.5, 5, 10) if power * size >= rough)
    first, last = math.floor(low / step + 1e-4), math.ceil(high / step - 1e-4)
    return [step * n for n in range(first, max(last, first + 1) + 1)]


def axes(plot: Plot) -> Axes:
    reach = _WILD * max(map(abs, plot.expected))
    yours = [y if y is not None and abs(y) <= reach else None for y in plot.yours]
    heights = [0, *plot.expected, *(y for y in yours if y is not None)]
    xs, ys = _ticks(min(plot.xs), max(plot.xs)), _ticks(min(heights), max(heights))

    def across(x: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * (x - xs[0]) / (xs[-1] - xs[0]), 1)

    def up(y: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (y - ys[0]) / (ys[-1] - ys[0]), 1)

    columns = [across(x) for x in plot.xs]
    points = [y is not None and f"{x} {up(y)}" for x, y in zip(columns, yours, strict=True)]
    runs = [
        [str(point) for point in run] for drawn, run in itertools.groupby(points, bool) if drawn
    ]
    gaps = [x for x, point in zip(columns, points, strict=True) if not point]
    agree = all(
        y is not None and abs(y - right) < 1e-4
        for y, right in zip(yours, plot.expected, strict=True)
    )
    remark = "× marks where yours gave no number, or one far off the chart." if gaps else ""
    return Axes(
        [(across(x), f"{x:g}") for x in xs],
        [(up(y), f"{y:g}") for y in ys],
        "M" + "L".join(f"{x} {up(y)}" for x, y in zip(columns, plot.expected, strict=True)),
        "".join("M" + "L".join(run) for run in runs),
        "".join(f"M{point}h0" for run in runs for point in run),
        "".join(f"M{x - 4:.1f} {BOTTOM - 4}l8 8m0 -8l-8 8" for x in gaps),
        "The two agree." if agree else remark,
    )


class Box(NamedTuple):
    x: float
    y: float
    width: float
    label: str
    is_leaf: bool
    edge: str
    remark: str
    parent: tuple[float, float] | None


class Layout(NamedTuple):
    width: float
    height: float
    boxes: list[Box]


def layout(root: DrawnNode) -> Layout:
    boxes = list(_boxes(root, "", 0, 18, None))
    return Layout(_width(root, ""), max(box.y for box in boxes) + 18, boxes)


def _width(node: DrawnNode, edge: str) -> float:
    own = _CHARACTER_WIDTH * max(len(node.label), len(edge), len(node.remark), 4) + 36
    return round(max(own, sum(_width(child, label) for label, child in node.children)), 1)


def _boxes(
    node: DrawnNode, edge: str, left: float, y: float, parent: tuple[float, float] | None
) -> Iterator[Box]:
    x = round(left + _width(node, edge) / 2, 1)
    yield Box(
        x,
        y,
        round(_CHARACTER_WIDTH * len(node.label) + 22, 1),
        node.label,
        not node.children,
        edge,
        node.remark,
        parent,
    )
    left = x - sum(_width(child, label) for label, child in node.children) / 2
    for label, child in node.children:
        yield from _boxes(child, label, left, y + _LEVEL_HEIGHT, (x, y))
        left += _width(child, label)
