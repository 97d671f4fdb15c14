import pytest

from grader.core.errors import CourseError
from grader.course.loader import load_course
from tests.support import write

QUESTION = "title: T\nquestions:\n  - {id: q, points: 1, ask: Why, answer: x}\n"


def load(folder, text, order="[one]"):
    files = {
        "exercises/course.yaml": f"title: C\norder: {order}\n",
        "exercises/one/exercise.yaml": text,
    }
    return load_course(write(folder, files)).exercises[0]


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (QUESTION + "hint: [a]", "unknown key 'hint'. Did you mean 'hints'?"),
        (
            QUESTION.replace("points", "pionts"),
            "unknown key 'pionts' in 'questions[0]'. Did you mean 'points'?",
        ),
        (QUESTION + "title: Again", "line 4: the key 'title' appears twice"),
        (QUESTION.replace("title: T", ""), "the key 'title' is missing"),
        (
            QUESTION.replace("points: 1", "points: many"),
            "'questions[0].points': expected a number, got text",
        ),
        (QUESTION.replace("points: 1", "points: -1"), "'questions[0].points'"),
        (QUESTION.replace("id: q", "id: Q 1"), "not a valid id"),
        (QUESTION + "hints:\n  - Note: this", "Put the text in quotes"),
        (QUESTION + "hints:\n\t- a", "line 5"),
        (QUESTION + "needs: [two]", "not an earlier exercise"),
        (QUESTION + "vary: {x: f}", "not in 'given'"),
        (QUESTION + QUESTION.split("questions:\n")[1], "two questions have the id 'q'"),
        (QUESTION + "code: {points: 1, functions: [f]}", "one.py"),
        ("title: T", "nothing to mark"),
        ("", "the whole file"),
        (QUESTION + "given: " + "[" * 5000, "exercise.yaml"),
    ],
    ids=lambda value: value[-24:],
)
def test_errors_name_the_file_the_key_and_the_fix(tmp_path, text, says):
    with pytest.raises(CourseError) as raised:
        load(tmp_path, text)
    assert says in str(raised.value)
    assert "exercise.yaml" in str(raised.value)


def test_an_order_with_a_typo_gets_a_suggestion(tmp_path):
    with pytest.raises(CourseError, match="Did you mean 'one'"):
        load(tmp_path, QUESTION, order="[oen]")


def test_labels_stay_labels_and_numbers_are_numbers(tmp_path):
    exercise = load(
        tmp_path, QUESTION + "given: {x: [Yes, no, on, 007, 12:30, 2027-01-02, 1e-3, -4, .5]}"
    )
    assert exercise.given["x"] == ["Yes", "no", "on", "007", "12:30", "2027-01-02", 0.001, -4, 0.5]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    text = QUESTION.replace("title: T", "title: Café at 20 °C").replace("\n", "\r\n")
    assert load(tmp_path, text.encode(encoding)).title == "Café at 20 °C"


def test_a_file_that_yaml_forbids_is_refused_with_the_fix(tmp_path):
    with pytest.raises(CourseError, match="Save it as UTF-8"):
        load(tmp_path, QUESTION.replace("Why", "Café").encode("cp1252"))
