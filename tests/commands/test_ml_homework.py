"""Arrays, DataFrames, classes, files and forbidden names, on synthetic answers."""

import json
import shutil

import pytest

from tests.support import (
    ROOT,
    check,
    diagnoses,
    edit,
    exercise,
    grader,
    linux_only,
    result_of,
    statuses,
    write,
)

pytestmark = pytest.mark.xdist_group("ml")
COURSE = ROOT / "examples/ml"

RIGHT = {
    "neighbours.py": """import math
def nearest(X, point, k=1):
    assert X.shape[1] == 2
    return sorted(range(len(X)), key=lambda row: math.dist(X[row], point))[:k]
""",
    "stump.py": """class Stump:
    def fit(self, x, y):
        self.cut = (max(x[y < 1]) + min(x[y > 0])) / 2
        return self
    def predict(self, x):
        return tuple(int(value > self.cut) for value in x)
""",
    "harvest.py": """import pandas as pd
RECORD = pd.read_csv("harvest.csv")
def summary(more):
    grams = pd.concat([RECORD, more]).groupby("fruit").grams
    return pd.DataFrame({"count": grams.size() * 1.0, "mean": grams.sum() / grams.size()})
""",
    "bootstrap.py": """def bootstrap(n, rng):
    drawn = rng.integers(n, size=n)
    return [list(drawn), {row for row in range(n) if row not in drawn}]
""",
}
# The exercise, the slip, and what its student must be told.
WRONG = {
    "manhattan": (
        "neighbours",
        "math.dist(X[row], point)",
        "abs(X[row] - point).sum()",
        "city-block",
    ),
    "no_keyword": ("neighbours", "k=1", "count=1", "2 arguments and k="),
    "library": ("neighbours", "import math", "import math\nfrom scipy import spatial", "`scipy`"),
    "swapped": ("stump", "value > self", "value <= self", "opposite class"),
    "no_self": ("stump", "return self", "return", "code.Stump().fit(x, y).predict(x_new)"),
    "off_centre": ("stump", ") / 2", ") / 2 + 1", "it is 0, and should be 1"),
    "median": (
        "harvest",
        "grams.sum() / grams.size()",
        "grams.median()",
        "row 'apple', column 'mean'",
    ),
    "renamed": ("harvest", '"count"', '"n"', "should have ['count', 'mean']"),
    "in_bag": ("bootstrap", "not in", "in", "Out of bag"),
    "short_set": ("bootstrap", "in range(n)", "in range(1, n)", "lacks 0"),
}


def work(name):
    if name == "right":
        return RIGHT
    file, old, new, _ = WRONG[name]
    assert old in RIGHT[f"{file}.py"]
    return {f"{file}.py": RIGHT[f"{file}.py"].replace(old, new)}


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    base = tmp_path_factory.mktemp("ml")
    grader("generate", "set", "--students", 1, "--course", COURSE, cwd=base, expect=0)
    for name in ("right", *WRONG):
        write(base / "class" / name, work(name))
    grader("grade", "class", "--out", "out", "--course", COURSE, cwd=base, expect=0)
    return base


@pytest.fixture(params=["grade", "handout"])
def marked(request, term, tmp_path):
    def result(name):
        if request.param == "grade":
            return result_of(term / "out", name)
        handout = shutil.copytree(term / "set/handouts/student001", tmp_path / "handout")
        return check(write(handout, work(name)))

    return result


def test_the_example_course_is_sound_and_each_exercise_is_short():
    grader("verify", "--course", COURSE, expect=0)
    for name in RIGHT:
        files = [f for f in COURSE.glob(f"*/{name[:-3]}/*.*") if f.name != "cases.json"]
        assert 20 < sum(len(file.read_text().splitlines()) for file in files) < 60


def test_right_code_earns_full_marks(marked):
    result = marked("right")
    assert (result["score"], result["max_score"], result["notes"]) == (20, 20, [])


@pytest.mark.parametrize("name", WRONG)
def test_wrong_code_earns_nothing_and_is_told_why(marked, name):
    sheet = exercise(marked(name), WRONG[name][0])
    assert sheet["score"] == 0
    assert WRONG[name][3] in sheet["items"][0]["message"]


def one_exercise(folder, reference, checks, code="", course=""):
    """A course whose exercise `task` asks for `f`."""
    header = next(line for line in reference.splitlines() if line.startswith("def f("))
    files = {
        "exercises/course.yaml": f"title: One\n{course}",
        "exercises/task/exercise.yaml": f"title: T\ncode: {{points: 6, functions: [f], {code}}}",
        "exercises/task/task.py": f"{header}\n    raise NotImplementedError\n",
        "solutions/task/task.py": reference,
        "solutions/task/checks.py": "import numpy as np, pytest\nfrom grader.authoring import *\n"
        + checks,
    }
    return write(folder / "course", files)


