from typing import Any

from first_split import Rows, best_split

Tree = str | dict[str, Any]


def groups(rows: Rows, feature: str) -> dict[str, Rows]:
    found: dict[str, Rows] = {}
    for row in rows:
        found.setdefault(row[feature], []).append(row)
    return found


def build_tree(rows: Rows, features: list[str], target: str) -> Tree:
    labels = [row[target] for row in rows]
    majority = max(labels, key=labels.count)
    if len(set(labels)) == 1 or not features:
        return majority
    best = best_split(rows, features, target)
    rest = [feature for feature in features if feature != best]
    branches = {value: build_tree(part, rest, target) for value, part in groups(rows, best).items()}
    return {"feature": best, "branches": branches, "default": majority}


def predict(tree: Tree, row: dict[str, str]) -> str:
    while isinstance(tree, dict):
        tree = tree["branches"].get(row[tree["feature"]], tree["default"])
    return tree


def busiest(rows: Rows, features: list[str], target: str) -> tuple[str, str]:
    """The root's feature, and its value with the most rows that are still mixed."""
    root = best_split(rows, features, target)
    parts = groups(rows, root)
    return root, max(parts, key=lambda v: (len(groups(parts[v], target)) > 1, len(parts[v])))


def below(rows: Rows, features: list[str], target: str) -> dict[str, Any]:
    root, value = busiest(rows, features, target)
    rest = [feature for feature in features if feature != root]
    return {"rows": groups(rows, root)[value], "features": rest, "target": target}
