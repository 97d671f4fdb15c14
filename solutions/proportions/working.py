from proportions import proportions

from grader.authoring import Working, table, working


@working(of="proportions")
def shares(counts: list[float]) -> Working:
    rows = [(f"{count:g}", p) for count, p in zip(counts, proportions(counts), strict=True)]
    conclusion = f"Each count is divided by the total, {sum(counts):g}."
    return Working(conclusion, table(["count", "p"], rows), r"p_i = \frac{n_i}{n}")
