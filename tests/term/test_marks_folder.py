"""Marks are a function of the set, the hand-ins and staff's decisions."""

import random
import shutil

import pytest

from tests.classroom import layouts
from tests.support import NATS, RIGHT, copy_course, edit, gradebook, grader, result_of, write

ONLY = ["--only", "entropy,gini"]
HEADER = "student,exercise,score,comment,adjust,due\n"
STUDENTS = ["ada", "bo", "cy", "di"]
HAND_INS = [RIGHT, RIGHT | {"entropy.py": NATS}, {"gini.py": RIGHT["gini.py"]}, {"hw.zip": "PK"}]
DECISIONS = [
    "{},,10,On paper,,",
    "{},entropy,3.5,,,",
    "{},gini.meaning,0,,,",
    "{},gini,,See me,,",
    "{},,,,-10%,",
    "{},,,,,2027-01-09",
    "*,entropy.trend,1,For all,,",
]


def files_in(marks):
    paths = (path for path in marks.rglob("*") if "earlier" not in path.relative_to(marks).parts)
    return {str(p.relative_to(marks)): p.is_file() and p.read_bytes() for p in paths}


@pytest.mark.parametrize("seed", range(4))
def test_after_any_changes_the_folder_is_that_of_one_fresh_run(seed, tmp_path):
    rng = random.Random(seed)
    for step in range(5):
        work = {
            student: {name: text.encode() for name, text in rng.choice(HAND_INS).items()}
            if student == "ada" or rng.random() < 0.7
            else {}
            for student in STUDENTS
        }
        pack = rng.choice([layouts.canvas, layouts.moodle, layouts.folders])
        download = pack(work, tmp_path / str(step), late=rng.sample(STUDENTS, 1))
        rows = [row.format(rng.choice(STUDENTS)) for row in rng.sample(DECISIONS, rng.randrange(4))]
        has_sheet = pack is not layouts.folders and rng.random() < 0.5
        options = [download.submissions, "--sheet" if has_sheet else "--roster", download.roster]
        overrides = {"overrides.csv": HEADER + "\n".join(rows)}
        write(tmp_path / "marks", overrides if step else {})
        remembered = ["--late-penalty", 10] * (step == 0)
        grader("grade", *options, *ONLY, *remembered, "--out", "marks", cwd=tmp_path, expect=0)

    write(tmp_path, overrides)
    fresh = ["grade", *options, *ONLY, "--late-penalty", 10, "--out", "fresh"]
    grader(*fresh, cwd=tmp_path, expect=0)
    shutil.copy(tmp_path / "overrides.csv", tmp_path / "fresh")
    grader(*fresh, cwd=tmp_path, expect=0)
    assert files_in(tmp_path / "marks") == files_in(tmp_path / "fresh")


@pytest.fixture
def grade(tmp_path):
    write(tmp_path, {"roster.csv": "id,name\nada,Ada Roe\nbo,Bo Poe\n"})
    write(tmp_path / "class/ada", RIGHT | {"entropy.py": NATS})

    def run(*options, rows=None, expect=0):
        if rows is not None:
            write(tmp_path, {"marks/overrides.csv": HEADER + "\n".join(rows)})
        arguments = ["class", "--out", "marks", "--roster", "roster.csv", *ONLY, *options]
        run.said = grader("grade", *arguments, cwd=tmp_path, expect=expect).said
        return gradebook(tmp_path / "marks")

    assert run()["ada"]["score"] == "17"
    return run


def test_a_folder_is_refused_to_another_choice_or_set(grade, tmp_path):
    before = files_in(tmp_path / "marks")
    grade("--only", "gini", expect=2)
    assert "--only entropy,gini" in grade.said
    grader("generate", "hw", "--roster", "roster.csv", *ONLY, cwd=tmp_path, expect=0)
    grade("--set", "hw", expect=2)
    assert files_in(tmp_path / "marks") == before


@pytest.mark.parametrize(
    ("rows", "score"),
    [
        (["ada,,,,2,"], "19"),
        (["ada,,,,-10%,"], "15.3"),
        (["ada,entropy,,,-20%,"], "16"),
        (["ada,,20,,,", "ada,,,,-3,"], "17"),
        (["ada,,,,100,"], "24"),
        (["*,entropy.cricket,0,,,"], "15"),
        (["*,entropy.cricket,0,,,", "ada,entropy.cricket,1,,,"], "16"),
    ],
)
def test_decisions_come_to_what_a_person_would_work_out(grade, tmp_path, rows, score):
    book = grade(rows=rows)
    assert (book["ada"]["score"], book["bo"]["score"]) == (score, "")
    result = result_of(tmp_path / "marks", "ada")
    assert result["score"] == float(score)
    for decision in result["decisions"]:
        assert decision in book["ada"]["note"]
        assert decision in (tmp_path / "marks/index.html").read_text(encoding="utf-8")
    assert result["decisions"]


