"""Supplies the fixtures when an author runs a `checks.py` under plain pytest."""

import functools
from pathlib import Path

import pytest

from grader.course.cases import Families, read_frozen
from grader.course.loader import load_course
from grader.course.solutions import Solutions
from grader.marking.fixtures import CURRENT
from grader.marking.stand_in import Reference, StandIn
from grader.marking.student import CheckRun, StudentCode
from grader.marking.work import Work
from grader.runner.launcher import Launcher
from grader.submission.reading import read_submission


class Debugger:
    def __init__(self, config: pytest.Config, root: Path) -> None:
        config.stash[CURRENT] = {}
        self.course = course = load_course(root)
        self.solutions = Solutions(course)
        self.work = None
        if path := config.getoption("--student-code"):
            self.work = Work(read_submission(path, course.functions), course)
            self.work.sources.scenarios = {
                e.id: self.solutions.scenarios(e) for e in course.exercises
            }
            self.work.sources.imports = ["numpy"]
            launcher = Launcher(course.environment)
            self.program = launcher.runner().open(self.work.sources)
            config.add_cleanup(launcher.__exit__)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        exercise = self.course.exercise(item.path.parent.name)
        reference = Reference(self.solutions, exercise)
        caller = (
            functools.partial(self.program.call, exercise.id)
            if self.work
            else StandIn(self.solutions, exercise)
        )
        item.config.stash[CURRENT] = {
            "student": StudentCode(CheckRun(caller, reference)),
            "reference": reference.code,
            "cases": Families(read_frozen(self.solutions, exercise), hidden=True),
        }
