"""The pytest plugin that gives checks their `student`, `reference` and `cases`.

It is loaded by any pytest run where the kit is installed, so it imports nothing until used.
"""

from pathlib import Path
from typing import Any

import pytest

# While marking, the values of the three fixtures for the check about to run.
CURRENT = pytest.StashKey[dict[str, Any]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--student-code", type=Path, help="run a checks.py on this submission, not on the reference"
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "weight(n): this check's share of an exercise's code points")


def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> None:
    config = parent.config
    is_checks = module_path.name == "checks.py" and module_path.parent.parent.name == "solutions"
    if is_checks and CURRENT not in config.stash:
        from grader.marking.debugging import Debugger

        config.pluginmanager.register(Debugger(config, module_path.parents[2]))


@pytest.fixture
def student(request: pytest.FixtureRequest) -> Any:
    """The functions under test."""
    return request.config.stash[CURRENT]["student"]


@pytest.fixture
def reference(request: pytest.FixtureRequest) -> Any:
    """The exercise's reference module."""
    return request.config.stash[CURRENT]["reference"]


@pytest.fixture
def cases(request: pytest.FixtureRequest) -> Any:
    """The exercise's frozen cases, by family."""
    return request.config.stash[CURRENT]["cases"]
