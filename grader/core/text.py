"""Reads users' text, and keeps it text wherever it is shown."""

import re
import shlex
import sys

# Control codes, the marks that reverse a line's direction, and what XML cannot hold.
_UNPRINTABLE = re.compile(
    "[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_{}\[\]<>#|~&$@!:]")


# What editors and spreadsheets save in: Unicode, and the code pages of Windows.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
_ENCODINGS += [f"cp{page}" for page in (874, 932, 949, *range(1250, 1259))] + ["gb18030", "big5"]


def as_text(data: bytes) -> str | None:
    """The text of a file as its program saved it, or None if it is not text."""
    if data.isascii() and b"\0" not in data:
        return data.decode()
    import chardet  # slow to import, and most files are ASCII

    guesses = chardet.detect_all(data, ignore_threshold=True, include_encodings=_ENCODINGS)
    # A few names fit several Latin code pages about equally well, and 1252 is the commonest.
    best = max(
        guesses, key=lambda g: g["confidence"] * (1.25 if g["encoding"] == "Windows-1252" else 1)
    )
    encoding = best["encoding"]
    return data.decode(encoding, "replace") if encoding else None


def printable_name(name: str) -> str:
    """A name on one line, without the surrogates that stand for stray bytes."""
    return "".join(char if char.isprintable() else "\N{REPLACEMENT CHARACTER}" for char in name)


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def markdown_text(text: str) -> str:
    """On one line, so that it also fits a table's cell."""
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", " ".join(printable(text).split()))


def spreadsheet_text(text: str) -> str:
    """For a cell of one line."""
    return never_a_formula(" ".join(printable(text).splitlines()))


def never_a_formula(text: str) -> str:
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def plain_prose(markdown: str) -> str:
    """A question's Markdown where it cannot be rendered."""
    return re.sub(r"\\([\\`*$\[\]<|_])", r"\1", " ".join(markdown.split()))


def as_typed_in_a_shell(argument: object) -> str:
    """For a command that is suggested. Windows has no single quotes, and needs its backslashes."""
    if sys.platform != "win32":
        return shlex.quote(str(argument))
    return str(argument) if re.fullmatch(r"[\w.:\\/-]+", str(argument)) else f'"{argument}"'
