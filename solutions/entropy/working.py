import math

from entropy import entropy
from node_working import log_table, two_class_points

from grader.authoring import Curve, Working, working


@working(of="entropy")
def terms(counts: list[float]) -> Working:
    return Working(
        f"The terms add up to {entropy(counts) + 0:.4f} bits.",
        log_table(counts, "log2", math.log2),
        r"H = -\sum_i p_i \log_2 p_i",
        quantities={"the entropy": entropy(counts), "minus the entropy": -entropy(counts)},
    )


curve = Curve(
    of="entropy",
    title="Entropy of two classes",
    x_label="share of the first class",
    y_label="bits",
    points=two_class_points(),
)
