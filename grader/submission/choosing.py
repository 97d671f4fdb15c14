"""Which of a student's files is marked for each function, and the name it is imported by."""

import difflib
import re
from collections.abc import Iterator, Mapping, Sequence

from grader.runner.module_names import ROOT
from grader.submission.model import Submission, Wanted
from grader.submission.names import Kind, Name, exercises_named, parse_name
from grader.submission.source import Definition, Source


class CodeFile:
    """A Python file or a notebook that could be marked."""

    def __init__(self, source: Source, exercises: tuple[str, ...]) -> None:
        self.source, self.path = source, source.path
        self.definitions = source.definitions
        self.name = name = parse_name(source.path.rpartition("/")[2])
        self.is_test = name.stem.lower().startswith("test_") and name.stem not in exercises
        self.named_for = frozenset() if self.is_test else exercises_named(name.stem, exercises)

    def is_exactly(self, exercise: str) -> bool:
        return self.path.rpartition("/")[2] == f"{exercise}.py"

    def imports_its_own(self, exercise: str, function: str) -> bool:
        """`from helpers import impurity as gini` is work, and `from gini import gini` is not."""
        text = "\n".join(piece.text for piece in self.source.pieces)
        if re.search(rf"from +\.*{exercise} +import", text):
            return False
        return exercise in self.named_for or bool(re.search(rf"\bas +{function}\b", text))

    def has_written(self, function: str) -> bool:
        return self.definitions.get(function) == Definition()


def choose_code(sources: Sequence[Source], wanted: Wanted) -> Submission:
    files = [CodeFile(source, tuple(wanted)) for source in sources]
    submission = Submission()
    chosen = {exercise: _homes(files, exercise, wanted) for exercise in wanted}
    marked = {file for homes in chosen.values() for file in homes.values()}
    names: dict[CodeFile, str] = {}
    for file in sorted(files, key=lambda file: (file not in marked, *_order(file))):
        name = _module_name(file)
        while name in submission.modules:
            name += "_"
        names[file], submission.modules[name] = name, file.source
    for exercise, homes in chosen.items():
        if homes:
            submission.homes[exercise] = {function: names[file] for function, file in homes.items()}
            _note_choice(submission, files, exercise, homes, wanted)
    if unused := [
        file.path for file in files if file not in marked and _is_unused(file, files, wanted)
    ]:
        submission.file_notes.append(
            f"{_listed(unused)}: not marked, since none of the functions asked for is defined "
            "there, and no other file imports it."
        )
    return submission


def submission_of(files: Mapping[str, str], wanted: Wanted) -> Submission:
    """From modules' names and texts, as when a course's own code is marked."""
    return choose_code([Source.of(f"{name}.py", text) for name, text in files.items()], wanted)


def _homes(files: Sequence[CodeFile], exercise: str, wanted: Wanted) -> dict[str, CodeFile]:
    homes = {}
    for function in wanted[exercise]:
        if candidates := _candidates(files, exercise, function, wanted):
            homes[function] = min(candidates, key=lambda file: _rank(file, exercise, function))
    # A function that is nowhere is looked for where it belongs, so that the fault is explained.
    named = [file for file in files if exercise in file.named_for]
    named.sort(key=lambda file: (not file.is_exactly(exercise), *_order(file)))
    fallback = next(iter([*homes.values(), *named]), None)
    return {name: homes.get(name, fallback) for name in wanted[exercise]} if fallback else {}


def _candidates(
    files: Sequence[CodeFile], exercise: str, function: str, wanted: Wanted
) -> list[CodeFile]:
    """Two exercises may each ask for a `predict`, and then the file's name tells them apart."""
    namesakes = {other for other in wanted if other != exercise and function in wanted[other]}
    return [
        file
        for file in files
        if (definition := file.definitions.get(function)) is not None
        and (definition.how != "imported" or file.imports_its_own(exercise, function))
        and (exercise in file.named_for or not file.named_for & namesakes)
    ]


def _rank(file: CodeFile, exercise: str, function: str) -> tuple[object, ...]:
    """Sorts the best candidate first."""
    definition = file.definitions[function]
    return (
        definition.unwritten_parts,
        not file.is_exactly(exercise),
        file.name.kind is Kind.OTHER,
        definition.how,
        exercise not in file.named_for,
        file.is_test or bool(file.named_for),
        _order(file),
    )


def _order(file: CodeFile) -> tuple[bool, tuple[int, int, str]]:
    return file.name.kind is not Kind.PYTHON, preference(file.path, file.name)


def preference(path: str, name: Name) -> tuple[int, int, str]:
    """Among equals: the file nearest the top, then the latest copy."""
    return path.count("/"), -name.copy, path


def _module_name(file: CodeFile) -> str:
    """`lib/helpers (1).py` is imported as `lib.helpers`, as it was on the student's computer."""
    stem = (
        file.name.original.partition(".")[0] if file.name.kind is Kind.OTHER else file.name.original
    )
    steps = [*file.path.split("/")[:-1], *([] if stem == "__init__" else [stem])]
    return ".".join([ROOT, *(re.sub(r"\W+", "_", step) or "_" for step in steps)])


def _note_choice(
    submission: Submission,
    files: Sequence[CodeFile],
    exercise: str,
    homes: Mapping[str, CodeFile],
    wanted: Wanted,
) -> None:
    for function, home in homes.items():
        candidates = _candidates(files, exercise, function, wanted)
        rivals = [
            file.path for file in candidates if file is not home and file.has_written(function)
        ]
        if rivals and home.has_written(function):
            submission.file_notes.append(ambiguity(f"work on {exercise}", home.path, rivals))
        elif exercise in home.named_for and not home.is_exactly(exercise):
            submission.notes.append(f"{home.path} was marked as {exercise}.py.")
        if home.definitions.get(function, Definition(1)).unwritten_parts:
            submission.notes += _near_names([f for f in files if f is not home], function, wanted)


def _near_names(files: Sequence[CodeFile], function: str, wanted: Wanted) -> Iterator[str]:
    asked_for = {name for functions in wanted.values() for name in functions}
    for file in files:
        own = {name.lower(): name for name in file.definitions.keys() - asked_for}
        for near in difflib.get_close_matches(function.lower(), own, n=1, cutoff=0.85):
            yield f"{file.path} defines {own[near]}. If that is your {function}, rename it."


def _is_unused(file: CodeFile, files: Sequence[CodeFile], wanted: Wanted) -> bool:
    """Whether it defines functions, and nothing that is marked can be using them."""
    asked_for = {name for functions in wanted.values() for name in functions}
    defined = {name for name, each in file.definitions.items() if not each.how}
    if file.is_test or not defined or asked_for & file.definitions.keys():
        return False
    name = _module_name(file).rpartition(".")[2]
    return not any(
        name in piece.text for each in files if each is not file for piece in each.source.pieces
    )


def ambiguity(content: str, chosen: str, rivals: Sequence[str]) -> str:
    return (
        f"More than one file holds {content}: {chosen} was marked, and not {_listed(rivals)}. "
        "Hand in only the one that you mean."
    )


def _listed(paths: Sequence[str]) -> str:
    return ", ".join(paths[:3]) + (" and others" if len(paths) > 3 else "")
