"""Builds a synthetic class for the four core exercises: right and wrong, and no two files alike."""

import random
from collections.abc import Callable
from pathlib import Path

CORE = {"surprise": "surprise", "entropy": "entropy", "gini": "gini", "first_split": "best_split"}

_PLAIN = {
    "surprise": """import math

def surprise(p):
    if not 0 < p <= 1:
        raise ValueError("not a probability")
    return -math.log2(p)
""",
    "entropy": """import math

def entropy(counts):
    total = sum(counts)
    if total == 0:
        raise ValueError("empty node")
    return -sum(c / total * math.log2(c / total) for c in counts if c > 0)
""",
    "gini": """def gini(counts):
    total = sum(counts)
    if total == 0:
        raise ValueError("empty node")
    return 1 - sum((c / total) ** 2 for c in counts)
""",
    "first_split": """from collections import Counter
from entropy import entropy

def best_split(rows, features, target):
    def left(feature):
        groups = {}
        for row in rows:
            groups.setdefault(row[feature], Counter())[row[target]] += 1
        return sum(g.total() / len(rows) * entropy(list(g.values())) for g in groups.values())
    return min(features, key=left)
""",
}
_NUMPY = _PLAIN | {
    "entropy": """import numpy as np

def entropy(counts):
    total = np.sum(counts)
    if total == 0:
        raise ValueError("empty node")
    p = np.array([c for c in counts if c > 0]) / total
    return -np.sum(p * np.log2(p))
""",
    "gini": """import numpy as np

def gini(counts):
    total = np.sum(counts)
    if total == 0:
        raise ValueError("empty node")
    return 1 - np.sum((np.array(counts) / total) ** 2)
""",
}
# Each slip is a replacement in the right source. Some are named misconceptions, and some are not.
_SLIPS = {
    "surprise": [("log2", "log"), ("return -", "return "), ("return -", "return -p * ")],
    "entropy": [
        ("log2", "log"),
        (" if c > 0", ""),
        ("in counts", "in counts[:2]"),
        ("return -", "return -2 * "),
    ],
    "gini": [("1 - ", ""), ("** 2", "** 3"), ("return", "print(total)\n    return 0.5 *")],
    "first_split": [
        ("g.total() / len(rows)", "1 / len(groups)"),
        ("min(", "max("),
        ("in rows:", "in rows[1:]:"),
    ],
}
_COMMON_SLIPS = [
    (name, _SLIPS[name][at])
    for name, places in {
        "surprise": (0, 1),
        "entropy": (0, 1, 2),
        "gini": (0,),
        "first_split": (0, 1),
    }.items()
    for at in places
]
_ANSWERS = """surprise:
  likely: 0
  middling: 1
  rare: 3
  more_informative: 0.1
entropy:
  cricket: {entropy}
  another_node: 1
  trend: B
gini:
  cricket: 0.459
  maximum: 0.5
  meaning: B
first_split:
  best_feature: Weather
  best_gain: 0.247
"""


def submission(number: int, *, numpy: bool = True) -> dict[str, str]:
    """One in four uses numpy. One in three is all right; the rest get half their files wrong."""
    rng = random.Random(str(number))
    files = {
        "answers.yaml": _ANSWERS.format(
            entropy=rng.choice([0.94, 0.94, 0.652]) if number % 3 else 0.94
        )
    }
    for name, source in (_NUMPY if numpy and number % 4 == 3 else _PLAIN).items():
        if number % 3 and rng.random() < 0.5:
            source = source.replace(*rng.choice(_SLIPS[name]))
        renamed = source.replace("total = ", f"n{number} = total = ").replace(
            "left", f"left{number}"
        )
        files[f"{name}.py"] = f"# Synthetic submission {number}\n{renamed}"
    return files


def usual_submission(number: int) -> dict[str, str]:
    """Half are right. The others have one common mistake, which the course lists. No numpy."""
    files = submission(3 * number, numpy=False)
    if number % 2:
        name, slip = _COMMON_SLIPS[number // 2 % len(_COMMON_SLIPS)]
        files[f"{name}.py"] = files[f"{name}.py"].replace(*slip)
    return files


def build_class(
    folder: Path, size: int, make: Callable[[int], dict[str, str]] = submission
) -> Path:
    for number in range(size):
        student = folder / f"s{number:04}"
        student.mkdir(parents=True)
        for name, text in make(number).items():
            (student / name).write_text(text)
    return folder
