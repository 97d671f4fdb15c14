from collections.abc import Callable

from gain_slips import Measured, slips_of
from slips import UNDEFINED, UNGUARDED
from variance import mean, variance

from grader.authoring import AnyOf, mistake

Values = list[float]


def _measured(children: list[Values], spread: Callable[[Values], float] = variance) -> Measured:
    parent = [value for child in children for value in child]
    shares = [len(child) / len(parent) for child in children]
    return Measured(spread(parent), shares, [spread(child) if child else 0 for child in children])


def _reduction(children: list[Values], spread: Callable[[Values], float]) -> float:
    split = _measured(children, spread)
    return split.parent - sum(split.terms)


in_reduction = slips_of("variance_reduction", _measured)


@mistake(of="variance")
def standard_deviation(values: Values) -> object:
    """This is the standard deviation. Variance has no square root."""
    return variance(values) ** 0.5


@mistake(of="variance")
def n_minus_one(values: Values) -> object:
    """Your result is over n - 1, as when estimating from a sample. A leaf's error is a plain mean,
    over n."""
    n = len(values)
    return variance(values) * n / (n - 1) if n > 1 else AnyOf(0, UNDEFINED)


@mistake(of="variance")
def sum_of_squares(values: Values) -> object:
    """This is the sum of the squared distances. Variance is their mean."""
    return variance(values) * len(values)


@mistake(of="variance")
def squared_too_late(values: Values) -> object:
    """You get 0 even for values that differ. Distances above and below the mean cancel out unless
    each is squared first."""
    return 0


@mistake(of="variance")
def absolute_deviation(values: Values) -> object:
    """This is the mean distance from the mean. Variance is the mean of the squared distances."""
    return mean([abs(value - mean(values)) for value in values])


@mistake(of="variance", same_as=[squared_too_late])
def absolute_deviation_squared(values: Values) -> object:
    return absolute_deviation(values) ** 2


@mistake(of="variance")
def mean_not_subtracted(values: Values) -> object:
    """This is the mean of the values' own squares. Variance squares their distances from the
    mean."""
    return mean([value**2 for value in values])


@mistake(of="variance")
def empty_node_accepted(values: Values) -> object:
    """A node with no values has no variance, and should raise ValueError. Yours does not."""
    return variance(values) if values else UNGUARDED


@mistake(of="variance_reduction", same_as=[standard_deviation])
def deviation_reduction(children: list[Values]) -> object:
    return _reduction(children, standard_deviation)


@mistake(of="variance_reduction", same_as=[sum_of_squares])
def squares_reduction(children: list[Values]) -> object:
    return _reduction(children, sum_of_squares)


@mistake(of="mean")
def median_predicted(values: Values) -> object:
    """This is the middle value. The prediction with the least squared error is the mean."""
    return sorted(values)[len(values) // 2]
