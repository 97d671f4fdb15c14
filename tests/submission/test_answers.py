from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.core.errors import SubmissionError
from grader.submission.answers import read_answers
from grader.submission.numbers import Number, read_number
from tests.submission.samples import quick


def read(text: str, encoding: str = "utf-8"):
    return read_answers(text.encode(encoding), "answers.yaml", ["entropy", "gain"])


def texts(answers) -> dict[str, str]:
    return {
        f"{exercise}.{question}": answer.text
        for exercise, given in answers.given.items()
        for question, answer in given.items()
        if not answer.problem
    }


def around(line: str) -> str:
    """A file with `line` as its fourth."""
    return (
        f"set: 007\nentropy:\n  before: Yes\n{line}\n  after: .940\ngain:\n  entropy:\n  z: 007\n"
    )


OTHERS = {"entropy.before": "Yes", "entropy.after": ".940", "gain.z": "007"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_values_stay_as_typed(encoding, newline):
    answers, notes = read(around("  Q: café  # why").replace("\n", newline), encoding)
    assert texts(answers) == OTHERS | {"entropy.q": "café"}
    assert (answers.set_id, answers.given["entropy"]["q"].line, notes) == ("007", 4, [])


def test_a_lone_minus_sign_is_not_taken_for_cp1252():
    assert texts(read("gain:\n  a: −1")[0]) == {"gain.a": "−1"}


@pytest.mark.parametrize(
    "line", ['  q: "0.5"', "  q: '0.5' # x", "  q:\n    0.5", "  q: |\n    0.5"]
)
def test_other_yaml_spellings(line):
    answers, notes = read(around(line))
    assert (texts(answers), notes) == (OTHERS | {"entropy.q": "0.5"}, [])


@pytest.mark.parametrize("text", ['{"gain": {"q": 0.50, "r": null}}', "gain: {q: 0.50}"])
def test_braces(text):
    assert texts(read(text)[0]) == {"gain.q": "0.50"}


@pytest.mark.parametrize(
    ("line", "fix"),
    [("  q:0.5", "space"), ("\tq: 0.5", "tab"), ("  q = 0.5", "colon"), ("q: 0.5", "indent")],
)
def test_a_clear_slip_is_read_as_meant_with_a_note(line, fix):
    answers, (note,) = read(around(line))
    assert texts(answers) == OTHERS | {"entropy.q": "0.5"}
    assert "line 4" in note and fix in note


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ("  q: H: 0.5", "second colon"),
        ('  q: "0.5', "quotation mark"),
        ("  q 0.5", "put a colon"),
        ("  q: 0.5\n  q: 0.6", "keep only one"),
        ("  q:\n    - 0.5", "not a list"),
    ],
)
def test_a_broken_line_costs_only_its_answer(line, fix):
    answers, _ = read(around(line))
    problem = answers.given["entropy"]["q"].problem
    assert texts(answers) == OTHERS
    assert "line 4" in problem and fix in problem


@pytest.mark.parametrize("heading", ["gain", " gain:", "GAIN :", "gain: 5"])
def test_a_slip_in_a_heading_loses_nothing(heading):
    assert texts(read(around("").replace("gain:", heading))[0]) == OTHERS


@pytest.mark.parametrize("text", ["a: &a [x]\nb: &b [*a, *a]", "a: " + "[" * 100_000, "a\0"])
def test_machinery_is_refused(text):
    with pytest.raises(SubmissionError, match=r"answers\.yaml was not read"):
        read(text)


@quick
@given(st.text(" \t:#'\"\\{}[]&*|-,x1é", max_size=15))
def test_no_answer_disturbs_another(value):
    with suppress(SubmissionError):
        assert texts(read(around(f"  q:{value}"))[0]).items() >= OTHERS.items()


@quick
@given(st.binary() | st.text(" \t\n:#'\"\\{}[]&*?!|-,x1").map(str.encode))
def test_any_file_is_read_or_refused(data):
    with suppress(SubmissionError):
        read_answers(data, "answers.yaml", ["x"])


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("0.94", Number(0.94, 2)),
        (".940", Number(0.94, 3)),
        ("0,940", Number(0.94, 3)),
        ("0.940 Bits", Number(0.94, 3, "bits")),
        ("≈0.94", Number(0.94, 2)),
        ("= −1", Number(-1, 0)),
        ("9/14", Number(9 / 14, None)),
        ("64.3%", Number(0.643, 3, percent=True)),
        ("9.4e-1", Number(0.94, 2)),
        ("1,250", Number(1.25, 3, maybe_thousands=True)),
    ],
)
def test_numbers(text, number):
    assert read_number(text) == number


@pytest.mark.parametrize(
    "text", ["", "nan", "inf", "1e999", "1/0", "about 1", "1 or 2", "1,2,3", "1 1/2", "1½", "2²"]
)
def test_not_numbers(text):
    assert read_number(text) is None


@quick
@given(st.floats(allow_nan=False, allow_infinity=False), st.text("0123456789.,/e-%≈ b٣"))
def test_any_number(value, noise):
    assert read_number(repr(value)).value == value
    read_number(noise)
