"""Nothing in a hand-in decides what runs unconfined, and no output replaces anyone's work."""

import json
import shutil

import pytest

from tests.support import CORE, NATS, RIGHT, ROOT, check, grader, write


@pytest.fixture
def hand_in(tmp_path):
    """It holds a course, whose code leaves a file behind if it is ever run."""
    folder = write(tmp_path / "class/ada", {"entropy.py": NATS})
    for half in ("exercises", "solutions"):
        shutil.copytree(ROOT / half, folder / half)
    with (folder / "solutions/slips.py").open("a") as file:
        file.write(f"\nopen({str(tmp_path / 'ran')!r}, 'w').close()\n")
    return folder


@pytest.mark.parametrize(
    "arguments",
    [
        ["check"],
        ["check", "."],
        ["grade", "..", "--out", "../../marks"],
        ["list"],
        ["lesson"],
        ["verify"],
        ["freeze"],
        ["start", "work"],
        ["generate", "../../hw", "--students", 1],
        ["export", "gradescope"],
    ],
    ids=lambda arguments: " ".join(map(str, arguments[:2])),
)
def test_a_course_that_was_come_upon_is_not_run(hand_in, tmp_path, arguments):
    assert "--course" in grader(*arguments, cwd=hand_in, expect=2).said
    assert not (tmp_path / "ran").exists()


def test_a_course_that_was_named_once_is_run(hand_in, tmp_path):
    grader("verify", "--course", ".", "--only", "surprise", cwd=hand_in)
    (tmp_path / "ran").unlink()
    grader("verify", "--only", "surprise", cwd=hand_in)
    assert (tmp_path / "ran").exists()


def test_a_workspace_file_cannot_name_a_course(hand_in, tmp_path):
    other = tmp_path / "class/bo"
    marker = {"format": 1, "course": str(hand_in), "made_at": str(other)}
    write(other, RIGHT | {".grader/workspace.json": json.dumps(marker)})
    for arguments, folder in ((["check"], other), (["check", other], tmp_path)):
        assert "--course" in grader(*arguments, cwd=folder, expect=2).said
    assert not (tmp_path / "ran").exists()


def test_a_workspace_file_cannot_pass_a_part_off_as_the_whole(tmp_path):
    write(tmp_path, RIGHT | {".grader/workspace.json": '{"format": 1, "only": ["gini"]}'})
    said = grader("check", tmp_path).said
    assert "1 of its 13 exercises, as chosen by" in said
    assert "workspace.json" in said
    assert len(check(tmp_path, "--course", ROOT)["exercises"]) == 13


@pytest.mark.parametrize(
    "arguments",
    [
        *(["check", *CORE, option] for option in ("--html", "--json", "--junit", "--markdown")),
        ["lesson", "--out"],
        ["export", "gradescope", *CORE],
        ["grade", "../class", "--out", "../marks", *CORE, "--junit"],
        ["grade", "../class", "--out", "../marks", *CORE, "--markdown"],
    ],
    ids=lambda arguments: f"{arguments[0]} {arguments[-1]}",
)
def test_an_output_replaces_only_an_empty_file_or_an_earlier_output(tmp_path, arguments):
    write(tmp_path / "class/ada", RIGHT)
    work = write(tmp_path / "work", {"entropy.py": NATS, "out": ""})
    assert "entropy.py is already there" in grader(*arguments, "entropy.py", cwd=work).said
    assert (work / "entropy.py").read_text() == NATS
    for _ in range(2):
        assert grader(*arguments, "out", cwd=work).returncode < 2
        assert (work / "out").stat().st_size


def test_a_second_start_adds_questions_and_keeps_answers(tmp_path):
    grader("start", tmp_path, "--only", "gini", expect=0)
    write(tmp_path, {"answers.yaml": "gini:\n  maximum: 0.5"})
    grader("start", tmp_path, "--only", "entropy", expect=0)
    assert (tmp_path / "answers.yaml").read_text().startswith("gini:\n  maximum: 0.5\n\nentropy:")
    sheet = (tmp_path / "sheet.html").read_text(encoding="utf-8")
    assert ("entropy.trend" in sheet, "gini.maximum" in sheet) == (True, True)
    assert [each["score"] for each in check(tmp_path)["exercises"]] == [0, 1]


def test_the_search_for_an_example_never_shows_a_hidden_case(tmp_path):
    families = json.loads((ROOT / "solutions/gini/cases.json").read_text())["families"]
    practice = [case[0] for each in families.values() for case in each["practice"]]
    small = sorted((case[0] for case in families["two_classes"]["hidden"]), key=sum)
    hidden = [counts for counts in small if counts not in practice][:12]
    for number, counts in enumerate(hidden):
        source = RIGHT["gini.py"].replace("    return", f"    return 9 if counts == {counts} else")
        write(tmp_path / f"class/s{number}", {"gini.py": source})
    grader("grade", "class", "--out", "marks", "--only", "gini", cwd=tmp_path, expect=0)
    for number, counts in enumerate(hidden):
        result = (tmp_path / f"marks/students/s{number}/result.json").read_text()
        assert '"failed"' in result
        assert f"gini({counts})" not in result