def marks(course, source):
    return check(write(course.parent / "work", {"task.py": source}), "--course", course)


def same(cases):
    return f"def test_it(student, reference):\n    expect_same(student.f, reference.f, {cases})\n"


def test_a_million_cells_cross_both_ways_and_one_wrong_cell_is_found(tmp_path):
    reference = "def f(X):\n    return X.T * 2\n"
    course = one_exercise(tmp_path, reference, same("[np.arange(1e6).reshape(1000, 1000)]"))
    assert marks(course, "def f(X):\n    return (X + X).T.tolist()\n")["score"] == 6
    wrong = marks(course, "def f(X):\n    X[3, 998] = 0\n    return X.T * 2\n")
    assert "wrong at [998][3]: it is 0.0, and should be 7996.0" in json.dumps(wrong)
    assert len(json.dumps(wrong)) < 20_000


def test_frozen_cases_reach_the_student_as_the_author_wrote_them(tmp_path):
    checks = "def test_it(student, reference, cases):\n"
    checks += "    expect_same(student.f, reference.f, cases.mixed)\n"
    source = "def f(pairs, keyed):\n    return pairs[0] + (1,), [type(k).__name__ for k in keyed]\n"
    course = one_exercise(tmp_path, source, checks)
    inputs = """from hypothesis import strategies as st
from grader.authoring import Family
keyed = st.dictionaries(st.binary() | st.frozensets(st.integers()), st.floats())
mixed = Family(st.tuples(st.lists(st.tuples(st.integers()), min_size=1), keyed))
"""
    write(course, {"solutions/task/inputs.py": inputs})
    for step in ("freeze", "verify"):
        grader(step, "--course", course, expect=0)
    assert marks(course, source)["score"] == 6


def test_under_a_checks_own_assert_a_list_will_do_for_an_array(tmp_path):
    checks = """def test_it(student):
    doubled = student.f(np.array([1.0, 2.0]), by=2)
    assert doubled.shape == (2,) and doubled.sum() == 6 and np.allclose(doubled, [2, 4])
"""
    course = one_exercise(tmp_path, "def f(x, by):\n    return x * by\n", checks)
    assert marks(course, "def f(x, by):\n    return [v * by for v in x]\n")["score"] == 6
    assert marks(course, "def f(x, by):\n    return [[2, 4]]\n")["score"] == 0


def test_a_handout_never_fails_what_a_loose_assert_accepts(tmp_path):
    checks = """def test_loose(student):
    for n in (12, 35):
        assert n % student.f(n) == 0 and 1 < student.f(n) < n
def test_exact(student):
    assert student.f(49) == 7 and True
def test_plain(student):
    assert student.f(9) == 3
    assert student.f(25) == 5
"""
    smallest = "def f(n):\n    return min(d for d in range(2, n) if n % d == 0)\n"
    course = one_exercise(tmp_path, smallest, checks, course="max_constant_percent: 40")
    grader("verify", "--course", course, expect=0)
    grader("generate", "set", "--students", 1, "--course", course, cwd=tmp_path, expect=0)

    def practice(source):
        result = check(write(tmp_path / "set/handouts/student001", {"task.py": source}))
        return [each["status"] for each in exercise(result, "task")["items"]]

    assert marks(course, smallest.replace("min", "max"))["score"] == 6
    assert practice(smallest.replace("min", "max")) == ["ungraded", "passed", "passed"]
    assert practice("def f(n):\n    return 1\n") == ["ungraded", "ungraded", "failed"]
    assert practice("def f(n):\n    return 1 / 0\n") == ["error"] * 3
    edit(course / "exercises/course.yaml", "40", "15")
    assert "max_constant_percent" in grader("verify", "--course", course, expect=1).said


@pytest.mark.parametrize(
    ("reference", "check_body", "says"),
    [
        ("return iter([x])", "expect_same(student.f, reference.f, [1])", "type list_iterator"),
        ("return iter([x])", "assert student.f(1)", "f returns an object of type list_iterator"),
        ("return x", "student.f(range(3))", "line 4: an object of type range"),
        (
            "return x.size",
            "assert student.f([1])",
            "task.py, line 2: AttributeError: 'list' object",
        ),
        ("return x", "assert student.g(1)", "student.g is neither"),
        ("return x", "assert student.f(1) == 2", "`assert student.f(1) == 2` fails"),
        ("return x", "expect_same(student.f, len, [list(range(1000))])", "1,000 in all"),
        ("return 1", "student.f(__import__('pandas').Series([1]))", "Add pandas to 'packages'"),
    ],
)
def test_an_authors_slip_is_named_briefly(tmp_path, reference, check_body, says):
    checks = f"def test_it(student, reference):\n    {check_body}\n"
    course = one_exercise(tmp_path, f"def f(x):\n    {reference}\n", checks)
    said = grader("verify", "--course", course, expect=1).said
    assert says in said
    assert ("Faults found: 1." in said, len(said) < 600) == (True, True)


