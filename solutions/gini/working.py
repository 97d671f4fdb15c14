from gini import gini
from node_working import two_class_points
from proportions import proportions

from grader.authoring import Curve, Working, table, working


@working(of="gini")
def squares(counts: list[float]) -> Working:
    rows = [(f"{n:g}", p, p * p) for n, p in zip(counts, proportions(counts), strict=True)]
    return Working(
        f"The squares add up to {1 - gini(counts):.4f}, and 1 minus that is {gini(counts):.4f}.",
        table(["count", "p", "p squared"], rows),
        r"G = 1 - \sum_i p_i^2",
        quantities={
            "the sum of the squares; the impurity is what that leaves of 1": 1 - gini(counts),
            "the Gini impurity": gini(counts),
        },
    )


curve = Curve(
    of="gini",
    title="Gini impurity of two classes",
    x_label="share of the first class",
    y_label="impurity",
    points=two_class_points(),
)
