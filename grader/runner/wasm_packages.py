"""A course's packages, and the engine's own, as zips for Python in WebAssembly."""

from collections.abc import Iterable, Sequence
from importlib import metadata

from msgspec import Struct
from packaging.utils import canonicalize_name

from grader.core.errors import CourseError
from grader.core.zips import zipped
from grader.runner.downloads import wasm_wheel
from grader.runner.packages import find_installed, top_level_of, with_requirements

_COMPILED = (".so", ".pyd", ".dylib", ".dll")


class WasmPackage(Struct):
    name: str
    modules: list[str]  # top-level import names
    data: bytes


def wasm_packages(packages: Sequence[str], choices: str) -> list[WasmPackage]:
    """With all that they need. `choices` says what is left, if one has no such build."""
    find_installed(packages, is_trusted=True)  # names any that is not installed
    found = {each.name: _for_wasm(each) for each in with_requirements(packages)}
    if lacking := [name for name, package in found.items() if not package]:
        raise CourseError(
            f"There is no WebAssembly build of {', '.join(lacking)} for this course. {choices}"
        )
    return [package for package in found.values() if package]


def _for_wasm(distribution: metadata.Distribution) -> WasmPackage | None:
    name = canonicalize_name(distribution.name).replace("-", "_")
    modules = [top.partition(".")[0] for top in top_level_of(distribution)]
    modules = list(dict.fromkeys(filter(str.isidentifier, modules)))
    if not any(file.suffix in _COMPILED for file in distribution.files or []):
        return WasmPackage(name, modules, zipped(python_files([distribution.name])))
    wheel = wasm_wheel(name)
    return WasmPackage(name, modules, wheel.read_bytes()) if wheel else None


def python_files(distributions: Iterable[str]) -> dict[str, bytes]:
    """As installed here, without the compiled parts that only speed them up."""
    return {
        file.as_posix(): file.read_binary()
        for name in distributions
        for file in metadata.files(name) or []
        if file.suffix not in (*_COMPILED, ".pyc") and file.parts[0] != ".."
    }
