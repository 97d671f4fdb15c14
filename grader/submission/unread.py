"""Files that are neither code nor answers: plainly irrelevant, or a place where work may be."""

import html
import re
from pathlib import PurePosixPath

from msgspec import Struct

from grader.core.outputs import is_earlier_output
from grader.core.paths import HANDOUT_FILE
from grader.submission.names import Kind, parse_name

_IRRELEVANT = re.compile(
    rf"""(?: {re.escape(HANDOUT_FILE)} | sheets\.json | thumbs\.db | desktop\.ini | licen[cs]e.*
    | .*\.(?:py|yaml)\.\d+\.bak
    | .*\.(?: pyc | whl | lock | toml | ini | cfg                 # made by tools
            | npy | npz | pkl | pickle | joblib | parquet | h5 | pt | pth | arff | mat ) )  # data
    """,
    re.VERBOSE,
)
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".eps")
_PLOT = re.compile(r"plot|fig|graph|curve|chart|hist|diagram|logo")
_PROSE = ("", ".txt", ".md", ".rtf", ".tex", ".html", ".htm")
_ABOUT_THE_PROJECT = re.compile(r"readme|requirements|changelog|makefile|dockerfile")
_HOW_TO_HAND_IN = "Hand in code as .py files or a notebook, and answers in answers.yaml."


class Unread(Struct, frozen=True):
    path: str
    why: str  # a sentence that names the file, with the fix
    text: str | None = None  # None if nothing is known of what it holds
    holds_code: bool = True
    holds_answers: bool = True

    @classmethod
    def because(cls, path: str, error: Exception, **holds: bool) -> "Unread":
        return cls(path, str(error) if path in str(error) else f"{path}: {error}", None, **holds)

    def may_define(self, function: str) -> bool:
        if self.text is None:
            return self.holds_code
        return bool(re.search(rf"\b(?:def|class)\s+{re.escape(function)}\s*[(:]", self.text))

    def may_be_module(self, module: str) -> bool:
        name = PurePosixPath(self.path.lower())
        is_archive = parse_name(name.name).kind is Kind.ARCHIVE or name.suffix in (".rar", ".7z")
        return is_archive or name.name.partition(".")[0] in module.lower().split(".")

    def may_answer(self, question: str, *, gave_any: bool) -> bool:
        if self.text is None or not self.holds_answers:
            return self.holds_answers
        name = PurePosixPath(self.path.lower())
        is_prose = name.suffix in _PROSE and not _ABOUT_THE_PROJECT.match(name.name)
        return bool(
            "answer" in name.name
            or re.search(
                rf"(?i)(?<![^\W_]){re.escape(question)}[*`\"']*[ \t]*[:=][ \t]*\S", self.text
            )
            or (is_prose and not gave_any and re.search(r"\d", self.text))
        )


def is_plainly_irrelevant(path: str) -> bool:
    """By its name alone."""
    name = PurePosixPath(path.lower())
    is_plot = name.suffix in _PICTURES and _PLOT.search(name.stem)
    return bool(_IRRELEVANT.fullmatch(name.name) or is_plot)


def as_unread(path: str, data: bytes | None, text: str | None) -> Unread | None:
    """None for one of the grader's own outputs, and for a plot."""
    is_plot = path.lower().endswith((*_PICTURES, ".pdf")) and b"Matplotlib v" in (data or b"")
    if data is not None and (not data.strip() or is_earlier_output(data) or is_plot):
        return None
    if text and path.lower().endswith((".html", ".htm")):
        text = html.unescape(re.sub(r"<[^<>]*>", "", text))
    return Unread(path, f"{path} is not a kind of file that is marked. {_HOW_TO_HAND_IN}", text)
