"""Whatever is handed in: one class of 200, graded once, and each awkward case checked alone too."""

import json
import re
from xml.etree import ElementTree

import pytest

from tests import synthetic
from tests.commands.awkward import CASES
from tests.support import (
    CORE,
    FULL,
    LINUX,
    RIGHT,
    ROOT,
    exercise,
    gradebook,
    grader,
    item,
    linux_only,
    result_of,
    write,
)

pytestmark = pytest.mark.xdist_group("awkward")
RUNNABLE = {name: case for name, case in CASES.items() if LINUX or not case.confined}
SIZE = 200 if LINUX else len(RUNNABLE) + 5


@pytest.fixture(scope="module")
def graded(tmp_path_factory, quick_course):
    base = tmp_path_factory.mktemp("awkward")
    for folder in ("clean", "class"):
        synthetic.build_class(base / folder, SIZE - len(RUNNABLE))
    for name, case in RUNNABLE.items():
        write(base / "class" / name, case.files)
    for folder in ("clean", "class"):
        out = base / f"{folder}-marks"
        grader(
            "grade",
            base / folder,
            "--out",
            out,
            "--junit",
            out / "junit.xml",
            "--course",
            quick_course,
            *CORE,
            expect=0,
        )
    return base


@pytest.mark.parametrize("name", RUNNABLE)
def test_through_grade(graded, name):
    case, result = CASES[name], result_of(graded / "class-marks", name)
    row = gradebook(graded / "class-marks")[name]
    if case.status == "refused":
        assert (row["score"], row["status"]) == ("", "refused")
        assert case.says in row["note"]
        return
    assert item(result, "gini", "any_node")["status"] == case.status
    assert case.says in json.dumps(result, ensure_ascii=False)
    if name.startswith("answers_"):
        assert all(
            i["status"] == "passed"
            for e in result["exercises"]
            for i in e["items"]
            if i["kind"] == "check"
        )
    elif case.status == "passed":
        assert result["score"] == FULL
    else:
        assert exercise(result, "gini")["score"] == 4  # the questions alone
        assert result["score"] == FULL - 8


@pytest.mark.parametrize("name", RUNNABLE)
def test_through_check(graded, quick_course, name, tmp_path):
    folder, saved = graded / "class" / name, tmp_path / "result.json"
    narrow = {"LC_ALL": "C", "PYTHONIOENCODING": "cp1252"}
    done = grader(
        "check",
        ".",
        "--all",
        "--json",
        saved,
        "--course",
        quick_course,
        *CORE,
        cwd=folder,
        env=narrow,
    )
    assert not re.search(r"[\0\x1b]", done.stdout)
    if CASES[name].status == "refused":
        assert (done.returncode, CASES[name].says in done.said) == (2, True)
        return
    alone, in_class = json.loads(saved.read_bytes()), result_of(graded / "class-marks", name)
    assert _marks(alone) == _marks(in_class)
    assert done.returncode == (2 if alone["problem"] else alone["score"] != FULL)


def _marks(result):
    return [(i["id"], i["status"], i["score"]) for e in result["exercises"] for i in e["items"]]


def test_everyone_has_a_result_and_the_others_marks_are_untouched(graded):
    assert len(list(graded.glob("class-marks/students/*/result.json"))) == SIZE
    clean, mixed = gradebook(graded / "clean-marks"), gradebook(graded / "class-marks")
    assert {name: mixed[name] for name in clean} == clean
    assert len({row["score"] for row in clean.values()}) > 3


def test_students_receive_no_hidden_input_and_no_private_source(graded):
    received = "".join(
        path.read_text(encoding="utf-8") for path in graded.glob("class-marks/students/*/*")
    )
    staff = (graded / "class-marks/index.html").read_text(encoding="utf-8")
    hidden = [
        repr(case[0])
        for name in ("entropy", "gini")
        for family, cases in json.loads((ROOT / f"solutions/{name}/cases.json").read_text())[
            "families"
        ].items()
        for case in cases["hidden"]
        if family != "empty"
    ]
    assert [case for case in hidden if case in received] == []
    assert any(case in staff for case in hidden)
    own = "".join(RIGHT.values())
    for path in (ROOT / "solutions").glob("*/*.py"):
        if path.stem in ("checks", path.parent.name):
            lines = [line.strip() for line in path.read_text(encoding="utf-8").splitlines()]
            code = [
                line for line in lines if line.startswith(("return ", "expect_")) and len(line) > 25
            ]
            assert [line for line in code if line in received and line not in own] == []


def test_users_text_stays_text(graded):
    marks = graded / "class-marks"
    for page in (
        marks / "index.html",
        marks / "students/markup/report.html",
        marks / "students/answers_markup/report.html",
    ):
        text = page.read_text(encoding="utf-8")
        assert text.count("<script") == (page.name == "index.html")  # its own, for sorting
        assert not re.search(r"[\0\x1b]", text)
    errors = [element.text for element in ElementTree.parse(marks / "junit.xml").iter("error")]
    assert any("<script>alert(1)</script> \\x1b[31m" in text for text in errors)


@linux_only
def test_a_link_out_of_the_submission_is_refused(tmp_path):
    write(tmp_path / "class/bo", RIGHT)
    write(tmp_path / "class/ada", {})
    (tmp_path / "class/ada/gini.py").symlink_to(tmp_path / "class/bo/gini.py")
    assert "link" in grader("check", tmp_path / "class/ada", expect=2).said
    grader("grade", "class", "--out", "out", *CORE, cwd=tmp_path, expect=0)
    assert [row["score"] for row in gradebook(tmp_path / "out").values()] == ["", "48"]
