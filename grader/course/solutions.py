"""Loads a course's private half into the grader's own process."""

import contextlib
import functools
import importlib.util
import re
import sys
import textwrap
import traceback
import zlib
from collections.abc import Iterator, Mapping
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from grader.core.errors import CourseError, GraderError
from grader.core.files import ScratchFolder
from grader.core.practice import Scenarios
from grader.core.values import UnsupportedError
from grader.course.model import ChoiceKey, Course, Exercise
from grader.course.parts import Mistake, Worked
from grader.course.scenarios import SCENARIOS_FILE, read_scenarios
from grader.course.yaml_file import read_yaml

T = TypeVar("T")

_LONGEST_CAUSE = 400


class _LoaderByContent(SourceFileLoader):
    """Python trusts bytecode by its source's time, and so misses an edit within the same second."""

    def path_stats(self, path: str) -> dict[str, int]:
        source = self.get_data(path)
        return {"mtime": zlib.crc32(source), "size": len(source)}


class Solutions:
    """Also an import hook: course files import a reference, or a shared module, by its bare name.

    Those names are global to the process, so making one of these retires the one before.
    """

    def __init__(self, course: Course) -> None:
        self.course = course
        self.folder = course.root / "solutions"
        self.shared = {path.stem: path for path in sorted(self.folder.glob("*.py"))}
        references = {each.id: course.private(each, each.file) for each in course.exercises}
        shipped = {
            name.removesuffix(".py"): course.public(each, name)
            for each in course.exercises
            for name in each.files
            if name.endswith(".py")
        }
        self._files = ScratchFolder(course.data_files)
        self.shared |= shipped
        self._paths = self.shared | {
            name: path for name, path in references.items() if path.is_file()
        }
        self._parts: dict[Path, dict[str, Any]] = {}
        self._scenarios: dict[str, Scenarios] = {}
        for earlier in [finder for finder in sys.meta_path if isinstance(finder, Solutions)]:
            sys.meta_path.remove(earlier)
            for name in list(sys.modules):
                if name in earlier._paths or name.partition(".")[0] == "solutions":
                    del sys.modules[name]
        if name := min(self._paths.keys() & sys.modules.keys(), default=""):
            raise CourseError(
                f"{self._paths[name]}: a library is already called {name}. Rename it."
            )
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self._paths else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        self._run(self._paths[module.__name__], vars(module))

    def _run(self, path: Path, namespace: dict[str, Any]) -> dict[str, Any]:
        namespace["__file__"] = str(path)
        with self.blamed(path):
            code = _LoaderByContent(path.stem, str(path)).get_code(path.stem)
            assert code
            exec(code, namespace)
        return namespace

    def among_the_files(self) -> contextlib.AbstractContextManager[None]:
        """Lets the course's code open an exercise's `files` by name, as a student's code does."""
        return contextlib.chdir(self._files.path) if self._files.path else contextlib.nullcontext()

    @contextlib.contextmanager
    def blamed(self, where: object) -> Iterator[None]:
        """Report an exception in the course's code as the course's fault, at its own line."""
        try:
            with self.among_the_files():
                yield
        except GraderError:
            raise
        except Exception as error:
            raise self.fault(where, error) from error

    def fault(self, where: object, error: BaseException) -> CourseError:
        if isinstance(error, CourseError):
            return error
        code = ""
        for frame in traceback.extract_tb(error.__traceback__):
            file = Path(frame.filename)
            is_public = file.parent.parent == self.course.root / "exercises"
            if is_public or file.is_relative_to(self.folder):
                where, code = f"{frame.filename}, line {frame.lineno}", frame.line or ""
        speaks_for_itself = isinstance(error, AssertionError | UnsupportedError)
        kind = "" if speaks_for_itself else f"{type(error).__name__}: "
        cause = textwrap.shorten(str(error), _LONGEST_CAUSE) or f"`{code}` fails"
        return CourseError(
            f"{where}: {kind}{cause.rstrip('.')}. Mend it, then run `grader verify`."
        )

    def reference(self, exercise: Exercise) -> ModuleType:
        module = __import__(exercise.id) if exercise.id in self._paths else ModuleType(exercise.id)
        for name in exercise.functions:
            if not hasattr(module, name):
                path = self.course.private(exercise, exercise.file)
                raise CourseError(f"{path} has no function {name}, which 'code' lists. Add it.")
        return module

    def scenarios(self, exercise: Exercise) -> Scenarios:
        if exercise.id not in self._scenarios:
            with self.blamed(self.course.public(exercise, SCENARIOS_FILE)):
                self._scenarios[exercise.id] = read_scenarios(self.course, exercise)
        return self._scenarios[exercise.id]

    def with_scenarios(self, exercise: Exercise, replaced: Mapping[str, Any]) -> ModuleType:
        """The reference as a check sees it, with any of its names replaced."""
        code = ModuleType(exercise.id)
        vars(code).update(vars(self.reference(exercise)) | dict(replaced))
        defined = self._defined_in(self.course.public(exercise, SCENARIOS_FILE))
        for name in self.scenarios(exercise).by_name.keys() - replaced.keys():
            setattr(code, name, functools.partial(defined[name], code))
        return code

    def namespace(self, exercise: Exercise) -> dict[str, Any]:
        """The names that an exercise's expressions and widget may use."""
        return {
            name: value
            for each in self.course.lineage(exercise)
            for name, value in vars(self.reference(each)).items()
            if not name.startswith("_")
        }

    def part(self, exercise: Exercise, name: str) -> dict[str, Any]:
        """What an optional file, such as `inputs.py`, defines."""
        return self._defined_in(self.course.private(exercise, name))

    def _defined_in(self, path: Path) -> dict[str, Any]:
        if path not in self._parts:
            self._parts[path] = self._run(path, {"__name__": path.stem}) if path.is_file() else {}
        return self._parts[path]

    def declared(self, exercise: Exercise, name: str, kind: type[T]) -> dict[str, T]:
        return {
            key: value
            for key, value in self.part(exercise, name).items()
            if isinstance(value, kind)
        }

    def mistakes(self, exercise: Exercise) -> list[Mistake]:
        """Those declared at the top of `mistakes.py`, singly or in lists."""
        values = self.part(exercise, "mistakes.py").values()
        found = (one for value in values for one in (value if isinstance(value, list) else [value]))
        return [one for one in found if isinstance(one, Mistake)]

    def workings(self, exercise: Exercise) -> dict[str, Worked]:
        return {each.of: each for each in self.declared(exercise, "working.py", Worked).values()}

    def choice_keys(self, exercise: Exercise) -> dict[str, ChoiceKey]:
        path = self.course.private(exercise, "key.yaml")
        return read_yaml(path, dict[str, ChoiceKey]) if path.is_file() else {}

    def shared_modules(self, source: bytes) -> dict[str, bytes]:
        """The shared modules that a source imports, each after those that it imports itself."""
        found: dict[str, bytes] = {}
        pending = dict(self.shared)

        def visit(text: bytes) -> None:
            for name in map(bytes.decode, re.findall(rb"(?m)^\s*(?:from|import) (\w+)", text)):
                if path := pending.pop(name, None):
                    visit(imported := path.read_bytes())
                    found[name] = imported

        visit(source)
        return found

    def sources(self, *exercises: Exercise) -> dict[str, str]:
        """These exercises' references as module texts, in an order in which they can be run."""
        found: dict[str, bytes] = {}
        for exercise in exercises:
            if exercise.id in self._paths:
                source = self._paths[exercise.id].read_bytes()
                found |= self.shared_modules(source) | {exercise.id: source}
        return {name: importlib.util.decode_source(source) for name, source in found.items()}
