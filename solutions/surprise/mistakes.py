import math

from slips import UNGUARDED
from surprise import surprise

from grader.authoring import Raises, mistake


@mistake(of="surprise")
def natural_log(p: float) -> object:
    """Your values look like nats. The idea is right and the unit is not: a bare "log" is usually
    the natural one. Which logarithm gives bits?"""
    return -math.log(p)


@mistake(of="surprise")
def base_ten(p: float) -> object:
    """Your values are those of the logarithm to base 10. Bits count halvings, so the base is 2."""
    return -math.log10(p)


@mistake(of="surprise")
def no_minus_sign(p: float) -> object:
    """Your values have the wrong sign. The logarithm of a probability is negative, and surprise is
    not."""
    return math.log2(p)


@mistake(of="surprise", same_as=[natural_log, no_minus_sign])
def negative_nats(p: float) -> object:
    return math.log(p)


@mistake(of="surprise")
def multiplies_by_p(p: float) -> object:
    """Your result is p times the surprise. That weighting belongs to entropy; one event's surprise
    has none."""
    return -p * math.log2(p)


@mistake(of="surprise", same_as=[multiplies_by_p, natural_log])
def weighted_nats(p: float) -> object:
    return -p * math.log(p)


@mistake(of="surprise")
def reciprocal(p: float) -> object:
    """This is 1/p. It grows the right way, but a certain event should have no surprise. Take its
    logarithm."""
    return 1 / p


@mistake(of="surprise")
def complement(p: float) -> object:
    """This is 1 - p, the chance that the event does not happen. Surprise uses a logarithm, so
    that each halving of p adds one bit."""
    return 1 - p


@mistake(of="surprise")
def certainty_refused(p: float) -> object:
    """You refuse p = 1. A certain event is allowed: its surprise is 0."""
    return Raises(ValueError) if p == 1 else surprise(p)


@mistake(of="surprise")
def range_unchecked(p: float) -> object:
    """A number that is no probability gets through. Raise ValueError unless 0 < p <= 1."""
    return surprise(p) if 0 < p <= 1 else UNGUARDED


@mistake(of="more_informative")
def likely_is_informative(chances: list[float]) -> object:
    """An event that you already expected tells you little."""
    return max(chances)
