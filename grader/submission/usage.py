"""What a student's functions use, directly or through their other code, told without running it."""

import ast
import builtins
import dis
import functools
import re
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from types import CodeType

from grader.core.values import Place
from grader.runner.module_names import ModuleNames
from grader.runner.statements import bound_by, bound_in_broken, is_written_definition
from grader.submission.source import Piece

Homes = dict[str, dict[str, str]]

_GLOBAL_LOADS = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS")
_TAKE_A_NAME_AS_TEXT = {"getattr", "__import__", "import_module", "eval", "exec", "methodcaller"}


class Statement:
    """One top-level statement. `node` is None if Python cannot read it."""

    def __init__(self, module: str, piece: int, text: str, node: ast.stmt | None) -> None:
        self.module, self.piece, self.text, self.node = module, piece, text, node
        self.binds = bound_by(node) if node else bound_in_broken(text)
        self.is_import = isinstance(node, ast.Import | ast.ImportFrom)
        self.is_definition = isinstance(node, ast.FunctionDef | ast.ClassDef)

    @functools.cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.node)) if self.node else []

    def global_names(self) -> Iterator[tuple[str, int, bool]]:
        """Each with its line, and whether it is looked up only later, when a function runs.

        The compiler has worked out which names are a function's own variables.
        """
        try:
            with warnings.catch_warnings(action="ignore"):
                top = compile(ast.Module([self.node] if self.node else [], []), "", "exec")
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return
        codes = [top]
        for code in codes:
            codes += [each for each in code.co_consts if isinstance(each, CodeType)]
            is_late = code is not top and (self.is_definition or code.co_name == "<lambda>")
            stored = set()
            for step in dis.get_instructions(code):
                if step.opname in ("STORE_NAME", "STORE_GLOBAL"):
                    stored.add(step.argval)
                elif step.opname in _GLOBAL_LOADS and step.argval not in stored:
                    line = (step.positions and step.positions.lineno) or 1
                    yield step.argval, line, is_late


