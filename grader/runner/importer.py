"""Imports a student's source as modules, one top-level statement at a time.

A statement that fails is noted and skipped, so a stray demo costs no function around it.
"""

import __future__

import ast
import builtins
import re
import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from grader.core.values import Place
from grader.runner import explain
from grader.runner.module_names import ROOT, ModuleNames
from grader.runner.statements import bound_by, bound_in_broken, is_plain_function, unwritten_parts
from grader.runner.wire import piece_name

# Annotations are never evaluated, so one that names a missing package costs nothing.
_FLAGS = __future__.annotations.compiler_flag
# What the student's modules see as built in.
_BUILTINS = vars(builtins) | {"exit": sys.exit, "quit": sys.exit}


class Importer:
    """A finder and loader, in the sense of `sys.meta_path`. `sources` is a `protocol.Sources`."""

    def __init__(
        self, sources: Mapping[str, Any], packages: Sequence[str], send: Callable[..., None]
    ) -> None:
        self.sources: list[tuple[str, str]] = sources["pieces"]
        self.homes: dict[str, dict[str, str]] = sources["homes"]
        self.plain: dict[str, int] = sources["plain"]
        self.fatal = set(map(tuple, sources["fatal"]))
        self.packages, self.send = packages, send
        self.pieces = {piece_name(index): index for index in range(len(self.sources))}
        self.texts = {name: (at, self.sources[at][1]) for name, at in self.pieces.items()}
        self.names = ModuleNames([name for name, _ in self.sources], packages)
        self.skipped: list[explain.Trouble] = []
        self.lost: dict[str, explain.Trouble] = {}  # names that a skipped statement would define
        self.running: list[Place] = []
        self.lent = _borrowed(sources["references"], sources["loans"])
        # Where the grader's own libraries share this interpreter: all that may be imported.
        self.importable: Collection[str] | None = None

    def install(self) -> None:
        """Imports in the student's code come here from now on."""
        sys.meta_path.insert(0, self)
        _BUILTINS.update(__import__=self._import, __run__=self._run_file)

    def exercise_module(self, exercise: str, wanted: Sequence[str] = (), near: str = "") -> Any:
        """What `import exercise` gives: its functions are there, whichever files hold them."""
        homes = self.homes.get(exercise, {})
        named = self.names.resolve(exercise, near) if near else None
        name = named if named in self.names.files else next(iter(homes.values()), named)
        module = _module(name) if name else ModuleType(exercise)
        elsewhere = [*homes.items(), *((each, home) for home in homes.values() for each in wanted)]
        for function, home in elsewhere:
            self._fetch(function, home, module)
        vars(module).update(self.lent.get(exercise, {}))
        return module

    def _fetch(self, name: str, home: str, module: ModuleType) -> None:
        if name not in vars(module) and name in vars(found := _module(home)):
            setattr(module, name, getattr(found, name))

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        importer = (globals or {}).get("__name__", ROOT)
        found = None if level else self.names.resolve(name, importer)
        if not level and (name in self.homes or name in self.lent):
            if found:
                __import__(found, fromlist=fromlist)  # a package of that name may have submodules
            submodules = (f"{found}.{each}" for each in fromlist or () if each != name)
            if self.names.files.isdisjoint(submodules):
                return self.exercise_module(name, fromlist or (), importer)
        if not found:
            top = name.partition(".")[0]
            if not level and self.importable is not None and top not in self.importable:
                raise ModuleNotFoundError(f"No module named {top!r}", name=top)
            return __import__(name, globals, locals, fromlist, level)
        __import__(found, fromlist=fromlist)
        return sys.modules[found if fromlist else found.rsplit(".", name.count("."))[0]]

    def _run_file(self, name: str) -> None:
        """A notebook's `%run`, which unlike `import *` brings the names that start with _."""
        into = sys._getframe(1).f_globals
        defined = vars(self._import(name, into, None, ["*"]))
        into.update({key: value for key, value in defined.items() if not key.startswith("__")})

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name in self.names.folders or name in self.names.files or self.names.resolve(name):
            return ModuleSpec(name, self, is_package=name in self.names.folders)  # type: ignore[arg-type]
        self.send("busy")  # so that a large library is not taken for an endless loop
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        if name.partition(".")[0] != ROOT:  # asked for through importlib
            sys.modules[name] = self._import(name, None, None, ["*"])
            return
        vars(module).update(__file__=f"{name.rpartition('.')[2]}.py", __builtins__=_BUILTINS)
        lent = {
            function: value
            for exercise, functions in self.lent.items()
            for function, value in functions.items()
            if self.homes.get(exercise, {}).get(function) == name or name.endswith(f".{exercise}")
        }
        vars(module).update(lent)
        if not lent and self._run_whole(module):
            return
        functions: dict[str, Any] = {}
        stubs: list[str] = []
        statements = []
        for piece, statement in self._statements(name):
            if unwritten_parts(statement) and self._is_written_elsewhere(statement, module):
                stubs += bound_by(statement)
                continue
            statements.append(statement)
            self._run(statement, piece, module)
            vars(module).update(lent)
            functions |= {key: value for key, value in vars(module).items() if callable(value)}
        self._restore(functions, statements, module)
        for stub in stubs:
            for home in self._homes_of(stub):
                self._fetch(stub, home, module)

    def _run_whole(self, module: ModuleType) -> bool:
        """Most files need no care, and sparing them it takes 8% off the time to grade a class."""
        if (piece := self.plain.get(module.__name__)) is None:
            return False
        try:
            code = compile(self.sources[piece][1], piece_name(piece), "exec", _FLAGS, True)
            exec(code, vars(module))
        except Exception:  # an import, which is then skipped alone
            return False
        return True

    def _homes_of(self, function: str) -> list[str]:
        return [homes[function] for homes in self.homes.values() if function in homes]

    def _is_written_elsewhere(self, stub: Any, module: ModuleType) -> bool:
        """A stub never replaces work: not above it in its file, and not in another file."""
        if not (homes := self._homes_of(stub.name)):
            return False
        is_above = callable(vars(module).get(stub.name)) or stub.name in self.lost
        return is_above or (len(homes) == 1 and homes != [module.__name__])

    def _restore(
        self, functions: Mapping[str, Any], statements: list[ast.stmt], module: ModuleType
    ) -> None:
        """Undo a demo such as `variance = variance(data)`, if that function is still needed."""
        for name, value in list(vars(module).items()):
            function = functions.get(name) or getattr(builtins, name, None)
            if callable(value) or not callable(function) or name.startswith("__"):
                continue
            if self._homes_of(name) or _is_called_by_a_function(name, statements):
                setattr(module, name, function)

    def _statements(self, module: str) -> Iterator[tuple[int, ast.stmt]]:
        for piece, (owner, source) in enumerate(self.sources):
            try:
                body = ast.parse(source).body if owner == module else []
            except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
                self._skip(explain.unreadable_source(error, source, piece), bound_in_broken(source))
                continue
            for statement in body:
                if isinstance(statement, ast.Import | ast.ImportFrom):
                    for alias in list(statement.names):  # `import seaborn, math` still gives math
                        statement.names = [alias]
                        yield piece, statement
                else:
                    yield piece, statement

    def _skip(self, trouble: explain.Trouble, names: set[str]) -> None:
        self.skipped.append(trouble)
        self.lost |= dict.fromkeys(names, trouble)

    def _run(self, statement: ast.stmt, piece: int, module: ModuleType) -> None:
        place = (piece, statement.lineno)
        if place in self.fatal:
            return
        # If the statement kills this process, the grader must already know which one it was.
        self.running.append(place)
        if not (harmless := _is_harmless(statement)):
            self.send("at", place)
        try:
            tree = ast.Module([statement], [])
            exec(compile(tree, piece_name(piece), "exec", _FLAGS, dont_inherit=True), vars(module))
        except MemoryError:
            raise
        except BaseException as error:
            trouble = self.explained(error)
            is_its_own = "cause" not in trouble
            self._skip(trouble | {"place": place} if is_its_own else trouble, bound_by(statement))
        self.running.pop()
        if self.running and not harmless:
            self.send("at", self.running[-1])

    def explained(self, error: BaseException) -> explain.Trouble:
        """Where a name is missing because its statement was skipped, that is the real fault."""
        if isinstance(error, NameError | ImportError | AttributeError) and self.lost:
            found = re.match(r"(?:name|cannot import name|module .* attribute) '(\w+)'", str(error))
            if found and found[1] in self.lost:
                return self.lost[found[1]] | {"cause": True}
        return explain.raised(error, self.texts, self.packages)