def test_a_package_brings_what_it_needs_and_an_absent_one_is_the_courses_fault(tmp_path):
    source = """def f(labels):
    from sklearn.tree import DecisionTreeClassifier
    return DecisionTreeClassifier().fit([[0], [1]], labels).predict([[1]])
"""
    course = one_exercise(tmp_path, source, same("[[0, 1], [1, 0]]"), course="packages: [sklearn]")
    assert marks(course, source)["score"] == 6
    edit(course / "exercises/course.yaml", "sklearn", "no_such_package")
    assert "not installed" in grader("check", tmp_path / "work", "--course", course, expect=2).said


FORBIDDEN = {
    "def f(x):\n    return sorted(x)": 2,
    "def f(x):\n    x.sort()\n    return x": 2,
    "order = sorted\ndef f(x):\n    return order(x)": 1,
    "sorted = sorted\ndef f(x):\n    return sorted(x)": 1,
    "sorted = [1]\ndef f(x):\n    return sorted(x)": 3,
    "def f(x, sorted=sorted):\n    return sorted(x)": 1,
    "def f(x):\n    getattr(x, 'sort')()\n    return x": 2,
    "def g(x):\n    return sorted(x)\ndef f(x):\n    return g(x)": 2,
    "from heapq import nsmallest as n\ndef f(x):\n    return n(9, x)": 1,
    "def f(x):\n    import heapq\n    return heapq.nsmallest(9, x)": 2,
    "import helpers\ndef f(x):\n    return helpers.quick(x)": 2,
    "from helpers import *\ndef f(x):\n    return quick(x)": 2,
}
OWN = "[x.pop(x.index(min(x))) for _ in x[:]]"
ALLOWED = [
    f"def f(x):\n    sort = sorted = {OWN}  # not sorted(x)\n    return sort and sorted",
    f"def sorted(x):\n    return {OWN}\ndef f(x):\n    return sorted(x)",
    f"def f(x):\n    return {OWN}\nassert f([2, 1]) == sorted([2, 1])",
    f"def f(x):\n    return sorted(x)\ndef f(x):\n    return {OWN}",
    f"class S:\n    def sort(self, x):\n        return {OWN}\ndef f(x):\n    return S().sort(x)",
    "import helpers\ndef f(x):\n    return helpers.sort(x)",
]


def test_a_forbidden_name_fails_with_its_line_and_the_students_own_does_not(tmp_path):
    reference = f"def f(x):\n    return {OWN}\n"
    course = one_exercise(tmp_path, reference, same("[[3, 1, 2]]"), "forbid: [sort, sorted, heapq]")
    helpers = f"def quick(x):\n    return sorted(x)\ndef sort(x):\n    return {OWN}\n"
    for number, source in enumerate([*FORBIDDEN, *ALLOWED]):
        write(tmp_path / f"class/{number}", {"task.py": source, "helpers.py": helpers})
    grader("grade", "class", "--out", "out", "--course", course, cwd=tmp_path, expect=0)
    lines = {}
    for number, source in enumerate([*FORBIDDEN, *ALLOWED]):
        [item] = exercise(result_of(tmp_path / "out", str(number)), "task")["items"]
        lines[source] = (
            item["location"]["line"] if "not allow" in item["message"] else item["status"]
        )
    assert lines == FORBIDDEN | dict.fromkeys(ALLOWED, "passed")


def test_a_shipped_module_is_used_as_shipped(tmp_path):
    source = "from given import SCALE\ndef f(x):\n    return x * SCALE\n"
    course = one_exercise(tmp_path, source, same("[1, 2]"), "files: [given.py]")
    write(course, {"exercises/task/given.py": "SCALE = 3\n"})
    grader("verify", "--course", course, expect=0)
    write(tmp_path / "work", {"given.py": "SCALE = 0\n"})
    assert marks(course, source)["score"] == 6


def test_a_stub_class_is_not_started_and_a_wrong_one_is_named(term, tmp_path):
    assert statuses(check(term / "set/handouts/student001"), "stump") == {"missing"}
    assert diagnoses(result_of(term / "out", "swapped"), "stump") == ["sides_swapped"]


@linux_only
def test_gradescope_marks_them_too(tmp_path):
    grader("export", "gradescope", tmp_path / "source.zip", "--course", COURSE, expect=0)
    shutil.unpack_archive(tmp_path / "source.zip", tmp_path / "source")
    write(tmp_path, {"submission_metadata.json": "{}", "results/stdout": ""})
    write(tmp_path / "submission", RIGHT | work("median"))
    grader("run-gradescope", tmp_path, expect=0)
    results = json.loads((tmp_path / "results/results.json").read_bytes())
    [failed] = (each for each in results["tests"] if each["status"] == "failed")
    assert (results["score"], "row 'apple', column 'mean'" in failed["output"]) == (16, True)
