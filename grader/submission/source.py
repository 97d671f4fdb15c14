"""A student's Python, split so that one statement that cannot be read costs only itself."""

import ast
import functools
import itertools
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from grader.runner.statements import bound_in_broken, top_level, unwritten_parts
from grader.submission.newer_python import with_plain_f_strings

_MOST_ERRORS = 40  # each costs another parse; after this many, the rest of the file is given up
_UNUSUAL_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u3000]")
_STARTS_A_STATEMENT = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")


class Piece(Struct, frozen=True, dict=True):
    """Source that is compiled in one go, with its lines where they are in its file or cell."""

    text: str
    cell: int | None = None

    @functools.cached_property
    def parsed(self) -> ast.Module | Exception:
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(self.text)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            return error  # the last two come of deep nesting

    @property
    def is_broken(self) -> bool:
        return isinstance(self.parsed, Exception)

    @property
    def statements(self) -> list[ast.stmt]:
        return [] if isinstance(self.parsed, Exception) else self.parsed.body


class Definition(NamedTuple):
    """The smaller, the more surely it is the student's work."""

    unwritten_parts: int = 0
    how: str = ""  # "assigned" or "imported"; empty for a def or a class


_IMPORTED = Definition(how="imported")


class Source(Struct, frozen=True, dict=True):
    path: str  # within the submission, with forward slashes
    pieces: tuple[Piece, ...]

    @classmethod
    def of(cls, path: str, text: str) -> "Source":
        return cls(path, tuple(pieces_of(text)))

    @functools.cached_property
    def definitions(self) -> dict[str, Definition]:
        found: dict[str, Definition] = {}
        for name, definition in self._definitions():
            found[name] = min(definition, found.get(name, definition))
        return found

    @functools.cached_property
    def words(self) -> set[str]:
        return {word for piece in self.pieces for word in re.findall(r"\w+", piece.text)}

    def _definitions(self) -> Iterator[tuple[str, Definition]]:
        for piece in self.pieces:
            if piece.is_broken:
                yield from ((name, Definition()) for name in bound_in_broken(piece.text))
            for node in (node for statement in piece.statements for node in top_level(statement)):
                match node:
                    case ast.FunctionDef(name) | ast.ClassDef(name):
                        yield name, Definition(unwritten_parts(node))
                    case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(
                        ast.Name(name), _, value
                    ):
                        if _may_be_a_function(value):
                            yield name, Definition(how="assigned")
                    case ast.ImportFrom(_, names):
                        yield from ((alias.asname or alias.name, _IMPORTED) for alias in names)


def _may_be_a_function(value: ast.expr | None) -> bool:
    """`gini = impurity` or `gini = partial(impurity, 2)`, but not a demo's `gini = f(data)`."""
    if isinstance(value, ast.Call):
        return any(
            word in ast.dump(value.func) for word in ("partial", "vectorize", "cache", "make")
        )
    return isinstance(value, ast.Lambda | ast.Name | ast.Attribute)


def pieces_of(text: str, cell: int | None = None) -> Iterator[Piece]:
    """The text in order, with each broken top-level statement as a piece of its own."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not (whole := Piece(text, cell)).is_broken:
        yield whole
        return
    # Code that is pasted from a page or a slide has spaces that Python cannot read.
    text = _UNUSUAL_SPACE.sub(" ", text).replace("\N{ZERO WIDTH SPACE}", "")
    lines = text.split("\n")

    def piece(start: int, end: int) -> Piece:
        return Piece("\n" * start + "\n".join(lines[start:end]) + "\n", cell)

    starts = [
        at
        for at, line in enumerate(lines)
        if _STARTS_A_STATEMENT.match(line) and not lines[at - 1].startswith("@")
    ]
    done = 0
    for _ in range(_MOST_ERRORS):
        if not (rest := piece(done, len(lines))).is_broken:
            break
        # Python may notice a fault well after it, so go back until all that comes before is sound.
        noticed = getattr(rest.parsed, "lineno", None) or len(lines)
        earlier = [at for at in starts if done < at < noticed][::-1][:_MOST_ERRORS]
        bad = next((at for at in earlier if not piece(done, at).is_broken), done)
        end = next((at for at in starts if at > bad), len(lines))
        mended = Piece(with_plain_f_strings(piece(bad, end).text), cell)
        yield piece(done, bad)
        yield piece(bad, end) if mended.is_broken else mended
        done = end
    yield piece(done, len(lines))


def whole_text(pieces: Iterable[Piece]) -> str:
    """Of one file or cell. Each piece has its lines in their places, and blank ones before them."""
    texts = (piece.text.split("\n") for piece in pieces)
    return "\n".join(map(max, itertools.zip_longest(*texts, fillvalue="")))
