import math

from log_base import entropy_in_base
from node_working import log_table, two_class_points

from grader.authoring import Curve, Working, working


@working(of="entropy_in_base")
def terms(counts: list[float], base: float) -> Working:
    name, unit = ("ln", "nats") if base == math.e else (f"log{base:g}", f"in base {base:g}")
    return Working(
        f"The terms add up to {entropy_in_base(counts, base) + 0:.4f} {unit}.",
        log_table(counts, name, lambda p: math.log(p, base)),
        r"H_b = -\sum_i p_i \log_b p_i",
    )


curve = Curve(
    of="entropy_in_base",
    title="Entropy of two classes, in base e",
    x_label="share of the first class",
    y_label="nats",
    points=two_class_points(math.e),
)
