from proportions import class_counts, proportions
from slips import UNGUARDED, WRONG_LENGTH, binary_views

from grader.authoring import AnyOf, mistake


@mistake(of="class_counts")
def never_adds_up(labels: list[str]) -> object:
    """Every count is 1, even for a label that comes again."""
    return dict.fromkeys(labels, 1)


@mistake(of="class_counts")
def starts_at_zero(labels: list[str]) -> object:
    """Every count is one too low. The first time that you meet a label counts too."""
    return {label: count - 1 for label, count in class_counts(labels).items()}


@mistake(of="class_counts")
def returns_in_loop(labels: list[str]) -> object:
    """Only the first item of the list is in your result."""
    return {labels[0]: 1}


@mistake(of="class_counts")
def yes_no_only(labels: list[str]) -> object:
    """Only "Yes" and "No" are in your result. It should have whichever labels occur, and no
    others."""
    counts = {label: labels.count(label) for label in ("Yes", "No")}
    return AnyOf(counts, counts | {"No": len(labels) - counts["Yes"]})


@mistake(of="proportions", same_as=[returns_in_loop])
def first_share_only(counts: list[float]) -> object:
    return proportions(counts)[:1]


@mistake(of="proportions")
def two_classes(counts: list[float]) -> object:
    """Your result allows for two classes only. It needs a share for every count, however many there
    are."""
    if len(counts) == 2:
        return proportions(counts)
    return AnyOf(WRONG_LENGTH, *(binary_views(counts) if counts[1:] else []))


@mistake(of="proportions")
def divides_by_class_count(counts: list[float]) -> object:
    """Your shares are out of the number of classes. A share is out of the number of examples: the
    sum of the counts."""
    return [count / len(counts) for count in counts]


@mistake(of="proportions")
def divides_by_the_rest(counts: list[float]) -> object:
    """You compare each class with the others, which gives odds. A share is out of the whole
    node."""
    return [count / (sum(counts) - count) for count in counts]


@mistake(of="proportions")
def percentages(counts: list[float]) -> object:
    """These are percentages. A proportion lies between 0 and 1."""
    return [100 * p for p in proportions(counts)]


@mistake(of="proportions")
def floor_division(counts: list[float]) -> object:
    """Your shares are rounded down to whole numbers. A share keeps its fraction."""
    return [count // sum(counts) for count in counts]


@mistake(of="proportions")
def drops_zeros(counts: list[float]) -> object:
    """A class with count 0 is missing from your list. Keep it, with share 0, so that positions
    still line up."""
    return [p for p in proportions(counts) if p]


@mistake(of="proportions")
def empty_node_accepted(counts: list[float]) -> object:
    """A node with no examples has no proportions, and should raise ValueError. Yours does not."""
    return proportions(counts) if sum(counts) else UNGUARDED
