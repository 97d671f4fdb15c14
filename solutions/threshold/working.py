from gini import gini
from information_gain import merged
from threshold import best_threshold, cut_gains, sides

from grader.authoring import Working, table, working


@working(of="best_threshold")
def each_cut(values: list[float], labels: list[str]) -> Working:
    if (best := best_threshold(values, labels)) is None:
        return Working("All the values are equal, so there is nowhere to cut.")
    before = gini(merged(sides(values, labels, best)))
    left = {cut: abs(before - gain) for cut, gain in cut_gains(values, labels).items()}
    rows = [
        (f"{cut:g}", *("/".join(map(str, side)) for side in sides(values, labels, cut)), impurity)
        for cut, impurity in left.items()
    ]
    classes = "/".join(sorted(set(labels), reverse=True))
    return Working(
        f"The lowest is {left[best]:.4f}, at {best:g}.",
        table(["cut", f"left ({classes})", "right", "weighted Gini"], rows),
    )