def _module(name: str) -> ModuleType:
    __import__(name)
    return sys.modules[name]


def _borrowed(
    references: Sequence[tuple[str, str]], loans: Sequence[tuple[str, str]]
) -> dict[str, dict[str, Any]]:
    """Reference functions that replace the student's own, by exercise and name."""
    for name, source in references:
        sys.modules[name] = ModuleType(name)
        exec(compile(source, "<reference>", "exec", _FLAGS), vars(sys.modules[name]))
    modules = {name: sys.modules.pop(name) for name, _ in references}
    lent: dict[str, dict[str, Any]] = {}
    for exercise, function in loans:
        lent.setdefault(exercise, {})[function] = getattr(modules[exercise], function)
    return lent


def _is_called_by_a_function(name: str, statements: Sequence[ast.stmt]) -> bool:
    return any(
        isinstance(node, ast.Call) and getattr(node.func, "id", "") == name
        for statement in statements
        if isinstance(statement, ast.FunctionDef | ast.ClassDef)
        for node in ast.walk(statement)
    )


def _is_harmless(statement: ast.stmt) -> bool:
    """Whether a statement runs none of the student's code."""
    match statement:
        case ast.Import([ast.alias(name)]) | ast.ImportFrom(name):
            return name in sys.modules
    return is_plain_function(statement)
