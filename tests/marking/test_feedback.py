"""Patterns, shrinking and follow-through, on mistakes that the course has no name for."""

import json

import pytest

from tests.support import (
    CORE,
    ENTROPY,
    NATS,
    RIGHT,
    ROOT,
    check,
    diagnoses,
    exercise,
    grader,
    item,
    result_of,
    statuses,
    write,
)

pytestmark = pytest.mark.xdist_group("feedback")


def twisted(expression):
    return (
        ENTROPY.replace("def entropy", "def right")
        + f"def entropy(counts):\n    h = right(counts)\n    return {expression}\n"
    )


PATTERNS = {
    "factor": ("h * 3", "3 times"),
    "offset": ("h + 0.25", "0.25 too high"),
    "rounded": ("round(h, 3)", "The idea is right"),
    "constant": ("0.7", "0.7 for every input"),
    "returns_nothing": ("None", "return"),
    "prints_instead_of_returning": ("print(h)", "prints"),
    "one_family": ("h / 2 if 0 in counts else h", "only when a count is 0"),
    "out_of_bounds": ("h * h - 0.5", "negative"),
    "asymmetric": ("h * counts[0] / sum(counts)", "order should not matter"),
}
SPLIT = RIGHT["first_split.py"]
CLASS = {
    name: {"entropy.py": twisted(expression)} for name, (expression, _) in PATTERNS.items()
} | {
    "sign_flipped": {"gini.py": RIGHT["gini.py"].replace("return 1 -", "return -1 +")},
    "rare": {"entropy.py": twisted("h + (len(counts) == 6 and min(counts) > 0)")},
    "wrong_entropy": {"entropy.py": twisted("-h")},
    "stub_entropy": {"entropy.py": "def entropy(counts):\n    raise NotImplementedError\n"},
    "looping_entropy": {"entropy.py": "def entropy(counts):\n    while True: pass\n"},
    "both_wrong": {
        "entropy.py": twisted("-h"),
        "first_split.py": SPLIT.replace("in rows:", "in rows[2:]:"),
    },
    "partly_inherited": {
        "entropy.py": twisted("-h"),
        "first_split.py": SPLIT.replace(
            "    return min(", "    assert len({row[target] for row in rows}) > 1\n    return min("
        ),
    },
    "borrower": {
        "entropy.py": "def entropy(counts):\n    return 0\n",
        "first_split.py": "import entropy\ndef best_split(*_):\n    raise "
        "OSError(entropy.entropy.__code__.co_names)\n",
    },
}


@pytest.fixture(scope="module")
def results(tmp_path_factory, quick_course):
    base = tmp_path_factory.mktemp("feedback")
    for name, files in CLASS.items():
        write(base / "class" / name, RIGHT | files)
    grader("grade", "class", "--out", "out", "--course", quick_course, *CORE, cwd=base, expect=0)
    return {name: result_of(base / "out", name) for name in CLASS}


@pytest.mark.parametrize("name", PATTERNS)
def test_the_engine_finds_patterns_by_itself(results, name):
    [found, *_] = exercise(results[name], "entropy")["diagnoses"]
    assert (found["id"], found["kind"]) == (name, "pattern")
    assert PATTERNS[name][1] in found["message"]


def test_a_flipped_sign(results):
    assert diagnoses(results["sign_flipped"], "gini") == ["sign_flipped"]


def test_a_failure_that_no_practice_case_shows_is_shrunk(results):
    assert (
        item(results["rare"], "entropy", "any_node")["example"]["call"]
        == "entropy([1, 1, 1, 1, 1, 1])"
    )
    assert diagnoses(results["rare"], "entropy") == []


@pytest.mark.parametrize("name", ["wrong_entropy", "stub_entropy", "looping_entropy"])
def test_one_mistake_costs_once(results, name):
    assert statuses(results[name], "first_split") == {"passed"}
    assert "earlier work (entropy)" in item(results[name], "first_split", "any_table")["message"]
    assert exercise(results[name], "entropy")["score"] <= 5
    assert diagnoses(results[name], "first_split") == []


def test_a_second_mistake_still_costs_and_is_not_blamed_for_the_first(results):
    assert item(results["both_wrong"], "first_split", "any_table")["status"] == "failed"
    assert "worst_split" not in diagnoses(results["both_wrong"], "first_split")


def test_an_earlier_mistake_is_not_named_as_a_later_one(results):
    result = results["partly_inherited"]
    assert item(result, "first_split", "no_gain")["score"] == 0
    assert item(result, "first_split", "many_classes")["status"] == "passed"
    assert diagnoses(result, "first_split") == []
    assert (
        "Finish your earlier work (entropy)"
        in exercise(result, "first_split")["notes"][0]["message"]
    )


def test_nothing_of_a_lent_reference_reaches_the_report(results):
    assert statuses(results["borrower"], "first_split") == {"error"}
    assert "proportions" not in json.dumps(exercise(results["borrower"], "first_split"))


def test_follow_through_works_with_no_earlier_file_and_in_one_combined_file(tmp_path):
    combined = twisted("-h") + SPLIT.replace("from entropy import entropy\n", "")
    for name, files in {
        "alone": {"first_split.py": SPLIT},
        "combined": {"hw.py": combined},
    }.items():
        assert statuses(check(write(tmp_path / name, files), *CORE), "first_split") == {"passed"}


def test_two_mistakes_at_once_are_both_named(tmp_path):
    write(tmp_path, {"entropy.py": NATS.replace(" if c > 0", "")})
    assert diagnoses(check(tmp_path, *CORE), "entropy") == ["natural_log", "zero_unguarded"]


def test_an_endless_function_is_waited_for_once_and_costs_only_its_own_marks(
    tmp_path, quick_course
):
    references = {
        p.name: p.read_text() for p in ROOT.glob("solutions/*/*.py") if p.stem == p.parent.name
    }
    references["proportions.py"] += "\ndef proportions(counts):\n    while True:\n        pass\n"
    # Wrong whichever `proportions` it has, so it must be judged on its own code after all.
    references["gini.py"] = references["gini.py"].replace("1 - ", "")
    result = check(write(tmp_path, references), "--course", quick_course)
    short = {
        each["id"]
        for each in result["exercises"]
        for i in each["items"]
        if i["kind"] == "check" and not i["score"]
    }
    assert short == {"proportions", "gini"}
