import math

from entropy import entropy
from log_base import entropy_in_base
from slips import UNDEFINED, UNGUARDED

from grader.authoring import mistake

Counts = list[float]


@mistake(of="entropy_in_base")
def always_bits(counts: Counts, base: float) -> object:
    """Your values are in bits, whatever base is asked for. Take the logarithms to that base."""
    return entropy(counts)


@mistake(of="entropy_in_base")
def natural_log(counts: Counts, base: float) -> object:
    """Your values are in nats, whatever base is asked for. math.log takes the base as a second
    argument."""
    return entropy_in_base(counts, math.e)


@mistake(of="entropy_in_base")
def base_ten(counts: Counts, base: float) -> object:
    """Your values are in base 10, whatever base is asked for. On a calculator that is "log", and
    the natural one is "ln"."""
    return entropy_in_base(counts, 10)


@mistake(of="entropy_in_base")
def converted_backwards(counts: Counts, base: float) -> object:
    """The conversion goes the wrong way. A larger base is a larger unit, so the number should
    shrink."""
    return entropy(counts) * math.log2(base)


@mistake(of="entropy_in_base")
def mixed_logs(counts: Counts, base: float) -> object:
    """Your result is an entropy in bits over a natural logarithm. Both logarithms must have one
    base."""
    return entropy(counts) / math.log(base)


@mistake(of="entropy_in_base")
def no_minus_sign(counts: Counts, base: float) -> object:
    """Your values have the wrong sign. Each log p is negative, and entropy never is."""
    return -entropy_in_base(counts, base)


@mistake(of="entropy_in_base")
def zero_unguarded(counts: Counts, base: float) -> object:
    """A count of 0 breaks your code, because log 0 is undefined in every base. Skip that class."""
    return UNDEFINED if 0 in counts else entropy_in_base(counts, base)


@mistake(of="entropy_in_base")
def empty_node_accepted(counts: Counts, base: float) -> object:
    """A node with no examples has no entropy, and should raise ValueError. Yours does not."""
    return entropy_in_base(counts, base) if sum(counts) else UNGUARDED
