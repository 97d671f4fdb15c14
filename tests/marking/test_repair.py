"""The faulty line, the trace and the crash in plain words, on synthetic mistakes."""

import json
import shutil

import pytest

from grader.marking.investigation import Detail
from tests.commands import test_ml_homework as ml
from tests.curriculum.sample_marking import Sample, mark_samples
from tests.support import NATS, RIGHT, ROOT, check, exercise, grader, result_of, write

CUBED = RIGHT["gini.py"].replace("** 2", "** 3")
CHILDREN_ONLY = """from entropy import entropy
def information_gain(parent, children):
    left = 0
    for child in filter(sum, children):
        left += sum(child) / sum(parent) * entropy(child)
    return left
"""
CRASHES = {
    "total = 0; return totl": "nothing called `totl`. Do you mean `total`?",
    "return math.log2(2)": "Put `import math` at the top",
    "return counts[len(counts)]": "so its last index is 1. Here `len(counts)` is 2",
    "out = []; out.append[counts]": "is called with round brackets: `out.append(...)`",
    "return (counts[0] / 3) ^ 2 if counts else 0": "`^` is not a power",
    "max = 3; return max(counts)": "`max` is the number 3, which hides the function",
    "sum = sum(counts)": "a variable called `sum`, which hides the function",
    "return 1 + gini(counts[1:]) if counts else None": "(the recursive call too) ends in `return`",
    "ordered = counts.sort(); return ordered[0]": "`sort` changes its object where it is",
    "rest = counts[9:]; return 1 / len(rest)": "which is 0 here, because `rest` is empty",
    "rest = counts[9:]; return max(rest)": "`rest` is empty, so `max` has nothing to work on",
    "seen = {'a': 1}; return seen[counts[0]]": "`seen` has no key 9. Its keys are ['a']",
    "for each in len(counts): pass": "`len(counts)` is the number 2, where a list",
    "return counts + 1": "`counts` is the list [9, 5], and 1 is a number",
    "return counts.apend(1)": "Do you mean `append`?",
    "return int(counts)": "Here `counts` is the list [9, 5]",
    "from entropy import entropy; return entropy([0])": "This line calls entropy([0]), which stops",
}


def repairs(result, name):
    return [each for each in exercise(result, name)["diagnoses"] if each["kind"] == "repair"]


@pytest.fixture(scope="module")
def crashed():
    samples = {body: Sample("gini", "", "", f"def gini(counts):\n    {body}\n") for body in CRASHES}
    for body in list(CRASHES)[-1:]:
        samples[body] = Sample("information_gain", "", "", f"def information_gain(*_):\n    {body}")
    sheets = mark_samples(ROOT, list(samples.values()), Detail(search=False))
    return {body: sheets[sample].next_item for body, sample in samples.items()}


@pytest.mark.parametrize("body", CRASHES)
def test_a_crash_is_told_in_plain_words_at_the_students_line(crashed, body):
    assert CRASHES[body] in crashed[body].summary
    assert crashed[body].location.text == body


@pytest.fixture(params=["workspace", "handout"])
def work(request, tmp_path):
    if request.param == "workspace":
        grader("start", tmp_path, "--only", "gini", expect=0)
        return tmp_path
    grader("generate", tmp_path, "--students", 1, "--only", "gini", expect=0)
    return tmp_path / "handouts/student001"


def test_the_line_then_the_part_and_the_replacement_only_on_request(work):
    write(work, {"gini.py": CUBED})
    files = ["--json", "r.json", "--html", "r.html", "--junit", "r.xml", "--markdown", "r.md"]
    said = grader("check", *files, cwd=work, expect=1).said
    assert "Line 6: is this the right value? gini.py:6" in said
    hint = grader("hint", cwd=work, expect=0).stdout.splitlines()
    assert hint[1][hint[2].index("^")] == "3"
    assert "Hint 1 of 3" in grader("hint", cwd=work, expect=0).said
    received = [said, *(p.read_text("utf-8") for p in (*work.glob("r.*"), *work.glob(".grader/*")))]
    assert [text for text in received if "total) ** 2" in text or '"repaired"' in text] == []
    assert '<mark data-line="6">' in (work / "r.html").read_text("utf-8")

    [repair] = repairs(check(work, "--reveal"), "gini")
    assert (repair["location"]["file"], repair["location"]["line"]) == ("gini.py", 6)
    assert repair["repaired"] == RIGHT["gini.py"]
    assert "+ return 1 - sum((c / total) ** 2" in grader("check", work, "--reveal").said


def test_a_hint_never_points_at_a_line_that_has_since_changed(work):
    grader("check", cwd=write(work, {"gini.py": CUBED}), expect=1)
    write(work, {"gini.py": RIGHT["gini.py"]})
    assert "Hint 1 of 3" in grader("hint", cwd=work, expect=0).said


