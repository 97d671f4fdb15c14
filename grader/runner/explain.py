"""Turns what went wrong inside a worker into a located sentence for a first-year student."""

import contextlib
import difflib
import opcode
from collections.abc import Collection, Iterator, Mapping, Sequence
from types import ModuleType, TracebackType
from typing import Any

from grader.core.values import type_names
from grader.runner import crashes
from grader.runner.crash_site import CrashSite
from grader.runner.wire import MAX_TEXT, encodable

# The fields of `outcome.Trouble`.
Trouble = dict[str, Any]
_MOST_FRAMES = 8
_RAISE = opcode.opmap["RAISE_VARARGS"]


def trouble(kind: str, message: str, **details: Any) -> Trouble:
    return {"kind": kind, "message": encodable(message[:MAX_TEXT]), **details}


def raised(
    error: BaseException, sources: Mapping[str, tuple[int, str]], packages: Sequence[str]
) -> Trouble:
    """`sources` has the number and the text of each piece, by its file name."""
    details: dict[str, Any] = {"types": type_names(error)}
    said = _sentence(error, packages)
    if own := list(_own_frames(error.__traceback__, sources)):
        code = own[-1].tb_frame.f_code
        details["place"] = (sources[code.co_filename][0], own[-1].tb_lineno or 0)
        details["inside"] = code.co_qualname
        with contextlib.suppress(Exception):  # Python's own words will do
            details |= _for_a_student(error, said, own, sources)
    kind = "memory" if isinstance(error, MemoryError) else "raised"
    return trouble(kind, said, **details)


def _own_frames(place: TracebackType | None, files: Collection[str]) -> Iterator[TracebackType]:
    while place:
        if place.tb_frame.f_code.co_filename in files:
            yield place
        place = place.tb_next


def _for_a_student(
    error: BaseException,
    said: str,
    own: list[TracebackType],
    sources: Mapping[str, tuple[int, str]],
) -> dict[str, Any]:
    if isinstance(error, MemoryError | RecursionError):
        return {}
    _, source = sources[own[-1].tb_frame.f_code.co_filename]
    # A `raise` has the student's own words, and right code runs many.
    is_meant = own[-1].tb_frame.f_code.co_code[own[-1].tb_lasti] == _RAISE
    plain = "" if is_meant else crashes.in_plain_words(error, said, CrashSite(own[-1], source))
    frames = own[-_MOST_FRAMES:] if len(own) > 1 else []
    stack = [
        (
            (sources[each.tb_frame.f_code.co_filename][0], each.tb_lineno or 0),
            each.tb_frame.f_code.co_qualname,
            encodable(crashes.running_call(each.tb_frame)[:MAX_TEXT]),
        )
        for each in frames
    ]
    return {"plain": encodable(plain[:MAX_TEXT]), "stack": stack}


def text_of(error: BaseException) -> str:
    try:
        return str(error)
    except BaseException:  # the student's own __str__
        return ""


def _sentence(error: BaseException, packages: Sequence[str]) -> str:
    name, text = type(error).__name__, text_of(error)
    said = f"{name}: {text}" if text else name
    match error:
        case ModuleNotFoundError(name=str(module)) if "." not in module:
            allowed = ", ".join(["the standard library", *packages])
            return (
                f"{module} is not allowed, and is none of your files. "
                f"Only {allowed} and your own files can be imported here."
            )
        case RecursionError():
            return f"{name}: a function keeps calling itself and never reaches a stopping case."
        case EOFError():
            return f"{name}: nobody can type an answer to input() while your code is marked."
        case SystemExit():
            return f"{name}: the code asked Python to exit."
        case PermissionError() | FileNotFoundError():
            return (
                f"{said}. Marked code can read only its exercise's own files. It cannot write, "
                "or use the network or other programs."
            )
    return said


def unreadable_source(error: Exception, source: str, piece: int) -> Trouble:
    line = getattr(error, "lineno", None) or len(source) - len(source.lstrip("\n")) + 1
    if source.lstrip().startswith(("!", "%")):
        message = "A line that starts with ! or % works in a notebook, and not in a .py file."
    elif isinstance(error, TabError):
        message = "TabError: the indentation mixes tabs and spaces. Indent with spaces only."
    elif isinstance(error, IndentationError):
        message = f"IndentationError: {error.msg}. The lines of one block must line up."
    elif isinstance(error, SyntaxError):
        message = f"SyntaxError: {error.msg}. Python cannot read this line, or the one before it."
    else:
        message = "Python cannot read this: it is not text, or is nested too deeply."
    return trouble("syntax", message, place=(piece, line))


def absent_function(module: ModuleType, name: str) -> Trouble:
    if name in vars(module):
        return trouble("misnamed", f"{name} is not a function. Does a later line reuse its name?")
    defined = {key.lower(): key for key, value in vars(module).items() if callable(value)}
    if near := difflib.get_close_matches(name.lower(), defined, n=1, cutoff=0.75):
        advice = f"You wrote {defined[near[0]]}: rename it to {name}."
        return trouble("misnamed", f"There is no function called {name}. {advice}")
    return trouble("absent", f"There is no function called {name}.")


def wrong_parameters(
    function: Any, name: str, count: int, keywords: Mapping[str, Any], pieces: Mapping[str, int]
) -> Trouble:
    code = function.__code__
    takes = ", ".join(code.co_varnames[: code.co_argcount])
    named = f" and {', '.join(f'{keyword}=' for keyword in keywords)}" if keywords else ""
    arguments = "1 argument" if count == 1 else f"{count} arguments"
    message = (
        f"{name} is called with {arguments}{named}, but yours is "
        f"{name}({takes}). Keep the parameters that the stub gave it."
    )
    return trouble("misnamed", message, place=(pieces[code.co_filename], code.co_firstlineno))
