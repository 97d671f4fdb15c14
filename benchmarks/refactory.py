"""Grades real students' programs: `python -m benchmarks.refactory data.zip`.

The zip is the public Refactory data set (Hu et al., ASE 2019), from
github.com/githubhuyang/refactory. Each program is labelled right or wrong by its own course's
tests. A course is built from those tests and that course's reference, with no misconceptions.
"""

import ast
import csv
import tempfile
import zipfile
from collections import Counter
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.timing import allow_bytecode, grader, seconds
from grader.core.files import write_new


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


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--keep", type=click.Path(path_type=Path), help="A new folder for courses and marks.")
def main(data: Path, keep: Path | None) -> None:
    allow_bytecode()
    total = Counter[str]()
    with zipfile.ZipFile(data) as archive, tempfile.TemporaryDirectory() as scratch:
        for task in TASKS:
            folder = (keep or Path(scratch)) / f"task{task.number}"
            build(archive, task, folder)
            options = ("--course", folder / "course", "--out", folder / "marks")
            time = seconds(partial(grader, "grade", folder / "class", *options))
            total += (tally := compare(folder / "marks"))
            print(
                f"Task {task.number}: {tally['agree']} of {tally['programs']} agree, {time:.1f} s"
            )
    print(f"All: {total['agree']} of {total['programs']}, {total['agree'] / total['programs']:.2%}")


if __name__ == "__main__":
    main()
