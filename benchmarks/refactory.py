"""Grades real students' programs: `python -m benchmarks.refactory data.zip`.

The zip is the public Refactory data set (Hu et al., ASE 2019), from
github.com/githubhuyang/refactory. Each program is labelled right or wrong by its own course's
tests. A course is built from those tests and that course's reference, with no misconceptions.
"""

import ast
import csv
import os
import tempfile
import zipfile
from collections import Counter
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click
import msgspec

from benchmarks.timing import allow_bytecode, grader, seconds
from grader.core.files import write_new
from grader.core.result import ExerciseResult, Result
from grader.course.loader import load_course
from grader.marking.hidden import HiddenRubric
from grader.marking.investigation import Detail
from grader.marking.marker import Marker
from grader.runner.launcher import Launcher
from grader.submission.reading import read_submission


class Task(NamedTuple):
    number: int
    function: str
    forbid: str = ""


TASKS = [Task(1, "search"), Task(3, "remove_extras"), Task(4, "sort_age", "sort, sorted")]

_CHECKS = """from grader.authoring import expect_same

CASES = {cases}


def test_the_courses_tests(student, reference):
    \"""Passes the course's tests.\"""
    expect_same(student.{function}, reference.{function}, CASES)
"""


def _texts(archive: zipfile.ZipFile, task: Task, folder: str) -> dict[str, str]:
    prefix = f"data/question_{task.number}/{folder}"
    names = sorted(name for name in archive.namelist() if name.startswith(prefix))
    return {Path(name).stem: archive.read(name).decode() for name in names if name[-1] != "/"}


def build(archive: zipfile.ZipFile, task: Task, folder: Path) -> None:
    """Writes `course/` and `class/`. A student's id starts with their label."""
    name = task.function
    [reference] = _texts(archive, task, "code/reference/").values()
    calls = [
        text.strip().removeprefix(name) for text in _texts(archive, task, "ans/input").values()
    ]
    cases = [ast.literal_eval(f"{call[:-1]},)") for call in calls]
    header = reference[reference.index(f"def {name}") :].splitlines()[0]
    course = {
        "exercises/course.yaml": f"title: Refactory task {task.number}\n",
        f"exercises/{name}/exercise.yaml": (
            f"title: {name}\ncode: {{points: 1, functions: [{name}], forbid: [{task.forbid}]}}\n"
        ),
        f"exercises/{name}/{name}.py": f"{header}\n    raise NotImplementedError\n",
        f"solutions/{name}/{name}.py": reference,
        f"solutions/{name}/checks.py": _CHECKS.format(cases=cases, function=name),
    }
    write_new(folder / "course", course)
    # That course ran these lines before every program. Here they end it, to keep its line numbers.
    provided = "".join(_texts(archive, task, "code/global.py").values())
    programs = _texts(archive, task, "code/correct/") | _texts(archive, task, "code/wrong/")
    files = {f"{id_}/{name}.py": f"{text}\n{provided}" for id_, text in programs.items()}
    write_new(folder / "class", files)


def compare(marks: Path) -> Counter[str]:
    """Prints each disagreement with the labels."""
    tally = Counter[str]()
    with (marks / "gradebook.csv").open(encoding="utf-8-sig", newline="") as gradebook:
        for row in csv.DictReader(gradebook):
            agrees = (row["score"] == "1") == row["student"].startswith("correct")
            tally.update(programs=1, agree=agrees)
            if not agrees:
                print(f"  {row['student']} scores {row['score'] or 'nothing'}")
    return tally


def measure_feedback(folder: Path) -> Counter[str]:
    """What each wrong program is told, and the processor time of searching and tracing."""
    course = load_course(folder / "course")
    students = sorted((folder / "class").glob("wrong*"))
    rubric = HiddenRubric(course, course.exercises)

    def mark_all(detail: Detail) -> tuple[list[Result], float]:
        before = sum(os.times()[:4])
        with Launcher(course.environment) as launcher:
            marker = Marker(course, rubric, launcher.runner(), detail=detail)
            works = (read_submission(each, course.functions) for each in students)
            results = [marker.mark("", work, course.exercises, {})[0] for work in works]
        return results, sum(os.times()[:4]) - before

    (_, without), (results, with_search) = mark_all(Detail(search=False)), mark_all(Detail())
    tally = Counter(_told(each.exercises[0]) for each in results)
    tally.update(wrong=len(students), milliseconds=round(1000 * (with_search - without)))
    for student, result in zip(students, results, strict=True):
        stored = (folder / "marks" / "students" / student.name / "result.json").read_bytes()
        again = msgspec.json.decode(stored, type=Result).exercises[0].diagnoses
        tally["differs between two runs"] += again != result.exercises[0].diagnoses
    return tally


def _told(sheet: ExerciseResult) -> str:
    [item] = sheet.items
    if any(each.kind == "repair" for each in sheet.diagnoses):
        return "repair"
    if item.trace or not item.needs_work:
        return "trace" if item.trace else "passes here"
    return "not run, and told why" if not item.example else "example only"


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--keep", type=click.Path(path_type=Path), help="A new folder for courses and marks.")
def main(data: Path, keep: Path | None) -> None:
    allow_bytecode()
    total, feedback = Counter[str](), Counter[str]()
    with zipfile.ZipFile(data) as archive, tempfile.TemporaryDirectory() as scratch:
        for task in TASKS:
            folder = (keep or Path(scratch)) / f"task{task.number}"
            build(archive, task, folder)
            options = ("--course", folder / "course", "--out", folder / "marks")
            time = seconds(partial(grader, "grade", folder / "class", *options))
            total += (tally := compare(folder / "marks"))
            told = measure_feedback(folder)
            feedback += told
            print(
                f"Task {task.number}: {tally['agree']} of {tally['programs']} agree, {time:.1f} s; "
                f"{told['repair']} of {told['wrong']} wrong ones repaired"
            )
    print(f"All: {total['agree']} of {total['programs']}, {total['agree'] / total['programs']:.2%}")
    wrong, milliseconds = feedback.pop("wrong"), feedback.pop("milliseconds")
    for what in (
        "repair",
        "trace",
        "not run, and told why",
        "passes here",
        "example only",
        "differs between two runs",
    ):
        print(f"  {what}: {feedback[what]} ({feedback[what] / wrong:.1%})")
    print(f"  search and trace: {milliseconds / wrong / 1000:.3f} s of CPU for each wrong program")


if __name__ == "__main__":
    main()
