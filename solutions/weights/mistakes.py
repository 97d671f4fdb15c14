from weights import weighted_counts

from grader.authoring import mistake

Samples = list[float] | None
Classes = dict[str, float] | None


@mistake(of="weighted_counts")
def class_weights_ignored(
    labels: list[str], samples: Samples = None, classes: Classes = None
) -> object:
    """The class weights make no difference to your result. Multiply each example by its class's
    weight."""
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
    """You add an example's two weights. They multiply: weight 2 in a class of weight 3 counts
    as 6."""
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
    """When both kinds of weight are given, you use the sample weights alone. Use both."""
    return weighted_counts(labels, samples, None if samples else classes)
