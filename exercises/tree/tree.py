# You may use your earlier work:
#     from first_split import best_split
#     from proportions import class_counts
#
# A tree is either a label (a leaf), or a dict like this one:
#     {"feature": "Sky", "branches": {"Sun": <a tree>, "Rain": <a tree>}, "default": "Yes"}


def build_tree(rows: list[dict[str, str]], features: list[str], target: str) -> str | dict:
    """Return the tree grown from these rows.

    A node is a leaf when its rows are pure or no feature is left. Any other node splits on the
    feature with the largest information gain, even if that is 0. It has a branch for each value
    in its rows, and does not use that feature again. A leaf, and a node's default, are the
    majority label of its rows. Any tie may go either way.

    >>> rows = [{"Sky": "Sun", "Play": "Yes"}, {"Sky": "Sun", "Play": "Yes"},
    ...         {"Sky": "Rain", "Play": "No"}]
    >>> build_tree(rows, ["Sky"], "Play")
    {'feature': 'Sky', 'branches': {'Sun': 'Yes', 'Rain': 'No'}, 'default': 'Yes'}
    """
    raise NotImplementedError


def predict(tree: str | dict, row: dict[str, str]) -> str:
    """Return the label that the tree gives this row.

    At a node that has no branch for the row's value, the answer is that node's default.

    >>> predict({"feature": "Sky", "branches": {"Rain": "No"}, "default": "Yes"}, {"Sky": "Fog"})
    'Yes'
    """
    raise NotImplementedError
