"""What a release wrote opens in this one, and gives the same marks.

`0.1.0/` holds the files of that release, unedited but for the engine's wheel, which is left out.
The work in it is synthetic.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.support import check, edit, gradebook, grader, result_of


@pytest.fixture
def term(tmp_path):
    return shutil.copytree(Path(__file__).with_name("0.1.0"), tmp_path / "term")


def marks(result):
    return [
        (
            exercise["id"],
            exercise["score"],
            [(item["id"], item["status"], item["score"]) for item in exercise["items"]],
            [each["id"] for each in exercise["diagnoses"] if each["kind"] == "misconception"],
        )
        for exercise in result["exercises"]
    ]


def stored_marks(term, name):
    return marks(json.loads((term / "expected" / name).read_bytes()))


def scores(out):
    columns = ("score", "max_score", "surprise", "extremes")
    return {name: [row[column] for column in columns] for name, row in gradebook(out).items()}


def test_a_course_is_still_sound_and_its_cases_are_current(term):
    grader("verify", "--course", term / "course", "--seeds", 3, expect=0)
    assert "are current" in grader("freeze", "--course", term / "course", expect=0).said


def test_a_marks_folder_is_regraded_to_the_same_marks(term):
    out = term / "marks"
    before = scores(out), [marks(result_of(out, name)) for name in ("007", "b2")]
    grader("grade", "submissions", "--set", "set", "--out", "marks", cwd=term, expect=0)
    assert (scores(out), [marks(result_of(out, name)) for name in ("007", "b2")]) == before
    assert before[0]["b2"] == ["9.5", "18", "5.5", "4"]


def test_a_set_takes_a_late_student_and_changes_nobody_else(term):
    sheet = (term / "set/handouts/007/sheet.html").read_bytes()
    edit(term / "roster.csv", "c3,", "d4,Synthetic Four,\nc3,")
    grader("generate", "set", "--roster", "roster.csv", cwd=term, expect=0)
    assert (term / "set/handouts/007/sheet.html").read_bytes() == sheet
    assert check(term / "set/handouts/d4")["max_score"] == 18
    assert check(term / "submissions/007", "--set", term / "set")["score"] == 18


def test_a_handout_gives_the_same_practice_marks(term):
    assert marks(check(term / "handout")) == stored_marks(term, "handout.json")
    grader("lesson", cwd=term / "handout", expect=0)


def test_a_workspace_keeps_its_marks_and_its_hints(term):
    work = term / "workspace"
    marker = work / ".grader/workspace.json"
    marker.write_text(marker.read_text().replace("/srv/term", term.as_posix()))
    grader("list", "--course", term / "course", cwd=work, expect=0)
    assert marks(check(".", cwd=work)) == stored_marks(term, "workspace.json")
    assert "Look at this part" in grader("hint", "surprise", cwd=work, expect=0).said
    assert "Hint 2 of 3" in grader("hint", "surprise", cwd=work, expect=0).said


def test_a_set_is_amended_and_the_next_run_says_whose_marks_changed(term):
    edit(
        term / "course/exercises/surprise/exercise.yaml",
        "id: rare\n    points: 1",
        "id: rare\n    points: 3",
    )
    said = grader("amend", "set", "--course", "course", cwd=term, expect=0).said
    assert "surprise.rare: worth 3, and was 1, for 3 of 3" in said
    said = grader("grade", "submissions", "--set", "set", "--out", "marks", cwd=term, expect=0).said
    assert "007: 18 of 18 to 20 of 20 (+2)" in said
