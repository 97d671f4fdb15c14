"""Sets up gradescope-utils and plain pytest to mark the same hidden cases, one process a student.

Each is given its best case: expected values worked out beforehand, no sandbox, no questions,
no diagnosis, no report but its own JSON or text, and no pytest plugins.
"""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from grader.core.expected import alternatives
from grader.core.paths import BUNDLED
from grader.core.values import Raises
from grader.course.cases import Cases
from grader.course.loader import load_course
from grader.course.parts import Function
from grader.marking.hidden import HiddenRubric
from grader.marking.stand_in import Reference
from grader.marking.student import CheckRun
from tests.synthetic import CORE

_COMPARE = """
import importlib, json, math, os, sys
sys.path.insert(0, os.getcwd())
with open(os.path.join(os.path.dirname(__file__), "cases.json")) as file:
    CHECKS = json.load(file)

def run(name):
    module, function, cases = CHECKS[name]
    function = getattr(importlib.import_module(module), function)
    for arguments, allowed in cases:
        try:
            got = function(*arguments)
        except ValueError:
            got = "ValueError"
        if isinstance(allowed[0], str):
            assert got in allowed, f"{got} != {allowed}"
        else:
            assert math.isclose(got, allowed[0], abs_tol=1e-6), f"{got} != {allowed}"
"""
_PYTEST = """
import pytest

@pytest.mark.parametrize("name", CHECKS)
def test_check(name):
    run(name)
"""
_GRADESCOPE = """
import unittest
from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner

class Checks(unittest.TestCase):
    pass

for name in CHECKS:
    setattr(Checks, "test_" + name, weight(1)(lambda self, name=name: run(name)))
JSONTestRunner().run(unittest.defaultTestLoader.loadTestsFromTestCase(Checks))
"""


class _Collector(CheckRun):
    def __init__(self, reference: Reference) -> None:
        super().__init__(lambda batch: [], reference)
        self.cases: list[Any] = []

    def expect(self, name: str, cases: Cases, oracle: Function) -> None:
        for arguments, expected in zip(cases, cases.answers(oracle)[0], strict=True):
            allowed = [
                one.name if isinstance(one, Raises) else one for one in alternatives(expected)
            ]
            self.cases.append([arguments, allowed])


def set_up(folder: Path) -> dict[str, list[str]]:
    """Returns each peer's command, to be run in a student's folder."""
    course = load_course(BUNDLED)
    exercises = course.select(list(CORE))

    rubric = HiddenRubric(course, exercises)
    checks = {}
    for exercise in exercises:
        loaded = rubric.of(exercise)
        for check in loaded.checks:
            loaded.run_on_reference(check, collector := _Collector(loaded.reference), loaded.hidden)
            checks[f"{exercise.id}_{check.id}"] = (
                exercise.id,
                CORE[exercise.id],
                collector.cases,
            )

    folder.mkdir()
    (folder / "cases.json").write_text(json.dumps(checks))
    (folder / "test_checks.py").write_text(_COMPARE + _PYTEST)
    (folder / "run_tests.py").write_text(_COMPARE + _GRADESCOPE)
    pytest = ["-m", "pytest", "-q", "--disable-plugin-autoload", "-pno:cacheprovider"]
    return {
        "gradescope-utils": [sys.executable, str(folder / "run_tests.py")],
        "plain pytest": [sys.executable, *pytest, str(folder / "test_checks.py")],
    }


def mark_one(command: list[str], student: Path) -> bytes:
    done = subprocess.run(command, cwd=student, capture_output=True, check=False)
    if b"passed" not in done.stdout and b"failed" not in done.stdout:
        raise RuntimeError(f"the peer marked nothing: {done.stderr.decode()}")
    return done.stdout


def mark_class(command: list[str], students: Path, out: Path) -> None:
    out.mkdir()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(
            pool.map(
                lambda each: (out / each.name).write_bytes(mark_one(command, each)),
                students.iterdir(),
            )
        )
