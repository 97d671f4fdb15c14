from variance import mean, variance, variance_reduction

from grader.authoring import Working, table, working

Values = list[float]


@working(of="mean")
def average(values: Values) -> Working:
    return Working(
        f"The {len(values)} values add up to {sum(values):g}: a mean of {mean(values):g}."
    )


@working(of="variance")
def distances(values: Values) -> Working:
    centre = mean(values)
    rows = [(f"{value:g}", f"{value - centre:g}", f"{(value - centre) ** 2:g}") for value in values]
    return Working(
        f"The mean is {centre:g}, and the mean of the squares is {variance(values):g}.",
        table(["value", "distance", "squared"], rows),
        r"\frac{1}{n} \sum_j (y_j - \bar{y})^2",
        quantities={
            "the mean": centre,
            "the variance": variance(values),
            "the sum of the squared distances; the variance is their mean": variance(values)
            * len(values),
        },
    )


@working(of="variance_reduction")
def weighted(children: list[Values]) -> Working:
    parent = [value for child in children for value in child]
    shares = [(child, len(child) / len(parent)) for child in children if child]
    rows = [(child, share, variance(child), share * variance(child)) for child, share in shares]
    return Working(
        f"The parent's variance is {variance(parent):.4f}. Less the weighted column, that leaves "
        f"{abs(variance_reduction(children)):.4f}.",
        table(["child", "share", "variance", "weighted"], rows),
        quantities={
            "the parent's variance, before the children's is taken off": variance(parent),
            "the children's variance; the reduction is what is left of the parent's": sum(
                row[-1] for row in rows
            ),
        },
    )
