"""Imports source texts as modules, one top-level statement at a time.

A statement that raises is noted and skipped, so a stray demo costs no function around it.
"""

import __future__

import ast
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from grader.runner import explain
from grader.runner.wire import Loan, Place, piece_name

# Annotations are never evaluated, so one that names a missing package costs nothing.
_FLAGS = __future__.annotations.compiler_flag


class Importer:
    """A finder and loader, in the sense of `sys.meta_path`, for one student's code."""

    def __init__(
        self, code: Mapping[str, Any], packages: Sequence[str], announce: Callable[[Place], None]
    ) -> None:
        self.sources: list[tuple[str, bytes]] = code["pieces"]
        self.aliases: dict[str, str] = code["aliases"]
        self.fatal: set[Place] = code["fatal"]
        self.packages = packages
        self.announce = announce
        self.pieces = {piece_name(index): index for index in range(len(self.sources))}
        self.skipped: list[explain.Trouble] = []
        self.running: list[Place] = []
        self.lent: dict[str, dict[str, Any]] = {}
        self._borrow(code["loans"])
        own = {name for name, _ in self.sources} - sys.stdlib_module_names - set(packages)
        self.names = own | set(self.aliases) | set(self.lent)

    def _borrow(self, loans: Sequence[Loan]) -> None:
        """Load trusted modules whose functions replace the student's own of the same name."""
        for name, source, functions in loans:
            module = sys.modules[name] = ModuleType(name)
            exec(source, vars(module))
            if functions:
                lent = self.lent.setdefault(self.aliases.get(name, name), {})
                lent |= {function: getattr(module, function) for function in functions}
        for name, _, _ in loans:
            del sys.modules[name]

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self.names else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        if (real := self.aliases.get(name, name)) != name:
            sys.modules[name] = __import__(real)
            return
        module.__file__ = f"{name}.py"
        lent = self.lent.get(name, {})
        vars(module).update(lent)
        for piece, (owner, source) in enumerate(self.sources):
            if owner == name:
                for statement in self._statements(piece, source):
                    self._run(statement, piece, module)
                    vars(module).update(lent)

    def _statements(self, piece: int, source: bytes) -> Iterator[ast.stmt]:
        try:
            body = ast.parse(source).body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            self.skipped.append(explain.unreadable_source(error, source, piece))
            return
        for statement in body:
            if isinstance(statement, ast.Import):  # `import seaborn, math` still gives math
                for alias in statement.names:
                    yield ast.copy_location(ast.Import([alias]), statement)
            else:
                yield statement

    def _run(self, statement: ast.stmt, piece: int, module: ModuleType) -> None:
        place = (piece, statement.lineno)
        if place in self.fatal:
            return
        # If the statement kills this process, the grader must already know which one it was.
        self.running.append(place)
        if not (harmless := _is_harmless(statement)):
            self.announce(place)
        try:
            tree = ast.Module([statement], [])
            exec(compile(tree, piece_name(piece), "exec", _FLAGS, dont_inherit=True), vars(module))
        except MemoryError:
            raise
        except BaseException as error:
            found = explain.raised(error, self.pieces, self.packages)
            self.skipped.append(found | {"place": place})
        self.running.pop()
        if self.running and not harmless:
            self.announce(self.running[-1])

    def syntax_trouble(self, name: str) -> explain.Trouble | None:
        """Why part of a module could not be read, if that is so."""
        for found in self.skipped:
            if found["kind"] == "syntax" and name == self.sources[found["place"][0]][0]:
                return found
        return None


def _is_harmless(statement: ast.stmt) -> bool:
    """Whether a statement runs none of the student's code."""
    match statement:
        case ast.FunctionDef(decorator_list=[], args=ast.arguments(defaults=[], kw_defaults=[])):
            return True
        case ast.Import([ast.alias(name)]) | ast.ImportFrom(name):
            return name in sys.modules
    return False
