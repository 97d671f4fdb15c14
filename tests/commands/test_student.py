"""start, check, hint, list and reset."""

import json
import shutil

import pytest

from tests.support import (
    CORE,
    ENTROPY,
    FULL,
    NATS,
    RIGHT,
    RIGHT_WITH_NUMPY,
    ROOT,
    check,
    copy_course,
    diagnoses,
    edit,
    exercise,
    gradebook,
    grader,
    item,
    linux_only,
    statuses,
    write,
)


@pytest.fixture
def work(tmp_path):
    grader("start", "work", *CORE, cwd=tmp_path, expect=0)
    return tmp_path / "work"


def test_a_fresh_workspace_is_not_started_and_says_what_is_next(work):
    done = grader("check", cwd=work, expect=1)
    assert done.said.count("not started") == 4
    assert "Next: surprise is not written yet. Fill it in at surprise.py:4." in done.said
    edit(work / "gini.py", "def gini", "import math\ndef gini")
    result = check(work)
    assert (result["score"], result["max_score"], result["format"]) == (0, FULL, 1)
    assert {i["status"] for each in result["exercises"] for i in each["items"]} == {"missing"}


@pytest.mark.parametrize("files", [RIGHT, RIGHT_WITH_NUMPY], ids=["plain", "numpy"])
def test_right_work_gets_full_marks(work, files):
    assert "Full marks" in grader("check", write(work, files), expect=0).said


def test_the_readme_shows_real_feedback(tmp_path):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    source, feedback = (
        part.split("```")[0]
        for part in readme.replace("```text\n", "```python\n").split("```python\n")[1:3]
    )
    grader("start", ".", cwd=tmp_path)
    write(tmp_path, {"entropy.py": source})
    assert grader("check", cwd=tmp_path, env={"COLUMNS": "80"}, expect=1).stdout == feedback


def test_start_never_overwrites_work(work):
    write(work, {"entropy.py": NATS, "answers.yaml": "mine"})
    (work / "gini.py").unlink()
    assert "left as they are" in grader("start", work, *CORE, expect=0).said
    assert (work / "entropy.py").read_text() == NATS
    assert (work / "answers.yaml").read_text() == "mine"
    assert (work / "gini.py").exists()


def test_stubs_can_be_edited_in_place_but_are_then_never_handed_out(tmp_path):
    course = copy_course(tmp_path / "course")
    write(course, {"exercises/entropy/entropy.py": ENTROPY})
    result = json.loads(grader("check", "--json", "-", cwd=course, expect=1).stdout)
    assert statuses(result, "entropy") == {"passed"}
    assert statuses(result, "gini") == {"missing"}
    assert "cricket:" in (course / "answers.yaml").read_text()
    for refused in (
        ["start", tmp_path / "w"],
        ["generate", tmp_path / "s", "--students", 1],
        ["reset", "entropy"],
    ):
        assert (
            "git restore exercises/entropy/entropy.py"
            in grader(*refused, cwd=course, expect=2).said
        )
    assert [path.name for path in tmp_path.iterdir()] == ["course"]


def test_a_workspace_remembers_its_course_but_a_handed_in_one_cannot_choose_it(tmp_path):
    course = copy_course(tmp_path / "course")
    edit(course / "exercises/gini/exercise.yaml", "points: 8", "points: 80")
    grader("start", tmp_path / "work", "--course", course, "--only", "gini", expect=0)
    assert check(tmp_path / "work")["max_score"] == 84
    moved = (tmp_path / "work").rename(tmp_path / "handed-in")
    assert "--course" in grader("check", moved, expect=2).said


def test_hints_come_one_more_each_time_for_the_current_exercise(work):
    write(work, {"entropy.py": NATS})
    grader("check", cwd=work)
    assert "Look at this part" in grader("hint", cwd=work, expect=0).said
    said = [grader("hint", cwd=work, expect=0).said for _ in range(4)]
    assert [text[:23] for text in said] == [f"Hint {n} of 3 for entropy" for n in (1, 2, 3, 3)]
    assert ("2." in said[0], "2." in said[1]) == (False, True)


def test_a_mistyped_id_gets_a_suggestion(work):
    for arguments in (["hint", "entorpy"], ["check", "--only", "entorpy"], ["reset", "entorpy"]):
        assert "Did you mean 'entropy'?" in grader(*arguments, cwd=work, expect=2).said


def test_reset_keeps_every_version_of_the_work(work):
    for source in (NATS, ENTROPY):
        write(work, {"entropy.py": source})
        grader("reset", "entropy", cwd=work, expect=0)
    assert [path.read_text() for path in sorted(work.glob("entropy.py.*"))] == [NATS, ENTROPY]
    assert statuses(check(work), "entropy") == {"missing"}


def test_list_shows_progress(work):
    write(work, {"answers.yaml": RIGHT["answers.yaml"], "entropy.py": ENTROPY})
    said = grader("list", cwd=work, expect=0).said
    assert "entropy done 12 / 12" in said
    assert "gini in progress 4 / 12" in said


