import math

from surprise import surprise

from grader.authoring import Curve, Working, table, working


@working(of="surprise")
def steps(p: float) -> Working:
    return Working(
        f"The surprise is {surprise(p) + 0:.4f} bits.",
        table(["p", "log2 p", "-log2 p"], [(f"{p:g}", math.log2(p), surprise(p))]),
        r"-\log_2 p",
    )


curve = Curve(
    of="surprise",
    title="Surprise",
    x_label="probability p",
    y_label="bits",
    points=[(n / 32, [n / 32]) for n in (1, 2, 3, *range(4, 33, 2))],
)
