from grader.authoring import mistake


@mistake(of="nearest")
def city_blocks(X, point, k=1):
    """Your order is that of city-block distance. Euclidean distance squares each difference."""
    return abs(X - point).sum(axis=1).argsort(kind="stable")[:k]
