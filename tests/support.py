"""Runs the grader as its users do, on synthetic work."""

import csv
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from grader.course.trust import remember
from tests import synthetic

ROOT = Path(__file__).parents[1]
CORE = ["--only", ",".join(synthetic.CORE)]
LINUX = sys.platform == "linux"
linux_only = pytest.mark.skipif(not LINUX, reason="needs Linux's confinement, or /proc")
root_only = pytest.mark.skipif(not LINUX or os.geteuid() != 0, reason="needs root")


class Sample(str):
    """Text in which a replacement that finds nothing is a fault of the test."""

    def replace(self, old, new, count=-1):
        assert old in self, f"{old!r} is not in the sample"
        return Sample(super().replace(old, new, count))


RIGHT = {name: Sample(text) for name, text in synthetic.submission(0).items()}
RIGHT_WITH_NUMPY = {name: Sample(text) for name, text in synthetic.submission(3).items()}
ENTROPY = RIGHT["entropy.py"]
NATS = ENTROPY.replace("log2", "log")
FULL = 48
ORDINARY = {"user": 4321, "group": 4321, "extra_groups": []}  # subprocess options


def command(*arguments):
    return [sys.executable, "-m", "grader", *map(str, arguments)]


def environment(**more):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("GITHUB_", "PYTEST_"))}
    return inherited | {"COLUMNS": "100", "PYTHONIOENCODING": "utf-8", **more}


def grader(*arguments, cwd=None, expect=None, env=None, **options):
    done = subprocess.run(
        command(*arguments),
        cwd=cwd,
        env=environment(**env or {}),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=120,
        **options,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert expect is None or done.returncode == expect, done.stdout + done.stderr
    done.said = " ".join((done.stdout + done.stderr).split())
    return done


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def check(path, *options, **more):
    return json.loads(grader("check", path, "--json", "-", *options, **more).stdout)


def exercise(result, name):
    return next(each for each in result["exercises"] if each["id"] == name)


def item(result, name, item_id):
    return next(each for each in exercise(result, name)["items"] if each["id"] == item_id)


def statuses(result, name):
    return {each["status"] for each in exercise(result, name)["items"] if each["kind"] == "check"}


def diagnoses(result, name):
    return [each["id"] for each in exercise(result, name)["diagnoses"] if each["kind"] != "repair"]


def gradebook(out):
    with (out / "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def result_of(out, student):
    return json.loads((out / "students" / student / "result.json").read_bytes())


def copy_course(folder, seconds_per_call=None):
    for half in ("exercises", "solutions"):
        shutil.copytree(ROOT / half, folder / half, ignore=shutil.ignore_patterns("__pycache__"))
    remember(folder)
    if seconds_per_call:  # so that a test waits less for an endless loop
        with (folder / "exercises/course.yaml").open("a") as file:
            file.write(f"limits: {{seconds_per_call: {seconds_per_call}}}\n")
    return folder


def commit_all(folder):
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Work"]):
        subprocess.run([*git, *step], check=True)


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.005)
    return found
