"""new, freeze and verify, and the manual's own example."""

import json
import os
import re
import subprocess
import sys

import pytest

from tests.support import (
    NATS,
    ROOT,
    check,
    copy_course,
    diagnoses,
    edit,
    environment,
    gradebook,
    grader,
    write,
)


def test_the_bundled_course_is_sound():
    assert "The course is sound." in grader("verify", cwd=ROOT, expect=0).said


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("surprise.py", "-math.log2", "+math.log2"),
        ("checks.py", "[0, 0.0, 1.01]", "[0, 0.0, 0.01]"),
    ],
)
def test_an_edit_counts_even_with_the_same_size_and_time(tmp_path, file, old, new):
    path = copy_course(tmp_path) / "solutions/surprise" / file
    verify = ("verify", "--only", "surprise", "--course", tmp_path)
    grader(*verify, env={"PYTHONDONTWRITEBYTECODE": ""}, expect=0)
    assert list(path.parent.glob("__pycache__/surprise.*"))
    before = path.stat()
    edit(path, old, new)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    grader(*verify, env={"PYTHONDONTWRITEBYTECODE": ""}, expect=1)


def test_a_new_course_has_hidden_cases_of_its_own(tmp_path):
    grader("new", "course", tmp_path, expect=0)
    ours, public = (
        json.loads((root / "solutions/gini/cases.json").read_text())["families"]["many_classes"][
            "hidden"
        ]
        for root in (tmp_path, ROOT)
    )
    assert len([case for case in ours if case not in public]) > 25
    assert "current" in grader("freeze", cwd=tmp_path, expect=0).said


def test_the_scaffold_passes_verify_at_once(tmp_path):
    assert "not in a course" in grader("new", "exercise", "spread", cwd=tmp_path, expect=2).said
    grader("new", "course", ".", "--empty", cwd=tmp_path, expect=0)
    grader("new", "exercise", "spread", cwd=tmp_path, expect=0)
    grader("verify", cwd=tmp_path, expect=0)
    for name, says in [
        ("spread", "already there"),
        ("random", "already uses"),
        ("My-Id", "not a valid id"),
    ]:
        assert says in grader("new", "exercise", name, cwd=tmp_path, expect=2).said


def test_the_manuals_exercise_is_verified_handed_out_and_graded(tmp_path):
    manual = (ROOT / "docs/writing-exercises.md").read_text(encoding="utf-8")
    files = dict(re.findall(r"```\w+\n# (\w+/celsius/[\w.]+)\n(.*?)```", manual, re.S))
    assert len(files) == 6
    assert sum(len(text.splitlines()) for text in files.values()) < 40
    grader("new", "course", ".", "--empty", cwd=tmp_path, expect=0)
    write(tmp_path, files)
    for step in (["freeze"], ["verify"], ["generate", "set", "--students", 2]):
        grader(*step, cwd=tmp_path, expect=0)
    right, wrong = (tmp_path / "set/handouts" / name for name in ("student001", "student002"))
    write(wrong, {"celsius.py": "def celsius(fahrenheit):\n    return fahrenheit * 5 / 9\n"})
    assert diagnoses(check(wrong), "celsius") == ["no_offset"]
    degrees = int(re.search(r"(\d+) °F", (right / "sheet.html").read_text(encoding="utf-8"))[1])
    edit(right / "answers.yaml", "convert: ", f"convert: {(degrees - 32) / 1.8:.1f}")
    write(right, {"celsius.py": "def celsius(f):\n    return (f - 32) / 1.8\n"})
    grader("grade", "set/handouts", "--set", "set", "--out", "marks", cwd=tmp_path, expect=0)
    assert [row["score"] for row in gradebook(tmp_path / "marks").values()] == ["5", "0"]


