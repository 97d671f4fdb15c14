from weights import weighted_counts

from grader.authoring import AnyOf, Raises, mistake

Samples = list[float] | None
Classes = dict[str, float] | None


@mistake(of="weighted_counts")
def class_weights_ignored(
    labels: list[str], samples: Samples = None, classes: Classes = None
) -> object:
    """The class weights make no difference to your result. Each example's weight includes that of
    its class."""
    return weighted_counts(labels, samples)


@mistake(of="weighted_counts")
def sample_weights_ignored(
    labels: list[str], samples: Samples = None, classes: Classes = None
) -> object:
    """The sample weights make no difference to your result. Each example adds its own weight,
    not 1."""
    return weighted_counts(labels, None, classes)


@mistake(of="weighted_counts")
def weights_added(labels: list[str], samples: Samples = None, classes: Classes = None) -> object:
    """Your totals are those of an example's two weights added. They multiply: weight 2 in a class
    of weight 3 counts as 6."""
    by_sample, by_class = weighted_counts(labels, samples), weighted_counts(labels, None, classes)
    return {label: by_sample[label] + by_class[label] for label in by_sample}


@mistake(of="weighted_counts", same_as=[weights_added])
def added_when_both_given(
    labels: list[str], samples: Samples = None, classes: Classes = None
) -> object:
    combine = weights_added if samples and classes else weighted_counts
    return combine(labels, samples, classes)


@mistake(of="weighted_counts")
def one_kind_wins(labels: list[str], samples: Samples = None, classes: Classes = None) -> object:
    """When both kinds of weight are given, only the sample weights affect your result. Both
    should."""
    return weighted_counts(labels, samples, None if samples else classes)


@mistake(of="weighted_counts")
def last_weight_only(labels: list[str], samples: Samples = None, classes: Classes = None) -> object:
    """Each class ends up with the weight of just one example. Its total is that of all its
    examples."""
    last = dict(zip(labels, samples or [1] * len(labels), strict=True))
    return weighted_counts(list(last), list(last.values()), classes)


@mistake(of="weighted_counts")
def none_unhandled(labels: list[str], samples: Samples = None, classes: Classes = None) -> object:
    """Your code breaks when a kind of weight is left out. Treat None as a weight of 1 for
    everything."""
    right = weighted_counts(labels, samples, classes)
    if samples and classes:
        return right
    broken = AnyOf(Raises(TypeError, "NoneType"), Raises(AttributeError, "NoneType"))
    return AnyOf(broken, right) if samples or classes else broken


@mistake(of="weighted_counts")
def classes_evened_out(
    labels: list[str], samples: Samples = None, classes: Classes = None
) -> object:
    """You treat the classes as equally heavy. Weights need not balance a node: a class's total
    depends on its weight and on how many examples it has."""
    return dict.fromkeys(labels, 1)
