def weighted_counts(
    labels: list[str],
    sample_weights: list[float] | None = None,
    class_weights: dict[str, float] | None = None,
) -> dict[str, float]:
    """Return the total weight of each label that occurs.

    sample_weights has one weight for each example, and class_weights one for each label.
    An example's weight is the two multiplied. Either may be left out or None, and is then all 1s.
    A weight may be 0.

    >>> weighted_counts(["Yes", "No", "Yes"], [1, 2, 0.5], {"Yes": 1, "No": 3})
    {'Yes': 1.5, 'No': 6}
    """
    raise NotImplementedError
