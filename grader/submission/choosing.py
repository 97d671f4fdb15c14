"""Which of a student's files is marked for each exercise, and the name it is imported by."""

import re
import sys
from collections.abc import Mapping, Sequence
from functools import cached_property

from grader.submission.model import Source, Submission
from grader.submission.names import Kind, Name, exercises_named
from grader.submission.stubs import is_untouched, unwritten_functions

# A pattern and not a parse, so that a file with a syntax error is still found.
_DEFINITION = re.compile(rb"[\r\n][^\w#\r\n]{0,16}?def[ \t]+(\w+)|[\r\n](\w+)[ \t]*=")


class Code:
    """A Python file or a notebook that could be marked."""

    def __init__(self, source: Source, name: Name, exercises: tuple[str, ...]) -> None:
        self.source = source
        self.name = name
        self.is_test = name.stem.lower().startswith("test_") and name.stem not in exercises
        self.named_for = frozenset() if self.is_test else exercises_named(name.stem, exercises)

    def is_exactly(self, exercise: str) -> bool:
        return self.source.path.rpartition("/")[2] == f"{exercise}.py"

    @cached_property
    def defined(self) -> set[str]:
        # Without its NULs UTF-16 is legible, so such a file is chosen and its fault explained.
        code = b"".join(b"\n" + cell.source for cell in self.source.cells).replace(b"\0", b"")
        return {(function or variable).decode() for function, variable in _DEFINITION.findall(code)}

    @cached_property
    def written(self) -> set[str]:
        code = b"\n".join(cell.source for cell in self.source.cells)
        return self.defined - unwritten_functions(code)

    @cached_property
    def untouched(self) -> bool:
        return all(is_untouched(cell.source) for cell in self.source.cells)


def choose_code(files: Sequence[Code], wanted: Mapping[str, Sequence[str]]) -> Submission:
    submission = Submission()
    chosen: dict[str, Code] = {}
    for exercise, functions in wanted.items():
        candidates = _candidates(files, exercise, functions) if functions else []
        if not candidates:
            continue
        if len(candidates) > 1:
            candidates.sort(key=lambda file: _rank(file, exercise, functions))
        best = chosen[exercise] = candidates[0]
        rivals = [file.source.path for file in candidates[1:] if file.written & {*functions}]
        if rivals:
            submission.notes.append(ambiguity(f"work on {exercise}", best.source.path, rivals))
        elif exercise in best.named_for and not best.is_exactly(exercise):
            submission.notes.append(f"{best.source.path} was marked as {exercise}.py.")

    keys: dict[Code, str] = {}
    for file in chosen.values():
        if file not in keys:
            key = keys[file] = _free_name(file, chosen, submission.modules)
            submission.modules[key] = file.source
    submission.module_of = {exercise: keys[file] for exercise, file in chosen.items()}
    helpers = [file for file in files if file not in keys and file.name.kind is Kind.PYTHON]
    for file in sorted(helpers, key=lambda file: preference(file.source.path, file.name)):
        submission.modules.setdefault(_import_name(file.name), file.source)
    return submission


def preference(path: str, name: Name) -> tuple[int, int, str]:
    """Among equals: the file nearest the top, then the latest copy."""
    return path.count("/"), -name.copy, path


def ambiguity(content: str, chosen: str, rivals: Sequence[str]) -> str:
    others = ", ".join(rivals[:3]) + (" and others" if len(rivals) > 3 else "")
    return (
        f"More than one file holds {content}: {chosen} was marked, and not {others}. "
        "Hand in only the one that you mean."
    )


def _candidates(files: Sequence[Code], exercise: str, functions: Sequence[str]) -> list[Code]:
    named = [file for file in files if exercise in file.named_for]
    return named + [
        file
        for file in files
        if not (named and file.named_for) and not file.defined.isdisjoint(functions)
    ]


def _rank(file: Code, exercise: str, functions: Sequence[str]) -> tuple[object, ...]:
    """Sorts the best candidate first."""
    written = len(file.written.intersection(functions))
    return (
        file.untouched,
        not file.is_exactly(exercise),
        not written,  # entropy_plots.py is named for the exercise, but is not the answer to it
        exercise not in file.named_for,
        file.is_test or bool(file.named_for),
        -written,
        file.name.kind is Kind.NOTEBOOK,
        preference(file.source.path, file.name),
    )


def _import_name(name: Name) -> str:
    """`helpers (1).py` is imported as `helpers`, the name it had on the student's computer."""
    cleaned = re.sub(r"\W+", "_", name.original)
    return cleaned if cleaned.isidentifier() else "work"


def _free_name(file: Code, chosen: Mapping[str, Code], taken: Mapping[str, Source]) -> str:
    key = _import_name(file.name)
    while key in taken or key in sys.stdlib_module_names or chosen.get(key, file) is not file:
        key += "_"
    return key
