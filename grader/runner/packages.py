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


def with_requirements(packages: Iterable[str]) -> list[metadata.Distribution]:
    found: dict[str, metadata.Distribution] = {}
    pending = [each for package in packages for each in distributions_of(package)]
    for distribution in pending:
        if distribution.name not in (*found, *_THE_KIT):
            found[distribution.name] = distribution
            pending += _requirements(distribution)
    return list(found.values())


def top_level_of(distribution: metadata.Distribution) -> list[str]:
    return sorted({file.parts[0] for file in distribution.files or []} - {"..", "__pycache__"})


def find_installed(packages: Iterable[str], is_trusted: bool) -> Installed:
    installed = Installed([], [])
    wanted = sorted(set(packages) - _THE_KIT - sys.stdlib_module_names)
    for package in wanted:
        found = distributions_of(package)
        if not found and not (package.isidentifier() and importlib.util.find_spec(package)):
            raise CourseError(
                f"The course lists the package {package[:60]}, which is not installed beside the "
                "grader. Install it there, as with `uv tool install . --with NAME`."
            )
        if not found and is_trusted:  # a module of the instructor's own, on PYTHONPATH
            installed.modules.append(package)
    for distribution in with_requirements(wanted):
        tops = top_level_of(distribution)
        installed.modules.extend(top.partition(".")[0] for top in tops)
        installed.paths.extend(str(distribution.locate_file(top)) for top in tops)
    return installed


def _requirements(distribution: metadata.Distribution) -> Iterator[metadata.Distribution]:
    for needed in map(Requirement, distribution.requires or []):
        if not needed.marker or needed.marker.evaluate({"extra": ""}):
            yield from metadata.distributions(name=needed.name)
