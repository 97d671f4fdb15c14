"""Grading a class, as it comes from each platform."""

import csv
import json
import re

import pytest
from junitparser import JUnitXml

from tests import synthetic
from tests.classroom import layouts
from tests.support import (
    CORE,
    FULL,
    NATS,
    RIGHT,
    copy_course,
    edit,
    gradebook,
    grader,
    linux_only,
    result_of,
    write,
)

WORK = {
    f"00{n}": {name: text.encode() for name, text in synthetic.submission(n).items()}
    for n in range(1, 6)
}


def marks(out):
    return {name: row["score"] for name, row in gradebook(out).items()}


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    base = tmp_path_factory.mktemp("plain")
    for student, files in WORK.items():
        write(base / "class" / student, files)
    grader("grade", base / "class", "--out", base / "out", *CORE, expect=0)
    assert len(set(marks(base / "out").values())) > 2
    return marks(base / "out")


@pytest.mark.parametrize(
    "platform", ["folders", "canvas", "moodle", "moodle_flat", "blackboard", "gradescope"]
)
def test_every_layout_gives_the_same_marks(platform, expected, tmp_path):
    download = getattr(layouts, platform)(WORK, write(tmp_path / "in", {}), late=["002"])
    options = ["--roster", download.roster, "--due", layouts.DUE.isoformat(), *CORE]
    grader("grade", download.submissions, "--out", tmp_path / "out", *options, expect=0)
    rows = gradebook(tmp_path / "out")
    assert {name.partition("@")[0]: row["score"] for name, row in rows.items()} == expected
    assert sum(row["late"] == "late" for row in rows.values()) == (platform != "folders")


@pytest.mark.parametrize("platform", ["canvas", "moodle"])
def test_the_platforms_sheet_is_filled_in(platform, expected, tmp_path):
    download = getattr(layouts, platform)(WORK, write(tmp_path / "in", {}))
    grader(
        "grade",
        download.submissions,
        "--out",
        tmp_path / "out",
        "--sheet",
        download.roster,
        *CORE,
        expect=0,
    )
    before, after = (
        list(csv.reader(path.read_text("utf-8-sig").splitlines()))
        for path in (download.roster, tmp_path / "out/upload.csv")
    )
    changed = [
        float(new)
        for was, now in zip(before, after, strict=True)
        for old, new in zip(was, now, strict=True)
        if old != new
    ]
    shares = [float(score) / FULL for score in expected.values()]
    assert [mark / max(changed) for mark in changed] == pytest.approx(shares, abs=0.002)


def test_missing_and_unknown_students_are_listed_and_names_stay_text(tmp_path):
    write(tmp_path, {"roster.csv": "id,name\n007,=1+1\nbo,<b>Bo</b>\n"})
    for student in ("007", "stranger"):
        write(tmp_path / "class" / student, RIGHT)
    done = grader(
        "grade", "class", "--out", "out", "--roster", "roster.csv", *CORE, cwd=tmp_path, expect=0
    )
    assert "Missing: bo Not on roster: stranger" in done.said
    rows = gradebook(tmp_path / "out")
    assert [(row["name"], row["score"], row["status"]) for row in rows.values()] == [
        ("'=1+1", "48", "marked"),
        ("<b>Bo</b>", "", "missing"),
        ("", "48", "not on roster"),
    ]
    assert "<b>Bo</b>" not in (tmp_path / "out/index.html").read_text(encoding="utf-8")


def test_overrides_survive_regrading_and_show_in_the_report(tmp_path):
    for student in ("ada", "bo"):
        write(tmp_path / "class" / student, RIGHT | {"entropy.py": NATS})
    write(tmp_path, {"roster.csv": "id\nada\nbo\ncy\n"})
    run = ["grade", "class", "--out", "out", "--roster", "roster.csv", *CORE]
    grader(*run, cwd=tmp_path, expect=0)
    with (tmp_path / "out/overrides.csv").open("a") as file:
        file.write("ada,entropy,10.5,Appeal <upheld>\ncy,,30,Handed in on paper\n")
    for _ in range(2):
        grader(*run, cwd=tmp_path, expect=0)
        assert marks(tmp_path / "out") == {"ada": "46.5", "bo": "41", "cy": "30"}
    page = (tmp_path / "out/students/ada/report.html").read_text(encoding="utf-8")
    assert "Appeal &lt;upheld&gt;" in page
    assert "changed from 5 to 10.5" in page
    for line, says in [
        ("adda,,1,", "no student 'adda'"),
        ("ada,gini,13,", "from 0 to 12"),
        ("ada,jini,1,", "'gini'?"),
    ]:
        write(tmp_path, {"out/overrides.csv": f"student,exercise,score,comment\n{line}\n"})
        assert says in grader(*run, cwd=tmp_path, expect=2).said


