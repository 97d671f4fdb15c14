"""Problem sets, from generating to grading."""

import html
import json
import re
import shutil
import zipfile

import pytest
import scipy.stats
from sklearn.metrics import mutual_info_score

from grader.course.manifest import read_manifest
from tests.support import (
    CORE,
    NATS,
    RIGHT,
    ROOT,
    check,
    copy_course,
    diagnoses,
    edit,
    environment,
    gradebook,
    grader,
    item,
    linux_only,
    write,
)

pytestmark = pytest.mark.xdist_group("generate")
CODE = {name: text for name, text in RIGHT.items() if name.endswith(".py")}


@pytest.fixture(scope="module")
def problem_set(tmp_path_factory):
    base = write(
        tmp_path_factory.mktemp("set"), {"roster.csv": "id,name\nada,Ada\nbo,Bo\n007,Cy\n"}
    )
    grader(
        "generate", "set", "--roster", "roster.csv", "--seed", "a secret", *CORE, cwd=base, expect=0
    )
    return base / "set"


def solve_from_the_sheet(handout):
    """Answers worked out with SciPy and scikit-learn, from nothing but what a student is shown."""
    sheet = (handout / "sheet.html").read_text(encoding="utf-8")
    header, *rows = [
        re.findall("<t[hd]>(.*?)<", row) for row in re.findall("<tr>(.*?)</tr>", sheet, re.S)
    ]
    *columns, target = zip(*rows, strict=True)
    gains = {
        name: mutual_info_score(column, target) / 0.693147
        for name, column in zip(header, columns, strict=False)
    }
    answers = (handout / "answers.yaml").read_text(encoding="utf-8")
    solved = re.search("^set: .*\n", answers, re.M)[0]
    last = ""
    for name, question, text in re.findall(r'id="(\w+)\.(\w+)">(.*?)<p class="soft">', sheet, re.S):
        ask = html.unescape(re.search('class="row"><div>(.*?)</div>', text)[1])
        options = {option: letter for letter, option in re.findall(r"<li>(\w)\. (.*?)</li>", text)}
        numbers = [float(n) for n in re.findall(r"\d+(?:\.\d+)?", ask)]
        rules = {
            "surprise": lambda n=numbers: -scipy.special.xlogy(1, n[0]) / 0.693147,
            "entropy": lambda n=numbers: scipy.stats.entropy(n, base=2),
            "gini": lambda n=numbers: 1 - sum((each / sum(n)) ** 2 for each in n),
            "maximum": lambda n=numbers: 1 - 1 / n[0],
            "more_informative": lambda o=options: o[min(o, key=float)],
            "trend": lambda o=options: o["It falls from 1 bit to 0"],
            "meaning": lambda o=options: o["That they are of different classes"],
            "best_feature": lambda o=options: o[max(gains, key=gains.get)],
            "best_gain": lambda: max(gains.values()),
        }
        answer = (rules.get(question) or rules[name])()
        solved += (
            f"{name}:\n" * (name != last)
            + f"  {question}: {answer if options else f'{answer:.3f}'}\n"
        )
        last = name
    return CODE | {"answers.yaml": solved}


def test_a_solved_sheet_gets_full_marks_under_its_own_name_alone(problem_set, tmp_path):
    solved = solve_from_the_sheet(problem_set / "handouts/ada")
    for student in ("ada", "bo", "stranger"):
        shutil.copytree(problem_set / "handouts/ada", tmp_path / "class" / student)
        write(tmp_path / "class" / student, solved)
    grader("grade", "class", "--set", problem_set, "--out", "out", cwd=tmp_path, expect=0)
    rows = gradebook(tmp_path / "out")
    assert rows["ada"]["score"] == "48"
    assert 31 <= float(rows["bo"]["score"]) < 40
    assert (rows["007"]["score"], rows["stranger"]["score"]) == ("", "")
    assert check(tmp_path / "class/bo", "--set", problem_set, "--student", "ada")["score"] == 48


def test_a_forgotten_or_wrong_set_stops_grading_but_one_edited_id_does_not(problem_set, tmp_path):
    for student in ("ada", "bo", "007"):
        write(
            tmp_path / "class" / student, solve_from_the_sheet(problem_set / "handouts" / student)
        )
    grader("generate", "other", "--students", 1, *CORE, cwd=tmp_path, expect=0)
    for wrong in ([], ["--set", "other"]):
        assert (
            "nothing was marked"
            in grader("grade", "class", "--out", "out", *wrong, cwd=tmp_path, expect=2).said
        )
    assert "--set" in grader("check", tmp_path / "class/bo", expect=2).said
    edit(tmp_path / "class/bo/answers.yaml", "set: s", "set: edited")
    grader("grade", "class", "--out", "out", "--set", problem_set, cwd=tmp_path, expect=0)
    assert {row["score"] for row in gradebook(tmp_path / "out").values()} == {"48"}


def test_a_set_outlives_edits_to_its_course(tmp_path):
    course = copy_course(tmp_path / "course")
    grader("generate", "set", "--students", 1, "--course", course, *CORE, cwd=tmp_path, expect=0)
    write(tmp_path / "class/student001", solve_from_the_sheet(tmp_path / "set/handouts/student001"))
    shutil.rmtree(course)
    grader("grade", "class", "--set", "set", "--out", "out", cwd=tmp_path, expect=0)
    assert gradebook(tmp_path / "out")["student001"]["score"] == "48"


