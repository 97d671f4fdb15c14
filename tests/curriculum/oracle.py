"""Every computed question's answer, from SciPy, scikit-learn and `statistics` alone."""

import math
import statistics
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import stats
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier

Counts = Sequence[float]
Rows = Sequence[Mapping[str, str]]


def bits(counts: Counts) -> float:
    return float(stats.entropy(counts, base=2))


def gini(counts: Counts) -> float:
    """The impurity of a tree's root, with one example a class that weighs its count."""
    stump = DecisionTreeClassifier().fit([[0]] * len(counts), range(len(counts)), counts)
    return float(stump.tree_.impurity[0])


def information_gain(children: Sequence[Counts]) -> float:
    """The mutual information of child and class."""
    return mutual_info_score(None, None, contingency=np.array(children)) / math.log(2)


def gini_gain(children: Sequence[Counts]) -> float:
    filled = [child for child in children if any(child)]
    after = statistics.fmean(map(gini, filled), weights=list(map(sum, filled)))
    return gini(np.sum(children, axis=0)) - after


def gain_ratio(children: Sequence[Counts]) -> float:
    split_information = bits(np.sum(children, axis=1))
    return information_gain(children) / split_information if split_information else 0.0


def feature_gains(rows: Rows, features: Sequence[str], target: str) -> dict[str, float]:
    column = {name: [row[name] for row in rows] for name in (*features, target)}
    return {
        name: mutual_info_score(column[name], column[target]) / math.log(2) for name in features
    }


def best_feature(rows: Rows, features: Sequence[str], target: str) -> str:
    gains = feature_gains(rows, features, target)
    return max(gains, key=gains.__getitem__)


def best_threshold(values: Sequence[float], labels: Sequence[str]) -> float:
    stump = DecisionTreeClassifier(max_depth=1).fit([[value] for value in values], labels)
    return float(stump.tree_.threshold[0])


def _next_split(rows: Rows, features: Sequence[str], target: str) -> str:
    """The best feature under the root's largest mixed branch; of equal ones, the first."""
    root = best_feature(rows, features, target)
    branches = [[other for other in rows if other[root] == row[root]] for row in rows]
    mixed = [branch for branch in branches if len({row[target] for row in branch}) > 1]
    return best_feature(max(mixed, key=len), [name for name in features if name != root], target)


def _leaf_bits(leaf: str) -> float:
    return bits([int(count) for count in leaf.split("/")])


# Each takes the question's given values by name.
_ANSWERS = {
    ("purity", "safest"): lambda leaves: min(leaves, key=_leaf_bits),
    ("purity", "most_mixed"): lambda leaves: max(leaves, key=_leaf_bits),
    ("proportions", "share_of_yes"): lambda counts: statistics.fmean([1, 0], weights=counts),
    ("surprise", "likely"): lambda p: math.log2(1 / p),
    ("surprise", "middling"): lambda p: math.log2(1 / p),
    ("surprise", "rare"): lambda p: math.log2(1 / p),
    ("surprise", "more_informative"): lambda chances: str(min(chances)),
    ("entropy", "cricket"): bits,
    ("entropy", "another_node"): bits,
    ("log_base", "balanced"): lambda node, counts: float(stats.entropy(node)),
    ("log_base", "lopsided"): lambda counts: float(stats.entropy(counts)),
    ("log_base", "mirrored"): lambda counts: float(stats.entropy(counts[::-1])),
    ("gini", "cricket"): gini,
    ("gini", "maximum"): lambda classes: gini([1] * classes),
    ("weights", "before"): lambda counts, weight: gini(counts),
    ("weights", "after"): lambda counts, weight: gini([counts[0], counts[1] * weight]),
    ("information_gain", "wind"): information_gain,
    ("information_gain", "wind_gini"): gini_gain,
    ("first_split", "best_feature"): lambda table: best_feature(**table),
    ("first_split", "best_gain"): lambda table: max(feature_gains(**table).values()),
    ("gain_ratio", "weather"): gain_ratio,
    ("variance", "prediction"): lambda values: statistics.fmean(values),
    ("variance", "squared_error"): lambda values: float(statistics.pvariance(values)),
    ("threshold", "best_cut"): lambda incomes, defaulted: f"{best_threshold(incomes, defaulted):g}",
    ("tree", "next_split"): lambda table: _next_split(**table),
}
_CONCEPTS = {
    ("entropy", "trend"),
    ("log_base", "symmetry"),
    ("gini", "meaning"),
    ("information_gain", "comparing"),
    ("information_gain", "criteria"),
    ("gain_ratio", "day"),
    ("tree", "pure_leaves"),
}


def expected_answer(
    exercise_id: str, question_id: str, given: Mapping[str, Any]
) -> float | str | None:
    """A number, or the text of the right option; None for a concept question, which is fixed."""
    question = exercise_id, question_id
    return None if question in _CONCEPTS else _ANSWERS[question](**given)