def test_regrading_part_of_a_class_loses_no_grade(tmp_path):
    write(tmp_path / "class/ada", RIGHT)
    grader("grade", "class", "--out", "out", *CORE, cwd=tmp_path, expect=0)
    for late in ("bo", "cy"):
        write(tmp_path / f"{late}-late" / late, RIGHT)
        grader("grade", f"{late}-late", "--out", "out", *CORE, cwd=tmp_path, expect=0)
    assert marks(tmp_path / "out") == {"cy": "48"}
    earlier = sorted(tmp_path.glob("out/earlier/gradebook-*"))
    assert [path.read_text().splitlines()[1][:7] for path in earlier] == ["ada,,,4", "bo,,,48"]
    assert [path.name for path in (tmp_path / "out/students").iterdir()] == ["cy"]


def test_the_class_page_says_what_to_teach_again(tmp_path):
    cubed = RIGHT["gini.py"].replace("** 2", "** 3")
    for n, files in enumerate([{"entropy.py": NATS}] * 3 + [{"gini.py": cubed}] * 2):
        write(tmp_path / f"class/s{n}", RIGHT | files)
    grader("grade", "class", "--out", "out", *CORE, cwd=tmp_path, expect=0)
    page = " ".join(
        re.sub("<[^>]+>", " ", (tmp_path / "out/index.html").read_text(encoding="utf-8")).split()
    )
    assert re.search(r"natural log : Your values look like nats.{,150} 3 of 5 s0 · s1 · s2", page)
    assert "gini: gini([9, 5]) gives 0.688776 2 students s3 · s4" in page


def test_a_folder_with_other_work_is_refused(tmp_path):
    write(tmp_path, {"class/ada/entropy.py": NATS, "thesis/index.html": "mine"})
    for arguments in (
        ["grade", "class", "--out", "thesis"],
        ["generate", "thesis", "--students", 1],
        ["export", "github", "thesis"],
        ["new", "course", "thesis"],
    ):
        assert "other work" in grader(*arguments, cwd=tmp_path, expect=2).said
    assert [path.read_text() for path in (tmp_path / "thesis").iterdir()] == ["mine"]


@linux_only
def test_without_confinement_check_runs_and_grade_refuses(tmp_path, quick_course):
    write(tmp_path / "class/ada", RIGHT | {"gini.py": "def gini(counts):\n    while True: pass"})
    options = {"cwd": tmp_path, "env": {"GRADER_ISOLATION": "none"}}
    chosen = ["--course", quick_course, *CORE]
    assert "gini.py:2" in grader("check", "class/ada", *chosen, expect=1, **options).said
    assert (
        "--unconfined"
        in grader("grade", "class", "--out", "out", *chosen, expect=2, **options).said
    )
    assert not (tmp_path / "out").exists()
    grader("grade", "class", "--out", "out", "--unconfined", *chosen, expect=0, **options)
    result = result_of(tmp_path / "out", "ada")
    assert (result["isolation"], result["score"]) == ("none", FULL - 8)


def test_every_format_shows_the_same_score_without_float_noise(tmp_path):
    course = copy_course(tmp_path / "course")
    edit(course / "exercises/gini/exercise.yaml", "points: 8", "points: 0.8")
    write(
        tmp_path / "class/ada", {"gini.py": RIGHT["gini.py"].replace("in counts", "in counts[:2]")}
    )
    chosen = ["--course", course, "--only", "gini"]
    files = ["--json", "r.json", "--html", "r.html", "--junit", "r.xml", "--markdown", "r.md"]
    said = grader("check", "class/ada", *chosen, *files, cwd=tmp_path).said
    grader(
        "grade", "class", "--out", "out", *chosen, "--markdown", "class.md", cwd=tmp_path, expect=0
    )
    pages = [
        (tmp_path / name).read_text(encoding="utf-8")
        for name in ("r.html", "r.md", "class.md", "out/index.html")
    ]
    assert all("0.3 / 4.8" in text for text in [said, *pages])
    assert json.loads((tmp_path / "r.json").read_bytes())["score"] == 0.3
    assert marks(tmp_path / "out") == {"ada": "0.3"}
    [suite] = JUnitXml.fromfile(str(tmp_path / "r.xml"))
    assert {each.name: each.value for each in suite.properties()} == {
        "score": "0.3",
        "max_score": "4.8",
    }
    assert (suite.tests, suite.failures, sum(case.is_passed for case in suite)) == (7, 5, 2)
