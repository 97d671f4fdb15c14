"""The references against printed figures, independent libraries, and the laws of impurity."""

import csv
import math
import statistics
from types import SimpleNamespace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.utils.class_weight import compute_sample_weight

from grader.course.loader import load_course
from grader.course.solutions import Solutions
from tests.curriculum import oracle
from tests.curriculum.sample_marking import ROOT

FEATURES = ["Weather", "Temperature", "Humidity", "Wind"]

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)

nodes = st.lists(st.integers(0, 400).map(lambda n: n / 4), min_size=1, max_size=7).filter(any)
splits = st.lists(
    st.lists(st.integers(0, 30), min_size=3, max_size=3), min_size=1, max_size=5
).filter(lambda children: any(map(any, children)))
numbers = st.lists(st.integers(-50, 50), min_size=1, max_size=8)
letters = st.sampled_from("abc")
tables = st.lists(st.fixed_dictionaries(dict.fromkeys("ABCT", letters)), min_size=1, max_size=14)


def close(value):
    return pytest.approx(value, abs=1e-9)


def printed(value):
    return pytest.approx(value, abs=5e-6)


def parent_of(children):
    return [sum(column) for column in zip(*children, strict=True)]


def class_table(keys, labels):
    """One child for each key, as class counts."""
    pairs = list(zip(keys, labels, strict=True))
    return [[pairs.count((k, label)) for label in sorted(set(labels))] for k in sorted(set(keys))]


@pytest.fixture(scope="module")
def ref():
    """Every graded function of the course."""
    solutions = Solutions(load_course(ROOT))
    return SimpleNamespace(
        **{
            name: getattr(solutions.reference(exercise), name)
            for exercise in solutions.course.exercises
            for name in exercise.functions
        }
    )