class Usage:
    """Follows names from some functions through the student's files."""

    def __init__(
        self,
        pieces: Sequence[tuple[str, Piece]],
        homes: Homes,
        packages: Collection[str],
        not_into: Collection[tuple[str, str]] = (),
    ) -> None:
        self._homes, self._not_into = homes, not_into
        self._names = ModuleNames([module for module, _ in pieces], packages)
        self._statements: dict[str, list[Statement]] = defaultdict(list)
        for at, (module, piece) in enumerate(pieces):
            nodes: list[ast.stmt | None] = [None] if piece.is_broken else [*piece.statements]
            self._statements[module] += [Statement(module, at, piece.text, n) for n in nodes]
        self.reached: list[Statement] = []
        self.own: set[tuple[str, str]] = set()  # module and name; the module may be an exercise
        self.unknown_modules: set[str] = set()
        self._outside: dict[str, Place] = {}  # built-ins, and modules with what comes from them
        self._attributes: dict[str, Place] = {}
        self._own_attributes: set[str] = set()

    def outside_names(self) -> dict[str, Place]:
        """The built-ins, methods and modules used that are not the student's own."""
        methods = self._attributes.items()
        return {k: v for k, v in methods if k not in self._own_attributes} | self._outside

    def _follow(self, module: str, name: str, before: Statement | None = None) -> list[Statement]:
        """Returns the statements that give this name its value; none if it is not their own."""
        statements = self._statements.get(module, [])
        found = []
        for each in reversed(statements[: statements.index(before)] if before else statements):
            if name in each.binds:
                found.append(each)
                if is_written_definition(each.node):
                    break  # an earlier attempt at it never runs
        if found:
            self.own.add((module, name))
        if (module, name) not in self._not_into:
            for statement in found:
                self._reach(statement)
        return found

    def follow_function(self, module: str, name: str) -> None:
        self._enter(module, name, ())

    def follow_imports(self, module: str) -> None:
        for each in self._statements[module]:
            if each.is_import:
                for name in each.binds:
                    self._import(each, each.node, name, ())

    def _reach(self, statement: Statement) -> None:
        if statement.is_import or statement in self.reached:
            return
        self.reached.append(statement)
        attributes = self._note_attributes(statement)
        for used, line, is_late in statement.global_names():
            if not self._is_own(statement, used, is_late, attributes):
                self._outside.setdefault(used, (statement.piece, line))
        for node in statement.nodes:
            self._import(statement, node, None, attributes)

    def _is_own(self, user: Statement, name: str, is_late: bool, attributes: list[str]) -> bool:
        found = self._follow(user.module, name, None if is_late else user)
        for each in found:
            if not each.is_definition:  # it may be an import, perhaps inside a `try`
                for node in each.nodes:
                    self._import(each, node, name, attributes)
        if found:
            # The worker undoes a demo's `sorted = [...]` for a function that calls sorted().
            is_data = all(
                isinstance(e.node, ast.Assign) and not isinstance(e.node.value, ast.Lambda)
                for e in found
            )
            return not (is_data and hasattr(builtins, name) and name in _called(user))
        stars = [each for each in self._statements[user.module] if "*" in each.binds]
        return any(self._import(each, node, "*", [name]) for each in stars for node in each.nodes)

    def _import(
        self,
        statement: Statement,
        node: ast.AST | None,
        bound: str | None,
        attributes: Iterable[str],
    ) -> bool:
        """Follows the part of an import that binds a name, or all of it. True if it led to work."""
        if not isinstance(node, ast.Import | ast.ImportFrom):
            return False
        is_own = False
        for alias in node.names:
            if bound not in (None, alias.asname or alias.name.partition(".")[0]):
                continue
            is_from = isinstance(node, ast.ImportFrom)
            path = (getattr(node, "module", "") or "") if is_from else alias.name
            names = [alias.name] if is_from and alias.name != "*" else []
            found = self._names.resolve(path, statement.module, getattr(node, "level", 0))
            is_library = self._names.is_library(path)
            if is_library or not (found or path in self._homes):
                if not is_library:
                    self.unknown_modules.add(path)
                self.own |= {(path, name) for name in names or attributes}
                for part in (*path.split("."), *names):
                    self._outside.setdefault(part, (statement.piece, node.lineno))
                continue
            inner = f"{found}.{alias.name}" if is_from else ""
            if inner in self._names.files:
                found, names = inner, []
            homes = self._homes.get(path, {})
            for name in names or attributes:
                self.own.add((path, name))
                modules = [homes[name]] if name in homes else [found or "", *homes.values()]
                if any(self._enter(module, name, attributes) for module in modules):
                    if not names:
                        self._own_attributes.add(name)
                    is_own = True
        return is_own

    def _enter(self, module: str, name: str, attributes: Iterable[str]) -> bool:
        """Follows a name into another file, which may itself have imported it."""
        is_new = (module, name) not in self.own
        found = self._follow(module, name)
        if is_new:
            for each in found:
                self._import(each, each.node, name, attributes)
        return bool(found)

    def _note_attributes(self, statement: Statement) -> list[str]:
        used: dict[str, int] = {}
        for node in statement.nodes:
            match node:
                case ast.Attribute(_, name, ast.Store()):
                    self._own_attributes.add(name)
                case ast.Attribute(_, name):
                    used.setdefault(name, node.end_lineno or node.lineno)
                case ast.ClassDef(body=body):
                    self._own_attributes.update(*map(bound_by, body))
                case ast.Call(function, arguments) if _last_name(function) in _TAKE_A_NAME_AS_TEXT:
                    texts = (each.value for each in arguments if isinstance(each, ast.Constant))
                    used |= dict.fromkeys(
                        re.findall(r"\w+", " ".join(map(str, texts))), node.lineno
                    )
                case ast.Subscript(ast.Name("__builtins__"), ast.Constant(str(name))):
                    used.setdefault(name, node.lineno)
        for name, line in used.items():
            self._attributes.setdefault(name, (statement.piece, line))
        return list(used)


def _last_name(function: ast.expr) -> str:
    return getattr(function, "id", None) or getattr(function, "attr", "")


def _called(statement: Statement) -> set[str]:
    return {_last_name(node.func) for node in statement.nodes if isinstance(node, ast.Call)}
