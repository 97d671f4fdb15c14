"""Turns what went wrong inside a worker into a located sentence for a first-year student."""

import difflib
import traceback
from collections.abc import Mapping, Sequence
from types import ModuleType
from typing import Any

from grader.runner.wire import MAX_TEXT, encodable

# The fields of `outcome.Trouble`.
Trouble = dict[str, Any]


def trouble(kind: str, message: str, **details: Any) -> Trouble:
    return {"kind": kind, "message": encodable(message[:MAX_TEXT]), **details}


def raised(error: BaseException, pieces: Mapping[str, int], packages: Sequence[str]) -> Trouble:
    details: dict[str, Any] = {"types": [kind.__name__ for kind in type(error).__mro__]}
    for frame, line in traceback.walk_tb(error.__traceback__):
        if (piece := pieces.get(frame.f_code.co_filename)) is not None:
            details |= {"place": (piece, line or 0), "inside": frame.f_code.co_qualname}
    kind = "memory" if isinstance(error, MemoryError) else "raised"
    return trouble(kind, _sentence(error, packages), **details)


def _sentence(error: BaseException, packages: Sequence[str]) -> str:
    name = type(error).__name__
    try:
        text = str(error)
    except BaseException:  # the student's own __str__
        text = ""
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
    for near in difflib.get_close_matches(name.lower(), defined, n=1, cutoff=0.75):
        advice = f"You wrote {defined[near]}: rename it to {name}."
        return trouble("misnamed", f"There is no function called {name}. {advice}")
    return trouble("absent", f"There is no function called {name}.")


def wrong_parameters(
    function: Any, name: str, count: int, keywords: Mapping[str, Any], pieces: Mapping[str, int]
) -> Trouble:
    code = function.__code__
    takes = ", ".join(code.co_varnames[: code.co_argcount])
    named = f" and {', '.join(f'{keyword}=' for keyword in keywords)}" if keywords else ""
    message = (
        f"{name} is called with {count} argument{'s' * (count != 1)}{named}, but yours is "
        f"{name}({takes}). Keep the parameters that the stub gave it."
    )
    return trouble("misnamed", message, place=(pieces[code.co_filename], code.co_firstlineno))
