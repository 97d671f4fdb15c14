import math

from entropy import entropy
from gini import gini
from proportions import proportions
from slips import UNDEFINED, UNGUARDED, WRONG_LENGTH, binary_views

from grader.authoring import AnyOf, Raises, mistake

Counts = list[float]
_NO_XOR_OF_FLOATS = AnyOf(Raises(TypeError, "for ^"), Raises(TypeError, "bitwise_xor"))


def _binary(counts: Counts, scale: float = 1) -> AnyOf:
    if len(counts) < 2:
        return AnyOf(0, WRONG_LENGTH)
    forms = [form for p, q in binary_views(counts) for form in (1 - p * p - q * q, 2 * p * q)]
    outcomes = [form * scale for form in forms]
    if len(counts) == 2:
        return AnyOf(*outcomes)
    return AnyOf(*outcomes, WRONG_LENGTH, *([0, UNDEFINED] if 0 in counts[:2] else []))


@mistake(of="gini")
def two_classes(counts: Counts) -> object:
    """Your result allows for two classes only. Gini impurity takes away one square for every class,
    however many there are."""
    return _binary(counts)


@mistake(of="gini")
def half_value(counts: Counts) -> object:
    """Your value is half of the Gini impurity. Two draws can disagree in either order: Yes then
    No, or No then Yes."""
    return gini(counts) / 2


@mistake(of="gini", same_as=[half_value, two_classes])
def one_product(counts: Counts) -> object:
    return _binary(counts, 0.5)


@mistake(of="gini")
def one_minus_each(counts: Counts) -> object:
    """Your result has a 1 for every class. The squares are added up first, and that sum is taken
    from 1 once."""
    shares = proportions(counts)
    return AnyOf(sum(1 - p * p for p in shares), sum(1 - p * p for p in shares if p))


@mistake(of="gini")
def entropy_instead(counts: Counts) -> object:
    """This is the entropy. Gini impurity has no logarithm: it squares the proportions."""
    values = [entropy(counts), entropy(counts) * math.log(2)]
    return AnyOf(*values, UNDEFINED) if 0 in counts else AnyOf(*values)


@mistake(of="gini")
def no_one_minus(counts: Counts) -> object:
    """This is the chance that two draws agree, which is largest for a pure node. Impurity is 1
    minus that."""
    return 1 - gini(counts)


@mistake(of="gini")
def no_square(counts: Counts) -> object:
    """You get 0 even for a mixed node. The proportions themselves always add up to 1, and their
    squares do not."""
    return 1 - sum(proportions(counts))


@mistake(of="gini")
def caret_for_power(counts: Counts) -> object:
    """In Python `^` is not a power: it combines the bits of whole numbers. Write p ** 2."""
    return _NO_XOR_OF_FLOATS


@mistake(of="gini", same_as=[caret_for_power])
def caret_on_counts(counts: Counts) -> object:
    if not all(isinstance(count, int) for count in counts):
        return _NO_XOR_OF_FLOATS
    top, total = sum(int(count) ^ 2 for count in counts), int(sum(counts))
    return AnyOf(*(1 - top / bottom if bottom else UNDEFINED for bottom in (total ^ 2, total**2)))


@mistake(of="gini")
def misclassification(counts: Counts) -> object:
    """This is 1 - max p, the misclassification rate. Gini impurity uses every class's proportion,
    squared."""
    return 1 - max(proportions(counts))


@mistake(of="gini")
def counts_not_divided(counts: Counts) -> object:
    """Your result is what the formula gives on the counts themselves. It needs proportions: each
    count over the total."""
    return 1 - sum(count**2 for count in counts)


@mistake(of="gini")
def returns_in_loop(counts: Counts) -> object:
    """Only the first class's square is in your result. Every class has one."""
    shares = proportions(counts)
    return AnyOf(1 - shares[0] ** 2, 1 - next(p for p in shares if p) ** 2)


@mistake(of="gini")
def empty_node_accepted(counts: Counts) -> object:
    """A node with no examples has no impurity, and should raise ValueError. Yours does not."""
    return gini(counts) if sum(counts) else UNGUARDED
