"""The keys of the lesson's questions, and of each student's own variants."""

import pytest

from grader.course.loader import load_course
from grader.course.questions import lesson_paper
from grader.course.solutions import Solutions
from grader.marking.hidden import HiddenRubric
from grader.marking.sound_variants import variants_of
from tests.curriculum import oracle
from tests.curriculum.sample_marking import ROOT

STUDENTS = 40
COURSE = load_course(ROOT)

LESSON = {
    "purity": {"safest": "10/0", "most_mixed": "5/5"},
    "proportions": {"share_of_yes": 0.64286},
    "surprise": {"likely": 0, "middling": 1, "rare": 3, "more_informative": "0.1"},
    "entropy": {"cricket": 0.94029, "another_node": 1, "trend": "It falls from 1 bit to 0"},
    "log_base": {
        "balanced": 0.69315,
        "lopsided": 0.19852,
        "mirrored": 0.19852,
        "symmetry": "It stays the same, in every base",
    },
    "gini": {"cricket": 0.45918, "maximum": 0.5, "meaning": "That they are of different classes"},
    "weights": {"before": 0.45918, "after": 0.46875},
    "information_gain": {
        "wind": 0.04813,
        "wind_gini": 0.03061,
        "comparing": "These numbers cannot tell us",
        "criteria": "They often choose alike, and neither is always better",
    },
    "first_split": {"best_feature": "Weather", "best_gain": 0.24675},
    "gain_ratio": {
        "weather": 0.15643,
        "day": "Each value occurs once, so every child is pure, and no new day matches any of them",
    },
    "variance": {"prediction": 40, "squared_error": 320},
    "threshold": {"best_cut": "97.5"},
    "tree": {"next_split": "Humidity", "pure_leaves": "Nothing certain follows"},
}


@pytest.fixture(scope="module")
def lesson():
    return lesson_paper(Solutions(COURSE), COURSE.exercises)


@pytest.fixture(scope="module")
def drawn():
    """By exercise, every question that any of the students was asked."""

    def draw(rubric, exercise):
        variants = variants_of(rubric, exercise, {})
        return [asked for n in range(STUDENTS) for asked in variants.draw("tests", str(n))]

    rubric = HiddenRubric(COURSE, COURSE.exercises)
    return {each.id: draw(rubric, each) for each in COURSE.exercises}


@pytest.mark.parametrize("exercise", [each.id for each in COURSE.exercises])
def test_the_lessons_keys(lesson, exercise):
    keys = {asked.id: asked.key.answer for asked in lesson[exercise]}
    assert keys == pytest.approx(LESSON[exercise], abs=5e-6)


@pytest.mark.parametrize("exercise", LESSON)
def test_each_variants_key_agrees_with_the_oracle(drawn, exercise):
    assert len(drawn[exercise]) == STUDENTS * len(LESSON[exercise])
    for asked in drawn[exercise]:
        expected = oracle.expected_answer(exercise, asked.id, asked.key.given)
        if expected is None:
            expected = LESSON[exercise][asked.id]
        assert asked.key.answer == pytest.approx(expected, abs=1e-9), asked.text


def test_guessing_that_weights_balance_a_node_earns_nothing(drawn):
    after = [asked for asked in drawn["weights"] if asked.id == "after"]
    assert min(0.5 - asked.key.answer for asked in after) > after[0].tolerance


def test_the_safest_leaf_is_not_merely_a_tiny_one(drawn):
    leaves = [leaf for asked in drawn["purity"] for leaf in asked.options]
    assert min(sum(map(int, leaf.split("/"))) for leaf in leaves) >= 8


def test_the_best_feature_leads_by_far_more_than_a_slip_in_rounding(drawn):
    for asked in drawn["first_split"]:
        *_, second, best = sorted(oracle.feature_gains(**asked.key.given["table"]).values())
        assert best - second >= 0.02
