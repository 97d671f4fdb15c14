"""The platform bundles, run by hand as their platforms would run them."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml
from junitparser import JUnitXml

from grader.course.manifest import read_manifest
from tests.support import (
    CORE,
    NATS,
    RIGHT,
    ROOT,
    commit_all,
    environment,
    gradebook,
    grader,
    linux_only,
    root_only,
    write,
)

pytestmark = pytest.mark.xdist_group("export")
PIPELINES = {"github": ".github/workflows/grader.yml", "gitlab": ".gitlab-ci.yml"}
SCHEMAS = {"github": "vendor.github-workflows", "gitlab": "vendor.gitlab-ci"}


def validate(platform, *files):
    subprocess.run(
        [sys.executable, "-m", "check_jsonschema", "--builtin-schema", SCHEMAS[platform], *files],
        check=True,
    )


def clone_of(folder):
    commit_all(folder)
    clone = folder.with_name(f"{folder.name}-clone")
    subprocess.run(["git", "clone", "-q", folder, clone], check=True)
    return clone


def run_steps(platform, clone):
    pipeline = yaml.safe_load((clone / PIPELINES[platform]).read_text())
    if platform == "github":
        steps = [
            step["run"]
            for job in pipeline["jobs"].values()
            for step in job["steps"]
            if "run" in step
        ]
    else:
        steps = [
            line
            for job in pipeline.values()
            for line in job["script"]
            if not line.startswith("pip ")
        ]
    env = environment(
        PATH=f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        GITHUB_STEP_SUMMARY=str(clone / "summary.md"),
        GITHUB_SERVER_URL="https://example.org",
        CI_SERVER_URL="https://example.org",
        SUBMISSIONS_TOKEN="not-a-real-token",
        GITHUB_ACTIONS="true" * (platform == "github"),
    )
    env.pop("VIRTUAL_ENV", None)
    return subprocess.run(
        ["bash", "-ec", "\n".join(steps)], cwd=clone, env=env, capture_output=True, text=True
    )


def test_this_repositorys_workflow_is_valid():
    validate("github", *(ROOT / ".github/workflows").iterdir())


@linux_only
@pytest.mark.parametrize("platform", PIPELINES)
def test_pipelines_run_in_a_clean_clone(platform, tmp_path):
    grader("export", platform, tmp_path, *CORE, expect=0)
    student, staff = tmp_path / "student", tmp_path / "staff"
    validate(platform, student / PIPELINES[platform], staff / PIPELINES[platform])
    assert not re.search("secrets|TOKEN", (student / PIPELINES[platform]).read_text())
    assert not list(student.rglob("cases.json"))

    forging = "def gini(counts):\n    raise OSError('\\n::warning::forged ##[error] 50%')\n"
    clone = clone_of(write(student, RIGHT | {"entropy.py": NATS, "gini.py": forging}))
    done = run_steps(platform, clone)
    assert done.returncode == 1, done.stderr
    if platform == "github":
        token = re.match(r"::stop-commands::(\w{32})\n", done.stdout)[1]
        commands = done.stdout.split(f"\n::{token}::\n")[1].splitlines()
        assert all(line.startswith("::error file=") for line in commands)
        assert commands[0].startswith(
            "::error file=entropy.py,line=8,title=entropy%3A Right for two classes.::"
        )
        assert "%0A::warning::forged ##[error] 50%25" in commands[1]
        assert "Practice score 16 / 31" in (clone / "summary.md").read_text()
    else:
        assert JUnitXml.fromfile(str(clone / "report.xml")).failures == 4

    write(staff, {"repositories.txt": f"ada {student}\r\nbo {tmp_path / 'gone'}"})
    clone = clone_of(staff)
    done = run_steps(platform, clone)
    assert done.returncode == 0, done.stderr
    assert {name: row["score"] for name, row in gradebook(clone / "marks").items()} == {
        "ada": "33",
        "bo": "",
    }
    assert "not-a-real-token" not in (clone / "submissions/ada/.git/config").read_text()


@pytest.fixture(scope="module")
def autograder(open_folder):
    root = write(
        open_folder / "autograder",
        {"roster.csv": "id,email\n007,ada@example.edu\nbo,bo@example.edu\n"},
    )
    grader("generate", "set", "--roster", "roster.csv", *CORE, cwd=root, expect=0)
    grader("export", "gradescope", "--set", "set", cwd=root, expect=0)
    with zipfile.ZipFile(root / "autograder.zip") as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        archive.extractall(root / "source")
    shutil.copy(root / "source/run_autograder", root)
    # Gradescope's python3 has pip, which this project's own environment lacks.
    path = f"{Path(sys._base_executable).parent}:/usr/sbin:/sbin:/usr/bin:/bin"
    subprocess.run(["bash", root / "source/setup.sh"], env=environment(PATH=path), check=True)
    return root


def submit(root, files, users, isolation="landlock"):
    for folder in ("submission", "results"):
        shutil.rmtree(root / folder, ignore_errors=True)
    write(root / "submission", files)
    write(
        root,
        {
            "submission_metadata.json": json.dumps({"id": 1, "users": users}),
            "results/stdout": "staff",
        },
    )
    subprocess.run(
        ["bash", "run_autograder"], cwd=root, env=environment(GRADER_ISOLATION=isolation)
    )
    results = root / "results/results.json"
    return json.loads(results.read_bytes()) if results.exists() else None


def right_answers(root, student):
    paper = read_manifest(root / "set").paper(student)
    return "".join(
        f"{name}:\n" + "".join(f"  {q.id}: {q.key.answer}\n" for q in each)
        for name, each in paper.items()
    )


@root_only
@pytest.mark.parametrize(
    ("isolation", "name"), [("landlock", "landlock+seccomp"), ("uid", "uid+seccomp")]
)
def test_gradescope_marks_each_variant_and_keeps_its_secrets(autograder, isolation, name):
    files = RIGHT | {"answers.yaml": right_answers(autograder, "007")}
    ada = [{"sid": None, "email": "ADA@example.edu"}]
    results = submit(autograder, files, ada, isolation)
    assert (results["score"], results["extra_data"]["isolation"]) == (48, name)
    shown = {
        when: sum(t["score"] for t in results["tests"] if t["visibility"] == when)
        for when in ("visible", "after_due_date")
    }
    assert shown == {"visible": 31, "after_due_date": 17}
    assert submit(autograder, files, [{"sid": "bo"}], isolation)["score"] < 48

    secrets = ["source/private/manifest.json", "results/stdout", "submission_metadata.json"]
    snoop = (
        "".join(f"open({str(autograder / path)!r})\n" for path in secrets)
        + f"open('{autograder}/results/x', 'w')\n"
    )
    assert (
        submit(autograder, files | {"gini.py": snoop}, ada, isolation)["output"].count(
            "PermissionError"
        )
        == 4
    )


@root_only
def test_gradescope_tells_nothing_of_the_key_before_the_due_date(autograder):
    right = right_answers(autograder, "007")
    [asked, *_] = read_manifest(autograder / "set").paper("007")["entropy"]
    seen = [
        submit(
            autograder,
            RIGHT | {"answers.yaml": right.replace(str(asked.key.answer), answer)},
            [{"sid": "007"}],
        )
        for answer in (f"{asked.key.answer * 0.693147:.3f} nats", "7.777 nats")
    ]
    visible = [
        (
            re.sub(r"\d", "", each["output"]),
            [t for t in each["tests"] if t["visibility"] == "visible"],
        )
        for each in seen
    ]
    assert visible[0] == visible[1]


@root_only
def test_gradescope_tolerates_a_test_run_and_gives_a_stranger_no_zero(autograder):
    assert submit(autograder, RIGHT, [])["score"] == 48
    assert submit(autograder, RIGHT, [{"sid": "zed", "email": "zed@example.edu"}]) is None
    assert submit(autograder, RIGHT | {"answers.yaml": "set: another\n"}, [{"sid": "007"}]) is None
