import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.course.loader import load_course
from grader.course.questions import lesson_paper
from grader.course.solutions import Solutions
from grader.marking.answers import mark_answers
from grader.submission.model import Answer, Answers
from tests.support import ROOT


@pytest.fixture(scope="module")
def mark():
    course = load_course(ROOT)
    paper = lesson_paper(Solutions(course), course.exercises)

    def marked(name, text):
        exercise, question = name.split(".")
        answers = Answers("answers.yaml", None, {exercise: {question: Answer(text, 1)}})
        [(item, found)] = [
            pair for pair in mark_answers(exercise, paper, answers) if pair[0].id == question
        ]
        return " ".join([item.status, *(each.id for each in found)])

    return marked


@pytest.mark.parametrize(
    ("question", "texts", "verdict"),
    [
        (
            "entropy.cricket",
            ["0.94", ".940", "0,940", "0.940 bits", "≈0.94", "9.4e-1", "0.939", "0.94 Bit"],
            "passed",
        ),
        ("entropy.cricket", ["0.9", "1"], "failed too_few_decimals"),
        ("entropy.cricket", ["0.652", "0.65 nats"], "failed natural_log"),
        ("entropy.cricket", ["0.937", "0.943", "77"], "failed"),
        (
            "entropy.cricket",
            ["0.940 nats", "94%", "about one", "nan", "0.94 or 0.65"],
            "unreadable",
        ),
        ("entropy.another_node", ["0.5"], "failed"),  # several mistakes lead here, so none is named
        ("proportions.share_of_yes", ["9/14", "64.3%", "0.643"], "passed"),
        ("log_base.lopsided", ["0.198", "0.199"], "passed"),
        ("first_split.best_gain", ["0.246", "0.247"], "passed"),
        (
            "first_split.best_feature",
            ["weather", " WEATHER ", "A", "a)", "(A)", "A. Weather"],
            "passed",
        ),
        (
            "first_split.best_feature",
            ["Outlook", "E", "Weather or Wind", "B. Weather"],
            "unreadable",
        ),
        ("entropy.trend", ["A"], "failed trend_rises"),
        ("threshold.best_cut", ["97.5", "97,50"], "passed"),
        ("purity.safest", ["10/0", "10 / 0"], "passed"),
    ],
)
def test_answers_are_read_as_meant_and_never_guessed(mark, question, texts, verdict):
    assert {text: mark(question, text) for text in texts} == dict.fromkeys(texts, verdict)


@given(st.text() | st.text("0123456789.,/e-% "))
def test_any_text_gets_a_verdict(mark, text):
    for question in ("entropy.cricket", "threshold.best_cut"):
        assert mark(question, text).split()[0] in ("passed", "failed", "unreadable")
