"""The kit works wherever it is installed, and keeps its solutions to itself there."""

import json
import shutil
import subprocess

import pytest

from tests.support import (
    CORE,
    FULL,
    LINUX,
    NATS,
    ORDINARY,
    RIGHT,
    ROOT,
    commit_all,
    environment,
    exercise,
    root_only,
    write,
)

USERS = {"self": {}, "ordinary": ORDINARY}


@pytest.fixture(scope="module")
def from_git(open_folder, uv, shared_python):
    repository = open_folder / "repository"
    for name in ("grader", "templates", "exercises", "solutions", "web"):
        shutil.copytree(
            ROOT / name, repository / name, ignore=shutil.ignore_patterns("node_modules")
        )
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, repository)
    commit_all(repository)
    venv = open_folder / "git-venv"
    uv("venv", "-q", "--python", shared_python, venv)
    uv("pip", "install", "-q", "--link-mode=copy", "--python", venv, f"git+{repository.as_uri()}")
    return next(venv.glob("[bS]*/grader*"))


@pytest.mark.parametrize("user", ["self", pytest.param("ordinary", marks=root_only)])
@pytest.mark.parametrize("kind", ["installed", "from_git"])
def test_start_solve_and_snoop(kind, user, request, open_folder):
    program = request.getfixturevalue(kind)
    home = write(open_folder / f"{kind}-{user}", {})
    home.chmod(0o777)

    def run(*arguments):
        options = {"cwd": home, "env": environment(HOME=str(home)), "capture_output": True}
        return subprocess.run([program, *arguments], **options, **USERS[user], encoding="utf-8")

    assert run("start", "work", *CORE).returncode == 0
    fresh = run("check", "work")
    assert (fresh.returncode, fresh.stdout.count("not started")) == (1, 4)
    write(home / "work", RIGHT)
    solved = run("check", "work")
    assert (solved.returncode, f"{FULL} / {FULL}" in solved.stdout) == (0, True)
    write(home / "work", {"entropy.py": NATS})
    assert "nats" in run("check", "work").stdout
    if LINUX:
        [reference] = program.parents[1].glob(
            "lib/*/site-packages/grader/bundled/solutions/gini/gini.py"
        )
        write(
            home / "work",
            {"gini.py": f"def gini(counts):\n    return open({str(reference)!r}).read()"},
        )
        snooped = run("check", "work", "--json", "-").stdout
        assert "PermissionError" in snooped
        assert "proportions(counts)" not in snooped
        assert exercise(json.loads(snooped), "gini")["score"] == 4  # the questions alone
