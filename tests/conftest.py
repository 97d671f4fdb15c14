import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from tests.browsing import chromium
from tests.support import LINUX, ROOT, copy_course

# The courses that a test names are trusted from then on, which must not outlast the run.
os.environ["XDG_CONFIG_HOME"] = os.environ["APPDATA"] = (
    _config := tempfile.TemporaryDirectory()
).name
settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def quick_course(tmp_path_factory):
    """The bundled course, with little patience for loops."""
    return copy_course(tmp_path_factory.mktemp("course"), seconds_per_call=0.5)


@pytest.fixture(scope="session")
def open_folder():
    """A folder that any user can enter, which pytest's own are not."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


@pytest.fixture(scope="session")
def uv():
    def run(*arguments, **options):
        return subprocess.run(
            [shutil.which("uv", path=Path(sys.executable).parent), *map(str, arguments)],
            check=True,
            **options,
        )

    return run


@pytest.fixture(scope="session")
def shared_python():
    """A Python that any user can run: root's own may lie in its home folder."""
    new_enough = ["/usr/bin/python3", "-c", "import tomllib"]
    if LINUX and Path(new_enough[0]).exists() and subprocess.run(new_enough).returncode == 0:
        return new_enough[0]
    return sys._base_executable


@pytest.fixture(scope="session")
def installed(open_folder, uv, shared_python):
    """The `grader` command of a wheel that was built from the sdist, outside the checkout."""
    uv("build", "-q", "--out-dir", open_folder / "dist", ROOT)
    uv("venv", "-q", "--python", shared_python, open_folder / "venv")
    [wheel] = (open_folder / "dist").glob("*.whl")
    uv(
        "pip",
        "install",
        "-q",
        "--compile-bytecode",
        "--link-mode=copy",
        "--python",
        open_folder / "venv",
        wheel,
    )
    return next((open_folder / "venv").glob("[bS]*/grader*"))


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        if not launched:
            pytest.skip("needs Chromium on PATH, or named in CHROMIUM")
        yield launched
