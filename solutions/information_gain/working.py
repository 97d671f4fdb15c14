from collections.abc import Callable

from entropy import entropy
from gini import gini
from information_gain import Counts, decrease

from grader.authoring import Working, table, working


def _steps(
    impurity: Callable[[Counts], float], symbol: str, parent: Counts, children: list[Counts]
) -> Working:
    nodes = [(child, sum(child) / sum(parent)) for child in children if sum(child)]
    rows = [("/".join(map(str, c)), share, impurity(c), share * impurity(c)) for c, share in nodes]
    before, gain = impurity(parent) + 0, abs(decrease(impurity, parent, children))
    measure = "entropy" if impurity is entropy else "Gini impurity"
    return Working(
        f"The parent has {before:.4f} and the children {abs(before - gain):.4f}: "
        f"a gain of {gain:.4f}.",
        table(["child", "share", impurity.__name__, "weighted"], rows),
        rf"{symbol}(\text{{parent}}) - \sum_k \frac{{n_k}}{{n}} {symbol}(\text{{child}}_k)",
        quantities={
            f"the children's {measure}; the gain is what is left of the parent's": before - gain,
            f"the parent's {measure}, before the children's is taken off": before,
            "the gain": gain,
        },
    )


@working(of="information_gain")
def in_bits(parent: Counts, children: list[Counts]) -> Working:
    return _steps(entropy, "H", parent, children)


@working(of="gini_gain")
def by_gini(parent: Counts, children: list[Counts]) -> Working:
    return _steps(gini, "G", parent, children)
