"""A Jupyter notebook's code cells as plain Python, with every line where it was."""

import codecs
import re
import textwrap

import msgspec

from grader.core.errors import SubmissionError
from grader.submission.limits import MAX_SOURCE_BYTES, check_size
from grader.submission.source import Piece, pieces_of


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""
    input: str | list[str] = ""  # where format 3 keeps code


class _Notebook(msgspec.Struct):
    cells: list[_Cell] | None = None
    worksheets: list["_Notebook"] | None = None  # where format 3 keeps cells


class Notebook(msgspec.Struct):
    pieces: list[Piece]
    files: dict[str, list[Piece]]  # what its cells write with %%writefile
    prose: str  # the cells that are not run


_CELL_MAGIC = re.compile(r"(\s*)%%(\w+).*")
_MAGICS_AROUND_PYTHON = {
    "time",
    "timeit",
    "capture",
    "prun",
    "writefile",
    "file",
    "python",
    "python3",
}
_WRITES_A_FILE = re.compile(r"\s*%%(?:write)?file +(?:-a +)?(\S+\.py)")
_TIMED = re.compile(r"(?m)^([ \t]*+(?:[\w., \t]++=[ \t]*+)?)%time[ \t]++(?!-)")
_RUNS_A_FILE = re.compile(r"""(?m)^([ \t]*+)%(?:run|load) +(?:-\w +)*["']?(?:\./)?([\w/]+)\b.*""")
_PROMPT = re.compile(r"^(?:>>>|\.\.\.)(?: |$)", re.MULTILINE)
_MAGIC = re.compile(
    r"""([ \t]*+)(?:
        (?:[\w., \t]++=[ \t]*+)?[%!](?:.*\\\n)*+.*   # %magic, !command, files = !ls
      | \?.* | [\w.]++\?\??[ \t]*$                   # help
      | (?:pip3?|conda)[ ]+install[ ].*
    )""",
    re.VERBOSE | re.MULTILINE,
)
# Enough of Python's grammar to know where a statement starts. Unlike the tokenize module it
# carries on through broken code.
_TOKEN = re.compile(
    r"""\#.* | \\\n
    | (?P<long>'{3}|"{3}) (?s:\\.|(?!(?P=long)).)*+ (?P=long)?
    | (?P<short>['"]) (?:\\(?s:.)|(?!(?P=short)).)*+ (?P=short)?
    | (?P<open>[(\[{]) | (?P<close>[)\]}]) | (?P<end>\n)""",
    re.VERBOSE,
)


def read_notebook(data: bytes, path: str) -> Notebook:
    try:
        stored = msgspec.json.decode(data.removeprefix(codecs.BOM_UTF8), type=_Notebook)
        if stored.cells is None and stored.worksheets is None:
            raise ValueError
    except (ValueError, RecursionError):
        raise SubmissionError(
            f"{path} is damaged or not a notebook. Open it in Jupyter and save it again."
        ) from None
    cells = [cell for part in stored.worksheets or [stored] for cell in part.cells or []]
    texts = ["".join(cell.source or cell.input) for cell in cells]
    code = {at + 1: text for at, text in enumerate(texts) if cells[at].cell_type == "code" and text}
    check_size(f"The code in {path}", sum(map(len, code.values())), MAX_SOURCE_BYTES)
    prose = "\n".join(text for at, text in enumerate(texts) if at + 1 not in code)
    notebook = Notebook([], {}, prose)
    for number, source in code.items():
        pieces = list(pieces_of(_as_python(source), number))
        notebook.pieces += pieces
        if written := _WRITES_A_FILE.match(source):
            notebook.files.setdefault(written[1], []).extend(pieces)
    return notebook


def _as_python(source: str) -> str:
    source = source.replace("\r\n", "\n")
    if magic := _CELL_MAGIC.match(source):
        if magic[2] not in _MAGICS_AROUND_PYTHON:
            return ""
        source = magic[1] + source[magic.end() :]
    source = textwrap.dedent(source)
    if source.lstrip().startswith(">>>"):
        source = _PROMPT.sub("", source)
    source = _RUNS_A_FILE.sub(_as_import, _TIMED.sub(r"\1", source))
    pieces = []
    start = 0
    while start < len(source):
        if magic := _MAGIC.match(source, start):
            end = magic.end()
            pieces.append(magic[1] + "pass" + "\n" * magic[0].count("\n"))
        else:
            end = _end_of_statement(source, start)
            pieces.append(source[start:end])
        start = end
    return "".join(pieces)


def _as_import(run: re.Match[str]) -> str:
    module = run[2].replace("/", ".")
    return f"{run[1]}from {module} import *; __run__({module!r})"


def _end_of_statement(source: str, start: int) -> int:
    depth = 0
    for token in _TOKEN.finditer(source, start):
        depth += bool(token["open"]) - bool(token["close"])
        if token["end"] and depth <= 0:
            return token.end()
    return len(source)
