# You may use your earlier work:
#     from gini import gini
#     from information_gain import gini_gain


def best_threshold(values: list[float], labels: list[str]) -> float | None:
    """Return the threshold whose two children have the lowest weighted Gini impurity.

    The left child takes the values <= the threshold, and neither child may be empty. Any
    threshold that makes a best split is right, even if it lowers the impurity by nothing. The
    values may be in any order and may repeat, and there may be any number of classes. Return None
    only if all the values are equal.

    >>> best_threshold([30, 10, 20], ["Yes", "No", "No"])
    25.0
    """
    raise NotImplementedError