@pytest.mark.parametrize(
    ("file", "old", "new", "says"),
    [
        (
            "solutions/gini/inputs.py",
            "randint(3, 12)",
            "randint(3, 12)\nmore = many_classes",
            "Run `grader freeze`",
        ),
        ("solutions/gini/inputs.py", "rng.randint(3, 12)", "2", "is not sound"),
        ("exercises/gini/gini.py", "counts: list", "sizes: list", "Make them agree"),
        ("exercises/gini/gini.py", "raise NotImplementedError", "return 0", "no longer a stub"),
        (
            "solutions/gini/checks.py",
            "def test_empty",
            "@pytest.mark.weight(3)\ndef test_empty",
            "earns 30%",
        ),
        ("solutions/gini/checks.py", "def test_any_node", "def test_cricket", "Rename"),
        (
            "solutions/gini/checks.py",
            "cases.many_classes",
            "cases.many_classes[:3]",
            "hidden cases",
        ),
        (
            "solutions/gini/gini.py",
            "from proportions",
            "import yaml\nyaml.dump\nfrom proportions",
            "'needs' or 'packages'",
        ),
        (
            "solutions/gini/mistakes.py",
            "return 1 - gini(counts)",
            "return gini(counts)",
            "no_one_minus earns full marks",
        ),
        (
            "solutions/gini/mistakes.py",
            "return 1 - gini(counts)",
            "return gini(counts) / 2",
            "is diagnosed as",
        ),
        (
            "solutions/gini/key.yaml",
            "answer: disagree",
            "answer: disagre",
            "Did you mean 'disagree'?",
        ),
        ("exercises/gini/exercise.yaml", "gini([1] * classes)", "'0.5'", "gives its answer away"),
        (
            "exercises/gini/exercise.yaml",
            "hints:\n",
            "hints:\n  - return 1 - sum(p**2 for p in proportions(counts))\n",
            "quotes the reference",
        ),
        ("exercises/gini/exercise.yaml", r"\sum_i", r"\summ_i", "not LaTeX"),
    ],
)
def test_verify_finds_each_fault_and_gives_its_fix(tmp_path, file, old, new, says):
    edit(copy_course(tmp_path) / file, old, new)
    assert says in grader("verify", "--only", "gini", "--seeds", 2, cwd=tmp_path, expect=1).said


def test_verify_finds_a_check_that_an_untouched_stub_passes(tmp_path):
    call = "expect_raises(student.gini, ValueError, cases.empty)"
    edit(copy_course(tmp_path) / "solutions/gini/checks.py", call, "pass")
    assert "not 'missing'" in grader("verify", "--only", "gini", cwd=tmp_path, expect=1).said


def test_verify_finds_a_private_file_among_the_exercises(tmp_path):
    write(copy_course(tmp_path), {"exercises/gini/key.yaml": "a: b"})
    assert (
        "Move it to solutions/" in grader("verify", "--only", "gini", cwd=tmp_path, expect=1).said
    )


def test_one_checks_file_runs_under_plain_pytest(tmp_path):
    write(copy_course(tmp_path), {"work/entropy.py": NATS})
    pytest_run = [sys.executable, "-m", "pytest", "solutions/entropy/checks.py"]
    options = {"cwd": tmp_path, "env": environment(), "capture_output": True, "text": True}
    assert "5 passed" in subprocess.run(pytest_run, **options).stdout
    assert (
        "4 failed, 1 passed"
        in subprocess.run([*pytest_run, "--student-code=work"], **options).stdout
    )


def test_checks_may_use_fixtures_parameters_and_plain_asserts(tmp_path):
    write(
        copy_course(tmp_path),
        {
            "work/entropy.py": NATS,
            "solutions/entropy/checks.py": """
import pytest

@pytest.fixture
def even():
    return [4, 4]

def test_fixture(student, even):
    assert student.entropy(even) == pytest.approx(1)

@pytest.mark.parametrize("size", [1, 2])
def test_pure(student, size):
    assert student.entropy([size]) == 0

def test_loop(student, reference, cases):
    for (counts,) in cases.many_classes:
        assert student.entropy(counts) == pytest.approx(reference.entropy(counts))
""",
        },
    )
    items = check("work", "--only", "entropy", cwd=tmp_path)["exercises"][0]["items"][:4]
    assert [(each["id"], each["status"]) for each in items] == [
        ("fixture", "failed"),
        ("pure[1]", "passed"),
        ("pure[2]", "passed"),
        ("loop", "failed"),
    ]
    assert [items[n]["example"]["call"] for n in (0, 3)] == [
        "entropy([4, 4])",
        "entropy([2, 1, 1])",
    ]


def test_a_fixed_question_is_not_taken_for_redrawn_because_one_name_holds_another(tmp_path):
    exercise = """
title: Sums
given: {n: 2}
vary: {n: larger}
questions:
  - {id: redrawn, points: 1, ask: Double it, answer: 2 * n}
  - {id: fixed, points: 1, ask: Round it, answer: round(7654.4)}
"""
    files = {
        "exercises/course.yaml": "title: Course",
        "exercises/sums/exercise.yaml": exercise,
        "solutions/sums/inputs.py": "larger = lambda rng: rng.randint(3, 99)",
    }
    grader("lesson", "--course", ".", cwd=write(tmp_path, files), expect=0)
    page = (tmp_path / "lesson.html").read_text(encoding="utf-8")
    assert ("<b>4.000</b>" in page, "7654" in page) == (True, False)
    grader("verify", cwd=tmp_path, expect=0)


def test_editing_a_questions_generator_leaves_the_code_cases_current(tmp_path):
    edit(copy_course(tmp_path) / "solutions/count_shapes.py", "range(2, 26)", "range(2, 27)")
    assert "are current" in grader("freeze", "--course", tmp_path, expect=0).said
