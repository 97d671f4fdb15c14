"""Kills, full disks and broken courses: no wrong mark, no truncated file, no process left."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from tests import synthetic
from tests.support import (
    CORE,
    RIGHT,
    command,
    copy_course,
    edit,
    environment,
    gradebook,
    grader,
    linux_only,
    wait_for,
    write,
)

pytestmark = [linux_only, pytest.mark.xdist_group("faults")]


@pytest.fixture(scope="module")
def students(tmp_path_factory):
    folder = synthetic.build_class(tmp_path_factory.mktemp("class"), 24)
    slow = RIGHT["gini.py"] + "\nimport time\ntime.sleep(0.4)\n"
    return write(folder / "s0004", {"gini.py": slow}).parent


@pytest.fixture(scope="module")
def clean(students, tmp_path_factory):
    out = tmp_path_factory.mktemp("clean")
    grader("grade", students, "--out", out, *CORE, expect=0)
    return gradebook(out)


def stat(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return ["X", "0"]


def descendants(pid):
    """Each process below this one, with its parent."""
    parents = {int(p.name): int(stat(p.name)[1]) for p in Path("/proc").glob("[0-9]*")}
    found = {}
    while more := {c: p for c, p in parents.items() if p in (pid, *found) and c not in found}:
        found |= more
    return found


def sleeping_worker(run):
    for pid in descendants(run.pid):
        try:
            if (
                "nanosleep" in Path(f"/proc/{pid}/wchan").read_text()
                and "NoNewPrivs:\t1" in Path(f"/proc/{pid}/status").read_text()
            ):
                return pid
        except OSError:
            continue
    return None


def start(students, out):
    arguments = command("grade", students, "--out", out, "--jobs", 2, *CORE)
    run = subprocess.Popen(
        arguments, env=environment(), stderr=subprocess.PIPE, text=True, start_new_session=True
    )
    return run, wait_for(lambda: sleeping_worker(run)), descendants(run.pid)


def assert_all_ended(family):
    wait_for(lambda: all(stat(pid)[0] in "XZ" for pid in family), seconds=5)


def assert_whole(out):
    for path in out.glob("students/*/result.json"):
        assert json.loads(path.read_bytes())["max_score"]
    for path in out.glob("students/*/report.html"):
        assert path.read_bytes().endswith(b"</html>\n")


@pytest.mark.parametrize("victim", ["worker", "helper", "every helper", "marking process"])
def test_a_killed_process_changes_no_mark(students, clean, tmp_path, victim):
    run, worker, family = start(students, tmp_path)
    helper = family[worker]
    children = [
        pid for pid, parent in family.items() if parent == run.pid and pid != family[helper]
    ]
    victims = {"worker": [worker], "helper": [helper], "every helper": [family[helper], helper]}
    for pid in victims.get(victim, children[:1]):
        os.kill(pid, signal.SIGKILL)
    assert run.communicate(timeout=60) and run.returncode == 0
    assert gradebook(tmp_path) == clean
    assert_all_ended(family)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_leaves_nothing_broken_and_a_rerun_completes_it(
    students, clean, tmp_path, how
):
    run, _, family = start(students, tmp_path)
    (os.killpg if how == signal.SIGINT else os.kill)(run.pid, how)
    said = run.communicate(timeout=60)[1]
    if how == signal.SIGINT:
        assert (run.returncode, "Traceback" in said, "Stopped" in said) == (130, False, True)
    assert_all_ended(family)
    assert_whole(tmp_path)
    grader("grade", students, "--out", tmp_path, *CORE, expect=0)
    assert gradebook(tmp_path) == clean
    assert not list(tmp_path.rglob("*.partial"))


def test_a_full_disk_keeps_the_earlier_marks(students, clean, tmp_path):
    import resource

    def fill():  # past this size a write fails part way, just as on a full disk
        resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))

    grader("grade", students, "--out", tmp_path, *CORE, expect=0)
    done = grader(
        "grade",
        students,
        "--out",
        tmp_path,
        *CORE,
        expect=2,
        preexec_fn=fill,
        env={"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert "Cannot write" in done.said
    assert gradebook(tmp_path) == clean
    assert_whole(tmp_path)
    assert not list(tmp_path.rglob("*.partial"))


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("checks.py", "import pytest", "import pytest ("),
        ("checks.py", "cases.many_classes", "cases.many_clases"),
        ("checks.py", "expect_raises(student.gini, ValueError, cases.empty)", "assert False"),
        ("checks.py", "expect_raises(student.gini, ValueError, cases.empty)", "pytest.skip()"),
        ("checks.py", "ValueError, cases.empty", "KeyError, cases.empty"),
        (
            "checks.py",
            "student.gini, reference.gini, cases.many",
            "student.jini, reference.gini, cases.many",
        ),
        ("gini.py", "p**2", "q**2"),
        ("cases.json", '"families"', '"families'),
    ],
)
def test_a_broken_course_gives_nobody_a_mark(students, tmp_path, file, old, new):
    course = copy_course(tmp_path / "course")
    edit(course / "solutions/gini" / file, old, new)
    done = grader(
        "grade", students, "--out", tmp_path / "out", "--course", course, "--only", "gini", expect=2
    )
    assert "solutions/gini/" in done.said.replace(" ", "")
    if (tmp_path / "out/gradebook.csv").exists():
        assert {row["score"] for row in gradebook(tmp_path / "out").values()} == {""}
