"""A set is handed out as one download, and can be corrected but never mixed with another."""

import shutil
import subprocess
import zipfile

import pytest

from grader.course.manifest import read_manifest
from tests.classroom import layouts
from tests.support import RIGHT, command, copy_course, edit, environment, grader, write

ROSTER = "id,name,email\n0071,Ada Roe,ada@example.edu\n0072,Bo Poe,bo@example.edu\n"
ONLY = ["--only", "entropy,gini"]


@pytest.fixture
def run(tmp_path):
    def in_the_folder(*arguments, expect=0, cwd=tmp_path):
        return grader(*arguments, cwd=cwd, expect=expect).said

    write(tmp_path, {"roster.csv": ROSTER})
    copy_course(tmp_path / "course")
    options = ["--roster", "roster.csv", "--course", "course", "--seed", "hush-hush", *ONLY]
    in_the_folder("generate", "hw", *options)
    return in_the_folder


def test_the_download_becomes_a_students_own(run, tmp_path):
    handout = layouts.unpacked(tmp_path / "hw/handout.zip")
    assert "--student YOUR-ID" in run("check", cwd=handout, expect=2)
    for mistyped in ("71", "0073", "Ada Roe"):
        assert "no questions for" in run("start", ".", "--student", mistyped, cwd=handout, expect=2)
    assert not (handout / "sheet.html").exists()

    run("start", ".", "--student", "0071", cwd=handout)
    own = tmp_path / "hw/handouts/0071"
    assert (handout / "sheet.html").read_bytes() == (own / "sheet.html").read_bytes()
    edit(handout / "answers.yaml", "trend: ", "trend: A")
    run("start", ".", "--student", "ADA@example.edu", cwd=handout)
    assert "trend: A" in (handout / "answers.yaml").read_text()
    assert "answers.yaml.1.bak" in run("start", ".", "--student", "0072", cwd=handout)
    assert "trend: A" in (handout / "answers.yaml.1.bak").read_text()


def test_the_download_names_nobody_and_holds_no_key(run, tmp_path):
    with zipfile.ZipFile(tmp_path / "hw/handout.zip") as archive:
        sheets = archive.read("engine/sheets.json").decode()
        text = sheets + archive.read("practice.json").decode()
    secrets = ['"0071"', "Ada", "example.edu", "hush-hush", '"key"', '"answer"']
    assert [each for each in secrets if each in text] == []
    assert "Cricket was played" in sheets


def test_the_download_stays_small(tmp_path):
    sizes = []
    for students in (1, 41):
        grader("generate", tmp_path, "--students", students, expect=0)
        sizes.append((tmp_path / "handout.zip").stat().st_size)
    assert sizes[0] + 999 * (sizes[1] - sizes[0]) / 40 < 5_000_000


def test_an_edited_course_gives_another_id_from_the_same_seed(run, tmp_path):
    edit(tmp_path / "course/solutions/count_shapes.py", "range(2, 26)", "range(2, 27)")
    options = ["--roster", "roster.csv", "--course", "course", "--seed", "hush-hush", *ONLY]
    run("generate", "again", *options)
    assert read_manifest(tmp_path / "hw").set_id != read_manifest(tmp_path / "again").set_id


def test_handouts_are_never_made_without_their_keys(run, tmp_path):
    shutil.move(tmp_path / "hw/private", tmp_path / "safe")
    assert "private folder back" in run("generate", "hw", "--students", 3, expect=2)


def test_two_runs_at_once_leave_one_whole_set(tmp_path):
    runs = [
        subprocess.Popen(command("generate", tmp_path, "--students", 8, *ONLY), env=environment())
        for _ in range(2)
    ]
    assert 0 in [each.wait() for each in runs]
    set_id = read_manifest(tmp_path).set_id
    assert [set_id in p.read_text() for p in tmp_path.glob("handouts/*/answers.yaml")] == [True] * 8


def test_a_change_that_was_not_amended_is_never_ignored(run, tmp_path):
    write(tmp_path / "class/0071", {"gini.py": RIGHT["gini.py"]})
    grade = ["grade", "class", "--set", "hw", "--out", "marks"]
    edit(tmp_path / "course/exercises/gini/exercise.yaml", "points: 8", "points: 9")
    assert "grader amend hw --course course" in run(*grade, "--course", "course", expect=2)
    edit(tmp_path / "hw/private/course/exercises/gini/exercise.yaml", "points: 8", "points: 10")
    assert "grader amend hw" in run(*grade, expect=2)
    assert "worth 9" in run("amend", "hw", "--course", "course")
    run(*grade, "--course", "course")
    assert "nothing was changed" in run("amend", "hw", "--course", "course")


def test_keys_are_worked_out_again_from_what_was_asked(run, tmp_path):
    before = read_manifest(tmp_path / "hw").paper("0072")["gini"][0]
    exercise = tmp_path / "course/exercises/gini/exercise.yaml"
    edit(exercise, "answer: gini(counts)", "answer: gini(counts) + 1")
    edit(exercise, "What is the Gini impurity?", "What is the Gini impurity, plus one?")
    edit(tmp_path / "course/solutions/count_shapes.py", "range(2, 26)", "range(30, 60)")
    assert "gini.cricket: reworded, for 2 of 2" in run("amend", "hw", "--course", "course")
    after = read_manifest(tmp_path / "hw").paper("0072")["gini"][0]
    assert after.text == before.text.replace("?", ", plus one?")
    assert after.key.answer == pytest.approx(before.key.answer + 1)
    assert read_manifest(tmp_path / "hw").set_id in (
        tmp_path / "hw/private/earlier/1/manifest.json"
    ).read_text("utf-8")
    assert "plus one" in (tmp_path / "hw/handouts/0072/sheet.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("hints:", "  - {id: more, points: 1, ask: More, answer: '1'}\nhints:", "it is new"),
        ("      minority: That", "      extra: Other\n      minority: That", "other options"),
        ("functions: [gini]", "functions: [gini], forbid: [sum]", "it forbids more"),
        ("answer: gini(counts)", "answer: gini(counts)\n    decimals: 5", "more decimals"),
    ],
)
def test_an_edit_that_changes_what_was_asked_is_refused(run, tmp_path, old, new, says):
    before = (tmp_path / "hw/private/manifest.json").read_bytes()
    edit(tmp_path / "course/exercises/gini/exercise.yaml", old, new)
    assert says in run("amend", "hw", "--course", "course", expect=2)
    assert (tmp_path / "hw/private/manifest.json").read_bytes() == before
