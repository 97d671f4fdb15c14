"""Keeps users' text as text, wherever it is shown."""

import re

# Control codes, the marks that reverse a line's direction, and what XML cannot hold.
_UNPRINTABLE = re.compile(
    "[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_{}\[\]<>#|~&$@!:]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def markdown_text(text: str) -> str:
    """On one line, so that it also fits a table's cell."""
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", " ".join(printable(text).split()))


def spreadsheet_text(text: str) -> str:
    """A cell that a spreadsheet will not run as a formula."""
    text = " ".join(printable(text).splitlines())
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def plain_prose(markdown: str) -> str:
    """A question's Markdown where it cannot be rendered."""
    return re.sub(r"\\([\\`*$\[\]<|_])", r"\1", " ".join(markdown.split()))