def contents(folder):
    return {
        path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def test_the_same_seed_gives_the_same_handout_and_a_late_student_changes_nobody(
    problem_set, tmp_path
):
    write(tmp_path, {"first.csv": "id\nbo\n", "later.csv": "id\nzed\nada\nbo\n"})
    grader(
        "generate",
        "set",
        "--roster",
        "first.csv",
        "--seed",
        "a secret",
        *CORE,
        cwd=tmp_path,
        expect=0,
    )
    grader("generate", "set", "--roster", "later.csv", cwd=tmp_path, expect=0)
    for student in ("ada", "bo"):
        assert contents(tmp_path / "set/handouts" / student) == contents(
            problem_set / "handouts" / student
        )
    assert (
        "another --seed"
        in grader("generate", "set", "--students", 1, "--seed", "x", cwd=tmp_path, expect=2).said
    )


def test_variants_differ_and_the_right_option_moves(tmp_path):
    grader("generate", tmp_path, "--students", 30, "--seed", "s", expect=0)
    manifest = read_manifest(tmp_path)
    papers = [
        [asked for each in manifest.paper(name).values() for asked in each]
        for name in manifest.students
    ]
    assert len({tuple(asked.key.answer for asked in paper) for paper in papers}) == 30
    for question in zip(*papers, strict=True):
        assert len({asked.right_answer for asked in question}) > 1, question[0].id
    assert (
        len({asked.tables[0].columns[-1] for paper in papers for asked in paper if asked.tables})
        >= 4
    )


def test_a_handout_holds_nothing_private(problem_set):
    handout = problem_set / "handouts/ada"
    [wheel] = handout.glob("engine/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        files = {name: archive.read(name) for name in archive.namelist()} | contents(handout)
    text = b"".join(files.values()).decode(errors="ignore")
    assert not [
        name for name in map(str, files) if re.search("solutions/|cases.json|mistakes.py", name)
    ]
    assert "a secret" not in text
    assert "p * surprise(p)" not in text
    for name in ("entropy", "gini"):
        families = json.loads((ROOT / f"solutions/{name}/cases.json").read_text())["families"]
        assert not [
            case
            for case in families["many_classes"]["hidden"]
            if json.dumps(case[0], separators=",:") in text
        ]
    keys = [
        asked.key.answer
        for each in read_manifest(problem_set).paper("ada").values()
        for asked in each
    ]
    assert not [
        key
        for key in keys
        if len(repr(key)) > 15 and isinstance(key, float) and repr(key)[:10] in text
    ]
    assert '"key"' not in (handout / "practice.json").read_text(encoding="utf-8")


def test_practice_names_mistakes_and_says_only_whether_answers_are_readable(
    problem_set, tmp_path, uv
):
    handout = shutil.copytree(problem_set / "handouts/ada", tmp_path / "handout")
    write(handout, solve_from_the_sheet(handout))
    env = {name: value for name, value in environment().items() if name != "VIRTUAL_ENV"}
    done = uv(
        "run", "-q", "grader", "check", cwd=handout, env=env, capture_output=True, encoding="utf-8"
    )
    assert "Practice score 31 / 31" in done.stdout
    assert "not your final mark" in done.stdout
    write(
        handout, {"entropy.py": NATS, "answers.yaml": "entropy:\n  cricket: 12\n  trend: perhaps\n"}
    )
    result = check(handout)
    assert diagnoses(result, "entropy") == ["natural_log"]
    assert [
        item(result, "entropy", name)["status"] for name in ("cricket", "trend", "another_node")
    ] == ["ungraded", "unreadable", "missing"]
    for arguments in (["hint", "gini"], ["reset", "entropy"], ["lesson"], ["list"]):
        grader(*arguments, cwd=handout, expect=0)


def test_an_instructors_own_table_is_used_unless_it_ties(tmp_path):
    rows = ["Id;A;B;Sold", "1;x;p;Yes", "2;x;q;Yes", "3;y;p;No", "4;y;q;No"]
    write(
        tmp_path, {"own.csv": "\n".join(rows), "tied.csv": "A,B,Sold\nx,p,Yes\nx,p,Yes\ny,q,No\n"}
    )
    options = ["--students", 1, "--only", "first_split", "--table"]
    assert (
        "A (0.918) and B (0.918) tie"
        in grader("generate", "set", *options, "tied.csv", cwd=tmp_path, expect=2).said
    )
    done = grader("generate", "set", *options, "own.csv", cwd=tmp_path, expect=0)
    assert "predicts Sold from A, B." in done.said
    best, gain = read_manifest(tmp_path / "set").paper("student001")["first_split"]
    assert (best.right_answer, sorted(best.options), gain.key.answer) == ("A", ["A", "B"], 1)


@linux_only
def test_an_edited_handout_cannot_open_the_kit_to_its_code(problem_set, tmp_path):
    handout = shutil.copytree(problem_set / "handouts/ada", tmp_path / "handout")
    edit(handout / "practice.json", '"packages":["numpy"]', '"packages":["grader","solutions"]')
    reads = (
        f"open({str(ROOT / name)!r})\n" for name in ("grader/core/files.py", "solutions/slips.py")
    )
    result = check(write(handout, {"gini.py": "".join(reads)}))
    assert (json.dumps(result).count("PermissionError"), result["practice"]) == (2, True)


def test_stubs_and_lesson_fit_the_choice_of_exercises(problem_set, tmp_path):
    handout = shutil.copytree(problem_set / "handouts/ada", tmp_path / "handout")
    suggested = {
        path.stem: re.findall(r"#\s+from (\w+) import", path.read_text())
        for path in handout.glob("*.py")
    }
    assert suggested == {
        "surprise": [],
        "entropy": ["surprise"],
        "gini": [],
        "first_split": ["entropy"],
    }
    assert "earlier work" not in (handout / "gini.py").read_text()
    grader("lesson", cwd=handout, expect=0)
    lesson = (handout / "lesson.html").read_text(encoding="utf-8")
    assert ("Information gain" in lesson, "information_gain.py" in lesson) == (True, False)