@pytest.fixture(scope="module")
def cricket():
    with (ROOT / "exercises/first_split/cricket.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def split_on(rows, feature):
    return class_table([row[feature] for row in rows], [row["Play"] for row in rows])


@pytest.mark.parametrize(
    ("feature", "gain", "split_information", "ratio", "gini_decrease"),
    [
        ("Weather", 0.24675, 1.57741, 0.15643, 0.11633),
        ("Temperature", 0.02922, 1.55666, 0.01877, 0.01871),
        ("Humidity", 0.15184, 1.00000, 0.15184, 0.09184),
        ("Wind", 0.04813, 0.98523, 0.04885, 0.03061),
        ("Day", 0.94029, 3.80735, 0.24697, 0.45918),
    ],
)
def test_quinlans_weather_table(
    ref, cricket, feature, gain, split_information, ratio, gini_decrease
):
    children = split_on(cricket, feature)
    assert ref.information_gain([5, 9], children) == printed(gain)
    assert ref.entropy(list(map(sum, children))) == printed(split_information)
    assert ref.gain_ratio([5, 9], children) == printed(ratio)
    assert ref.gini_gain([5, 9], children) == printed(gini_decrease)


def test_quinlans_tree(ref, cricket):
    sunny = {"feature": "Humidity", "branches": {"High": "No", "Normal": "Yes"}, "default": "No"}
    rain = {"feature": "Wind", "branches": {"Weak": "Yes", "Strong": "No"}, "default": "Yes"}
    assert ref.build_tree(cricket, FEATURES, "Play") == {
        "feature": "Weather",
        "branches": {"Sunny": sunny, "Overcast": "Yes", "Rain": rain},
        "default": "Yes",
    }
    children = split_on([row for row in cricket if row["Weather"] == "Sunny"], "Humidity")
    assert ref.information_gain([3, 2], children) == printed(0.97095)


def test_tan_steinbach_and_kumars_incomes(ref):
    incomes = [60, 70, 75, 85, 90, 95, 100, 120, 125, 220]
    labels = ["Yes" if income in (85, 90, 95) else "No" for income in incomes]
    cut = ref.best_threshold(incomes, labels)
    children = class_table([income <= cut for income in incomes], labels)
    assert 95 <= cut < 100
    assert ref.gini([7, 3]) - ref.gini_gain([7, 3], children) == printed(0.3)


@seeded
@given(nodes, st.floats(1.1, 20))
def test_a_node_agrees_with_scipy_and_scikit_learn(ref, counts, base):
    assert ref.entropy(counts) == close(oracle.bits(counts))
    assert ref.entropy_in_base(counts, base) == close(stats.entropy(counts, base=base))
    assert ref.gini(counts) == close(oracle.gini(counts))


@seeded
@given(splits)
def test_a_split_agrees_with_scikit_learn(ref, children):
    parent = parent_of(children)
    assert ref.information_gain(parent, children) == close(oracle.information_gain(children))
    assert ref.gini_gain(parent, children) == close(oracle.gini_gain(children))
    assert ref.gain_ratio(parent, children) == close(oracle.gain_ratio(children))


@seeded
@given(st.lists(st.tuples(letters, st.integers(0, 9)), min_size=1))
def test_weights_agree_with_scikit_learn(ref, examples):
    labels, own = map(list, zip(*examples, strict=True))
    by_class = {label: ord(label) / 40 for label in labels}
    weights = compute_sample_weight(by_class, labels) * own
    totals = {k: weights[[label == k for label in labels]].sum() for k in by_class}
    assert ref.weighted_counts(labels, own, by_class) == close(totals)
    assert ref.weighted_counts(labels) == ref.class_counts(labels)


@seeded
@given(tables)
def test_the_best_split_has_the_most_mutual_information(ref, rows):
    gains = oracle.feature_gains(rows, "ABC", "T")
    assert gains[ref.best_split(rows, list("ABC"), "T")] == close(max(gains.values()))


@seeded
@given(st.lists(st.tuples(st.integers(-9, 9), letters), min_size=2, max_size=12))
def test_the_best_threshold_is_as_good_as_scikit_learns(ref, examples):
    values, labels = map(list, zip(*examples, strict=True))
    assume(len(set(values)) > 1 and len(set(labels)) > 1)

    def gain(cut):
        return oracle.gini_gain(class_table([value <= cut for value in values], labels))

    theirs = oracle.best_threshold(values, labels)
    assert gain(ref.best_threshold(values, labels)) == close(gain(theirs))


@seeded
@given(st.lists(numbers, min_size=1, max_size=4))
def test_variance_reduction_is_the_variance_of_the_childrens_means(ref, children):
    means = [statistics.fmean(child) for child in children for _ in child]
    assert ref.variance(children[0]) == close(statistics.pvariance(children[0]))
    assert ref.variance_reduction([*children, []]) == close(statistics.pvariance(means))


@seeded
@given(st.floats(0.01, 1), st.floats(0.01, 1))
def test_the_surprises_of_independent_events_add(ref, p, q):
    assert ref.surprise(p * q) == close(ref.surprise(p) + ref.surprise(q))
    assert 2 ** -ref.surprise(p) == close(p)


@pytest.mark.parametrize("measure", ["entropy", "gini"])
@seeded
@given(counts=nodes, scale=st.floats(0.1, 50), rng=st.randoms())
def test_impurity_ignores_order_scale_and_absent_classes(ref, measure, counts, scale, rng):
    impurity = getattr(ref, measure)
    alike = rng.sample([0, *(count * scale for count in counts)], len(counts) + 1)
    assert impurity(alike) == close(impurity(counts))


@seeded
@given(nodes)
def test_impurity_lies_between_a_pure_node_and_an_even_one(ref, counts):
    assert sum(ref.proportions(counts)) == close(1)
    assert 0 <= ref.entropy(counts) <= math.log2(len(counts)) + 1e-9
    assert 0 <= ref.gini(counts) <= 1 - 1 / len(counts) + 1e-9


@seeded
@given(splits)
def test_a_split_never_adds_impurity_nor_removes_more_than_there_is(ref, children):
    parent = parent_of(children)
    assert -1e-9 <= ref.information_gain(parent, children) <= ref.entropy(parent) + 1e-9
    assert -1e-9 <= ref.gini_gain(parent, children) <= ref.gini(parent) + 1e-9
    assert -1e-9 <= ref.gain_ratio(parent, children) <= 1 + 1e-9


@seeded
@given(tables)
def test_a_full_tree_gives_each_row_the_commonest_label_of_the_rows_like_it(ref, rows):
    tree = ref.build_tree(rows, list("ABC"), "T")
    for row in rows:
        alike = [other["T"] for other in rows if all(other[name] == row[name] for name in "ABC")]
        assert ref.predict(tree, row) in statistics.multimode(alike)
