"""A copy of the course draws its own practice cases, so no diagnosis may depend on the draw."""

import json
import shutil
import subprocess
import sys

from grader.course.loader import load_course
from grader.course.parts import Family
from grader.course.solutions import Solutions
from tests.curriculum.sample_marking import ROOT


def test_the_authored_examples_alone_tell_every_mistake_apart(tmp_path):
    for half in ("exercises", "solutions"):
        shutil.copytree(ROOT / half, tmp_path / half)
    course = load_course(tmp_path)
    solutions = Solutions(course)
    for exercise in filter(lambda each: each.code, course.exercises):
        path = course.private(exercise, "cases.json")
        frozen = json.loads(path.read_bytes())
        for name, family in solutions.declared(exercise, "inputs.py", Family).items():
            del frozen["families"][name]["practice"][len(family.examples) :]
        path.write_text(json.dumps(frozen))

    command = [sys.executable, "-m", "grader", "verify", "--course", tmp_path]
    verified = subprocess.run(command, capture_output=True, text=True, timeout=120)

    assert verified.returncode == 0, verified.stdout + verified.stderr