def test_check_outside_any_work_says_how_to_start(tmp_path):
    assert "grader start" in grader("check", cwd=tmp_path, expect=2).said


@pytest.mark.parametrize("columns", [30, 80])
def test_the_terminal_report_fits_its_window(work, columns):
    write(work, RIGHT | {"entropy.py": NATS})
    lines = grader("check", cwd=work, env={"COLUMNS": str(columns)}).stdout.splitlines()
    assert max(map(len, lines)) <= columns
    assert "\x1b" not in "".join(lines)
    assert columns < 80 or len(lines) <= 24


def test_a_crash_shows_the_students_line_and_no_other_frame(work):
    write(
        work,
        RIGHT | {"gini.py": "def gini(counts):\n    total = 0\n    return counts[0] / total\n"},
    )
    said = grader("check", cwd=work).said
    assert "ZeroDivisionError" in said
    assert "gini.py:3 return counts[0] / total" in said
    assert "this divides by `total`, which is 0 here" in said
    assert "checks.py" not in said


@pytest.mark.parametrize("body", ["raise ValueError", "return 0", "return 1", "return 'Weather'"])
def test_a_constant_earns_next_to_nothing(tmp_path, body):
    names = ("surprise", "entropy", "gini", "best_split")
    write(tmp_path, {"all.py": "".join(f"def {name}(*arguments):\n    {body}\n" for name in names)})
    for each in check(tmp_path, *CORE)["exercises"]:
        code = sum(i["max_score"] for i in each["items"] if i["kind"] == "check")
        assert each["score"] <= 0.15 * code


def test_a_wrong_answer_is_diagnosed_and_revealed_only_on_request(work):
    write(work, {"answers.yaml": "entropy:\n  cricket: 0.652\n"})
    result = check(work)
    assert diagnoses(result, "entropy") == ["natural_log"]
    assert "0.94" not in json.dumps(exercise(result, "entropy"))
    revealed = item(check(work, "--reveal"), "entropy", "cricket")
    assert "0.940 bits" in revealed["message"]
    assert revealed["working"][0]["table"]["rows"][0] == ["9", "0.6429", "-0.6374", "0.4098"]


def test_the_pass_mark_sets_the_exit_code(work):
    write(work, RIGHT | {"gini.py": ""})  # 40 of 48
    assert [grader("check", work, "--pass-mark", mark).returncode for mark in (83, 84)] == [0, 1]


@linux_only
def test_checking_a_handed_in_folder_runs_none_of_its_course_and_follows_no_link(tmp_path):
    handed_in = write(copy_course(tmp_path / "theirs"), {".grader/workspace.json": "{}"})
    write(handed_in, {"solutions/gini/gini.py": f"open({str(tmp_path / 'ran')!r}, 'w')"})
    write(tmp_path, {"mine": "whole"})
    (handed_in / ".grader/.progress.json.partial").symlink_to(tmp_path / "mine")
    assert check(handed_in, cwd=tmp_path)["score"] == 0
    assert ((tmp_path / "ran").exists(), (tmp_path / "mine").read_text()) == (False, "whole")


def test_in_a_copy_of_this_repository_only_the_students_own_work_is_marked(tmp_path):
    clone = copy_course(tmp_path / "class/ada")
    for folder in ("templates", "tests", "benchmarks"):
        shutil.copytree(ROOT / folder, clone / folder, ignore=shutil.ignore_patterns("__pycache__"))
    write(clone, {"work/entropy.py": ENTROPY, "exercises/gini/gini.py": RIGHT["gini.py"]})
    said = grader("check", cwd=clone, expect=1).said
    assert ("Score 8 /" in said, said.count("not started"), "Note" in said) == (True, 12, False)
    assert "exercises/entropy/entropy.py:" in grader("check", "--only", "entropy", cwd=clone).said
    grader("grade", "class", "--out", "out", cwd=tmp_path, expect=0)
    assert gradebook(tmp_path / "out")["ada"]["score"] == "16"


def test_pasted_spaces_and_full_width_letters_cost_nothing(work):
    answers = RIGHT["answers.yaml"].replace(
        "trend: B", "trend: \N{FULLWIDTH LATIN CAPITAL LETTER B}"
    )
    write(work, RIGHT | {"gini.py": RIGHT["gini.py"].replace(" ", "\xa0"), "answers.yaml": answers})
    assert check(work)["score"] == FULL


@pytest.mark.parametrize(("typed", "is_rough"), [("0.2", True), ("0.24", True), ("0.3", False)])
def test_only_a_right_answer_rounded_is_asked_for_more_decimals(work, typed, is_rough):
    write(work, {"answers.yaml": f"first_split:\n  best_gain: {typed}"})
    assert ("too_few_decimals" in diagnoses(check(work), "first_split")) == is_rough