def test_a_mark_for_a_missing_student_is_out_of_the_whole(grade, tmp_path):
    book = grade(rows=["bo,gini,12,Shown in the lab,,"])
    assert (book["bo"]["score"], book["bo"]["max_score"]) == ("12", "24")
    assert "Score 12 / 24" in (tmp_path / "marks/students/bo/report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("row", "says"),
    [
        ("ada,entropy.trnd,1,,,", "'entropy.trend'?"),
        ("ada,,,,lots,", "2, -3 or -10%"),
        ("ada,,,,,1/2/2027", "not one clear date"),
        ("ada,gini,,,,2027-01-31", "Leave `exercise` blank"),
        ("ada,gini.meaning,2,,,", "from 0 to 1"),
    ],
)
def test_a_bad_row_names_its_line_and_nothing_is_written(grade, tmp_path, row, says):
    write(tmp_path, {"marks/overrides.csv": f"{HEADER}bo,,1,,,\n{row}"})
    before = files_in(tmp_path / "marks")
    grade(expect=2)
    assert "overrides.csv, line 3" in grade.said
    assert says in grade.said
    assert files_in(tmp_path / "marks") == before


def test_the_roster_is_followed(grade, tmp_path):
    write(tmp_path, {"roster.csv": "id,name\nada,Ada Rowe\n"})
    assert [row["name"] for row in grade().values()] == ["Ada Rowe"]


def test_a_deadline_is_spelt_out_and_remembered(tmp_path):
    work = {student: {"gini.py": RIGHT["gini.py"].encode()} for student in ("ada", "bo")}
    download = layouts.gradescope(work, tmp_path, late=["bo"])  # 3 January, 09:30 UTC

    def scores(*options):
        arguments = [download.submissions, "--out", "marks", "--only", "gini", *options]
        scores.said = grader("grade", *arguments, cwd=tmp_path, env={"TZ": "UTC"}, expect=0).said
        return [row["score"] for row in gradebook(tmp_path / "marks").values()]

    assert scores("--due", "2027-01-02", "--late-penalty", "25%") == ["8", "6"]
    assert "Due 2027-01-02 23:59:59+00:00" in scores.said
    assert scores() == ["8", "6"]
    assert scores("--due", "2027-01-02 09:00") == ["6", "4"]
    write(tmp_path, {"marks/overrides.csv": f"{HEADER}bo,,,,,2027-01-03"})
    assert scores() == ["6", "8"]
    assert scores("--due", "none") == ["8", "8"]


def test_a_plain_folder_is_said_to_have_no_times(grade):
    grade("--due", "2027-01-02")
    assert "have no times" in grade.said


def test_written_marks_are_kept_and_a_changed_answer_is_marked_again(tmp_path):
    course = copy_course(tmp_path / "course")
    question = "  - {id: why, points: 3, kind: written, ask: 'Why?'}\n"
    edit(course / "exercises/gini/exercise.yaml", "hints:", question + "hints:")
    for student in ("ada", "bo"):
        write(tmp_path / "class" / student, {"answers.yaml": f"gini:\n  why: =1+1: {student}\n"})
    write(tmp_path / "class/cy", {"gini.py": RIGHT["gini.py"]})
    sheet = tmp_path / "marks/written.csv"

    def scores():
        options = ["--out", "marks", "--course", course, "--only", "gini"]
        grader("grade", "class", *options, cwd=tmp_path, expect=0)
        return [row["score"] for row in gradebook(tmp_path / "marks").values()]

    assert scores() == ["", "", "8"]
    edit(sheet, "'=1+1: ada,,3,", "'=1+1: ada,2.5,3,Nearly")
    edit(sheet, "'=1+1: bo,,3,", "'=1+1: bo,1,3,Thin")
    assert scores() == scores() == ["2.5", "1", "8"]
    assert "Nearly" in (tmp_path / "marks/students/ada/report.html").read_text("utf-8")

    write(tmp_path / "class/ada", {"answers.yaml": "gini:\n  why: Second thoughts\n"})
    (tmp_path / "class/bo").rename(tmp_path / "bo")
    assert scores() == ["", "8"]
    assert "mark it again. It had 2.5. Nearly" in sheet.read_text()
    (tmp_path / "bo").rename(tmp_path / "class/bo")
    assert scores() == ["", "1", "8"]