def test_several_faults_in_several_functions_are_all_in_the_repaired_file(tmp_path):
    source = """def class_counts(labels):
    return {é: labels.count(é) + 1 for é in labels}
!pip install numpy
def proportions(counts):
    if sum(counts) == 0:
        raise ValueError
    shares = []
    for count in counts[1:]:
        shares.append(count / sum(counts))
        return shares
"""
    result = check(write(tmp_path, {"proportions.py": source}), "--only", "proportions", "--reveal")
    found = repairs(result, "proportions")
    assert [each["location"]["line"] for each in found] == [2, 8, 10]
    [repaired] = {each["repaired"] for each in found}
    assert "!pip install numpy" in repaired
    again = check(write(tmp_path, {"proportions.py": repaired}), "--only", "proportions")
    assert {i["status"] for i in again["exercises"][0]["items"] if i["kind"] == "check"} == {
        "passed"
    }


def test_a_method_is_repaired_in_a_notebooks_cell(tmp_path):
    cells = [{"cell_type": "code", "source": s} for s in ("x = 1", ml.work("swapped")["stump.py"])]
    write(tmp_path, {"hw.ipynb": json.dumps({"nbformat": 4, "cells": cells})})
    [repair] = repairs(check(tmp_path, "--course", ml.COURSE, "--only", "stump"), "stump")
    assert (repair["location"]["cell"], repair["location"]["line"]) == (2, 6)


def test_a_version_that_passes_only_the_practice_cases_is_not_claimed(tmp_path):
    hidden = json.loads((ROOT / "solutions/gini/cases.json").read_text())["families"]
    shown = [case[0] for family in hidden.values() for case in family["practice"]]
    remembered = f"SHOWN = {[*shown, [9, 5], [3, 1]]}\nSCALE = lambda c: 1 if c in SHOWN else 7\n"
    source = remembered + CUBED.replace("return 1 -", "return eval('SCALE')(counts) -")
    assert repairs(check(write(tmp_path, {"gini.py": source}), "--only", "gini"), "gini") == []


def test_an_endless_loop_is_repaired_too(tmp_path, quick_course):
    source = RIGHT["gini.py"].replace(
        "    return", "    i = 0\n    while i < 3:\n        i -= 1\n    return"
    )
    result = check(write(tmp_path, {"gini.py": source}), "--only", "gini", "--course", quick_course)
    assert [each["location"]["line"] for each in repairs(result, "gini")] in ([7], [8])


def test_a_trace_shows_the_students_variables_and_names_the_quantity(tmp_path):
    write(tmp_path, {"entropy.py": RIGHT["entropy.py"], "information_gain.py": CHILDREN_ONLY})
    result = check(tmp_path, "--only", "information_gain")
    [item] = (each for each in result["exercises"][0]["items"] if "trace" in each)
    effects = [row[2] for row in item["trace"]["table"]["rows"]]
    assert effects[0] == "left = 0"
    assert any(each.startswith("entropy([") and " gives " in each for each in effects)
    assert float(effects[-1].split()[1]) == pytest.approx(float(item["example"]["returned"]), 1e-3)
    assert len(effects) <= 14
    assert "is the children's entropy; the gain is what is left" in item["trace"]["remarks"][0]


def test_a_trace_is_there_on_request(tmp_path):
    write(tmp_path, {"gini.py": CUBED})
    assert "what it does" not in grader("check", tmp_path, "--only", "gini").said
    assert "what it does" in grader("check", tmp_path, "--only", "gini", "--trace").said


def test_grade_searches_where_no_misconception_is_named_and_shows_staff_the_change(tmp_path):
    write(tmp_path / "class/ada", {"gini.py": CUBED, "entropy.py": NATS})
    shutil.copytree(tmp_path / "class/ada", tmp_path / "own")
    grader("grade", "class", "--out", "marks", "--only", "entropy,gini", cwd=tmp_path, expect=0)
    result = result_of(tmp_path / "marks", "ada")
    assert (len(repairs(result, "gini")), repairs(result, "entropy")) == (1, [])
    assert len(repairs(check(tmp_path / "own", "--only", "entropy"), "entropy")) == 1
    assert "total) ** 2" in (tmp_path / "marks/index.html").read_text("utf-8")
    assert "total) ** 2" not in (tmp_path / "marks/students/ada/report.html").read_text("utf-8")


def test_code_that_fills_the_memory_is_still_traced(tmp_path):
    source = (
        "def gini(counts):\n    kept = []\n    while counts:\n        kept.append([0] * 9000)\n"
    )
    result = check(write(tmp_path, {"gini.py": source}), "--only", "gini")
    assert "too much memory" in json.dumps(result)
    assert [item for item in result["exercises"][0]["items"] if "trace" in item]
