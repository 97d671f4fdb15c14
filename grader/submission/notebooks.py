"""A Jupyter notebook's code cells as plain Python, with every line where it was."""

import codecs
import re
import textwrap

import msgspec

from grader.core.errors import SubmissionError
from grader.submission.limits import MAX_SOURCE_BYTES, check_size
from grader.submission.model import Cell


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


_CELL_MAGIC = re.compile(r"(\s*)%%(\w+).*")
_MAGICS_AROUND_PYTHON = {"time", "timeit", "capture", "prun", "writefile", "file", "python"}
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


def code_cells(data: bytes, path: str) -> tuple[Cell, ...]:
    try:
        notebook = msgspec.json.decode(data.removeprefix(codecs.BOM_UTF8), type=_Notebook)
    except (ValueError, RecursionError):
        raise SubmissionError(
            f"{path} is damaged or not a notebook. Open it in Jupyter and save it again."
        ) from None
    code = {
        number: "".join(cell.source)
        for number, cell in enumerate(notebook.cells, start=1)
        if cell.cell_type == "code" and cell.source
    }
    check_size(f"The code in {path}", sum(map(len, code.values())), MAX_SOURCE_BYTES)
    return tuple(Cell(_as_python(source).encode(), number) for number, source in code.items())


def _as_python(source: str) -> str:
    source = source.replace("\r\n", "\n")
    if magic := _CELL_MAGIC.match(source):
        if magic[2] not in _MAGICS_AROUND_PYTHON:
            return ""
        source = magic[1] + source[magic.end() :]
    source = textwrap.dedent(source)
    if source.lstrip().startswith(">>>"):
        source = _PROMPT.sub("", source)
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


def _end_of_statement(source: str, start: int) -> int:
    depth = 0
    for token in _TOKEN.finditer(source, start):
        depth += bool(token["open"]) - bool(token["close"])
        if token["end"] and depth <= 0:
            return token.end()
    return len(source)
