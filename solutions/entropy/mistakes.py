import math
from collections import Counter

from entropy import entropy
from proportions import proportions
from slips import UNDEFINED, UNGUARDED, WRONG_LENGTH, binary_views

from grader.authoring import AnyOf, mistake

Counts = list[float]
NATS = math.log(2)


def _terms(shares: list[float]) -> list[float]:
    return [-p * math.log2(p) for p in shares if p > 0]


def _binary(counts: Counts, unit: float = 1, *, guarded: bool = True) -> AnyOf:
    if len(counts) < 2:
        return AnyOf(0, WRONG_LENGTH, UNDEFINED)
    views = binary_views(counts)
    outcomes = [sum(_terms(view)) * unit if guarded or all(view) else UNDEFINED for view in views]
    if len(counts) == 2:
        return AnyOf(*outcomes)
    return AnyOf(*outcomes, WRONG_LENGTH, *([0, UNDEFINED] if 0 in counts[:2] else []))


@mistake(of="entropy")
def natural_log(counts: Counts) -> object:
    """Your values look like nats. The idea is right and the unit is not: a bare "log" is usually
    the natural one. Which logarithm gives bits?"""
    return entropy(counts) * NATS


@mistake(of="entropy")
def base_ten(counts: Counts) -> object:
    """Your values are those of the logarithm to base 10. Bits count halvings, so the base is 2."""
    return entropy(counts) * math.log10(2)


@mistake(of="entropy")
def base_is_class_count(counts: Counts) -> object:
    """Your values are those of a logarithm whose base is the number of classes. Bits are base 2,
    however many classes there are."""
    if len(counts) == 1:
        return AnyOf(0, UNDEFINED)
    bases = {len(counts), max(2, sum(count > 0 for count in counts))}
    return AnyOf(*(entropy(counts) / math.log2(base) for base in bases))


@mistake(of="entropy")
def no_minus_sign(counts: Counts) -> object:
    """Your values have the wrong sign. Each log p is negative, and entropy never is."""
    return -entropy(counts)


@mistake(of="entropy", same_as=[natural_log, no_minus_sign])
def negative_nats(counts: Counts) -> object:
    return -entropy(counts) * NATS


@mistake(of="entropy")
def zero_unguarded(counts: Counts) -> object:
    """A count of 0 breaks your code, because log 0 is undefined. A class with no examples adds
    nothing: skip it."""
    if 0 not in counts:
        return entropy(counts)
    return UNDEFINED if entropy(counts) else AnyOf(UNDEFINED, 0)  # a pure node may have a guard


@mistake(of="entropy")
def absent_class_zeroes(counts: Counts) -> object:
    """One empty class makes your whole result 0. Only that class's term is 0: the others may
    still be mixed."""
    return 0 if 0 in counts else entropy(counts)


@mistake(of="entropy")
def two_classes(counts: Counts) -> object:
    """Your result allows for two classes only. Entropy has one term for every class, however many
    there are."""
    return _binary(counts)


@mistake(of="entropy", same_as=[two_classes, natural_log])
def two_classes_in_nats(counts: Counts) -> object:
    return _binary(counts, NATS)


@mistake(of="entropy", same_as=[two_classes, zero_unguarded])
def two_classes_unguarded(counts: Counts) -> object:
    return _binary(counts, guarded=False)


@mistake(of="entropy", same_as=[two_classes, natural_log, zero_unguarded])
def two_classes_in_nats_unguarded(counts: Counts) -> object:
    return _binary(counts, NATS, guarded=False)


@mistake(of="entropy")
def counts_not_divided(counts: Counts) -> object:
    """Your result is what the formula gives on the counts themselves. It needs proportions: each
    count over the total."""
    return sum(_terms(counts))


@mistake(of="entropy")
def unweighted_surprises(counts: Counts) -> object:
    """Every class's surprise counts equally in your result. Weight each by its proportion p: a
    rare surprise seldom happens."""
    surprises = [-math.log2(p) for p in proportions(counts) if p > 0]
    return AnyOf(*(sum(surprises) / n for n in (1, len(surprises), len(counts))))


@mistake(of="entropy")
def counts_as_labels(counts: Counts) -> object:
    """Your result is the entropy of how often each number occurs in the list. The list already
    holds the counts: [9, 5] is 14 examples."""
    return entropy(list(Counter(counts).values()))


@mistake(of="entropy")
def returns_in_loop(counts: Counts) -> object:
    """Only the first class's term is in your result. Entropy has a term for every class."""
    first = _terms(proportions(counts))[0]
    return first if counts[0] else AnyOf(first, 0)


@mistake(of="entropy")
def last_term_only(counts: Counts) -> object:
    """Only the last class's term is in your result. Entropy adds up a term for every class."""
    last = _terms(proportions(counts))[-1]
    return last if counts[-1] else AnyOf(last, 0)


@mistake(of="entropy")
def gini_instead(counts: Counts) -> object:
    """This is the Gini impurity. Entropy weights each class's surprise, -log2 p."""
    return 1 - sum(p * p for p in proportions(counts))


@mistake(of="entropy")
def empty_node_accepted(counts: Counts) -> object:
    """A node with no examples has no entropy, and should raise ValueError. Yours does not."""
    return entropy(counts) if sum(counts) else UNGUARDED
