# You may use your earlier work:
#     from entropy import entropy
#     from information_gain import information_gain
#     from proportions import class_counts


def best_split(rows: list[dict[str, str]], features: list[str], target: str) -> str:
    """Return the name of the feature with the largest information gain.

    A split has one child for each value of the feature. The target may have any number of
    classes. Choose only among `features`. If several tie, even at a gain of 0, return any of them.

    >>> rows = [{"Sky": "Sun", "Wind": "Weak", "Play": "Yes"},
    ...         {"Sky": "Rain", "Wind": "Weak", "Play": "No"}]
    >>> best_split(rows, ["Sky", "Wind"], "Play")
    'Sky'
    """
    raise NotImplementedError
