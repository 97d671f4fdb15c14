from collections.abc import Iterator
from pathlib import Path

from first_split import Rows, gains
from tree import Tree, build_tree, groups, predict

from grader.authoring import Diagram, Working, table, working


def _nodes(tree: Tree, rows: Rows, target: str, path: str) -> Iterator[tuple[str, str, str]]:
    counts = ", ".join(f"{len(part)} {label}" for label, part in groups(rows, target).items())
    if isinstance(tree, str):
        yield path or "root", counts, f"leaf {tree}"
        return
    feature = tree["feature"]
    gain = abs(gains(rows, [feature], target)[feature])
    yield path or "root", counts, f"split on {feature}, gain {gain:.3f}"
    for value, part in groups(rows, feature).items():
        yield from _nodes(tree["branches"][value], part, target, f"{path} > {value}".lstrip(" >"))


@working(of="build_tree")
def node_by_node(rows: Rows, features: list[str], target: str) -> Working:
    steps = list(_nodes(build_tree(rows, features, target), rows, target, ""))
    return Working(
        "Where features or labels tie, either is right.",
        table(["node", "rows", "what to do"], steps),
    )


@working(of="predict")
def way_down(tree: Tree, row: dict[str, str]) -> Working:
    steps, node = [], tree
    while isinstance(node, dict):
        value = row[node["feature"]]
        known = value in node["branches"]
        steps.append(f"{node['feature']} is {value}" + ("" if known else ", which has no branch"))
        node = node["branches"].get(value, node["default"])
    return Working(f"{'; '.join(steps) or 'The tree is a leaf'}: {predict(tree, row)}.")


_CRICKET = Path(__file__).parents[2] / "exercises" / "first_split" / "cricket.csv"
_HEADER, *_DAYS = (line.split(",") for line in _CRICKET.read_text().split())

cricket_tree = Diagram(
    of="build_tree",
    title="Your tree for the cricket table",
    arguments=[[dict(zip(_HEADER, day, strict=True)) for day in _DAYS], _HEADER[1:-1], _HEADER[-1]],
    label="feature",
    children="branches",
)
