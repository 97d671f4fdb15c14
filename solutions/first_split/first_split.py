from information_gain import Counts, information_gain, merged

Rows = list[dict[str, str]]


def branches(rows: Rows, feature: str, target: str) -> dict[str, Counts]:
    """The target's class counts under each value of the feature."""
    classes = sorted({row[target] for row in rows}, reverse=True)
    counts: dict[str, Counts] = {}
    for row in rows:
        counts.setdefault(row[feature], [0] * len(classes))[classes.index(row[target])] += 1
    return counts


def nodes(rows: Rows, feature: str, target: str) -> tuple[Counts, list[Counts]]:
    children = list(branches(rows, feature, target).values())
    return merged(children), children


def gains(rows: Rows, features: list[str], target: str) -> dict[str, float]:
    return {feature: information_gain(*nodes(rows, feature, target)) for feature in features}


def best_split(rows: Rows, features: list[str], target: str) -> str:
    return max(features, key=gains(rows, features, target).__getitem__)


def best_nodes(rows: Rows, features: list[str], target: str) -> tuple[Counts, list[Counts]]:
    return nodes(rows, best_split(rows, features, target), target)
