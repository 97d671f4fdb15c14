"""Finds a course's packages where they are installed, with all that they depend on."""

import importlib.util
import sys
from collections.abc import Iterable, Iterator
from importlib import metadata
from typing import NamedTuple

from packaging.requirements import Requirement

from grader.core.errors import CourseError

# The kit holds the solutions, so no list of packages may open it to a student's code.
_THE_KIT = {"grader", "impurity-lab"}


class Installed(NamedTuple):
    modules: list[str]  # top-level import names
    paths: list[str]  # all that has to be readable


def distributions_of(package: str) -> list[metadata.Distribution]:
    """By its name on the package index, or the name that it is imported by."""
    try:
        found = [metadata.distribution(package)]
    except (metadata.PackageNotFoundError, ValueError):
        found = list(map(metadata.distribution, metadata.packages_distributions().get(package, [])))
    return [each for each in found if each.name not in _THE_KIT]


def find_installed(packages: Iterable[str], is_trusted: bool) -> Installed:
    installed = Installed([], [])
    pending = []
    for package in sorted(set(packages) - _THE_KIT - sys.stdlib_module_names):
        pending += (found := distributions_of(package))
        if not found and not (package.isidentifier() and importlib.util.find_spec(package)):
            raise CourseError(
                f"The course lists the package {package[:60]}, which is not installed beside the "
                "grader. Install it there, as with `uv tool install . --with NAME`."
            )
        if not found and is_trusted:  # a module of the instructor's own, on PYTHONPATH
            installed.modules.append(package)
    seen = set(_THE_KIT)
    for distribution in pending:
        if distribution.name not in seen:
            seen.add(distribution.name)
            tops = {file.parts[0] for file in distribution.files or []} - {"..", "__pycache__"}
            installed.modules.extend(sorted(top.partition(".")[0] for top in tops))
            installed.paths.extend(str(distribution.locate_file(top)) for top in sorted(tops))
            pending += _requirements(distribution)
    return installed


def _requirements(distribution: metadata.Distribution) -> Iterator[metadata.Distribution]:
    for needed in map(Requirement, distribution.requires or []):
        if not needed.marker or needed.marker.evaluate({"extra": ""}):
            yield from metadata.distributions(name=needed.name)
