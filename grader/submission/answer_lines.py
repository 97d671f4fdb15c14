"""The `key: value` lines of an answers file.

A YAML parser gives up on the whole file at the first slip, and reads some slips as something
else. Taken a line at a time, a slip costs one answer at most, and its fix can be named.
"""

import re
import textwrap

import yaml
from msgspec import Struct

from grader.core.errors import SubmissionError
from grader.submission.limits import MAX_ANSWERS_DEPTH


class AnswerLine(Struct):
    number: int
    indent: int
    key: str  # lower-cased; empty if the line has none
    value: str
    slip: str = ""  # the fix for a line that is not YAML, but whose meaning is clear
    problem: str = ""  # the fix for a line whose meaning is not
    prose: str = ""  # the value with nothing taken out


_CONTENT = re.compile(r"^(?!---|\.\.\.)([^\S\n]*+)([^#\n].*)", re.MULTILINE)
_ENTRY = re.compile(
    r"""(["']?)(?P<key>\w[\w.-]*+)\1\s*+(?P<mark>[:=\N{FULLWIDTH COLON}]?)(?P<rest>.*)"""
)
_COMMENT = re.compile(r"(?:^|\s)#.*")
_QUOTED = re.compile(r"""("(?:\\.|[^"\\])*+"|'(?:''|[^'])*+'|[“‘„][^”’“]*+[”’“])\s*+(?:#.*)?""")
_STRAY_COLON = re.compile(r"^:|:\s|:$")
_BLOCK_MARK = re.compile(r"[|>][-+]?")
_OPENS_A_BLOCK = re.compile(r"(?P<entry>(?P<margin>[ \t]+)\w++ *:) *[|>][-+]?(?P<first>(?: .*)?)")
_ANCHOR = re.compile(r"&\w")
_ALIAS = re.compile(r"(?:[:,\[-]\s*+|^)\*[^\W\d]")
_NULLS = ("~", "null")


def read_lines(text: str) -> list[AnswerLine]:
    """Raises SubmissionError for YAML that no answers file needs: aliases and deep nesting."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    text, blocks = _without_blocks(text)
    rows = []
    number, position = 1, 0
    for match in _CONTENT.finditer(text):
        number += text.count("\n", position, match.start())
        position = match.start()
        rows.append((number, match[1], match[2].rstrip()))
    _refuse_machinery([(margin, _COMMENT.sub("", content)) for _, margin, content in rows])
    if any("{" in _COMMENT.sub("", content) for *_, content in rows) and (flow := _flow(text)):
        return flow

    lines: list[AnswerLine] = []
    for number, margin, content in rows:
        line = _read_line(number, margin, content)
        if number in blocks:
            line.prose, line.problem = blocks[number], ""
            line.value = " ".join(line.prose.split())
        if lines and _continues(lines[-1], line, content):
            _extend(lines[-1], content)
        else:
            lines.append(line)
    return lines


def _without_blocks(text: str) -> tuple[str, dict[int, str]]:
    """Takes out the prose below each `question: |`, and returns it by that line's number."""
    lines, blocks = text.split("\n"), {}
    for at, line in enumerate(lines):
        if opening := _OPENS_A_BLOCK.fullmatch(line):
            end = at + 1
            while end < len(lines) and not _ends_a_block(lines[end], opening["margin"]):
                end += 1
            body = textwrap.dedent("\n".join(lines[at + 1 : end]))
            blocks[at + 1] = f"{_COMMENT.sub('', opening['first']).strip()}\n{body}".strip()
            lines[at:end] = [opening["entry"], *[""] * (end - at - 1)]
    return "\n".join(lines), blocks


def _ends_a_block(line: str, margin: str) -> bool:
    """Prose that has lost its indentation is still prose, until the next question or comment."""
    content = line.lstrip()
    is_inside = len(line.expandtabs(4)) - len(content.expandtabs(4)) > len(margin.expandtabs(2))
    return not is_inside and bool(re.match(r"#|[a-z][a-z0-9_]*\s*:", content))


def _refuse_machinery(rows: list[tuple[str, str]]) -> None:
    content = "\n".join(content for _, content in rows)
    if _ANCHOR.search(content) and _ALIAS.search(content):
        raise SubmissionError("it uses YAML aliases (& and *). Write each answer out")
    depth = deepest = 0
    for bracket in re.findall(r"[\[\]{}]", content):
        depth += 1 if bracket in "[{" else -1
        deepest = max(deepest, depth)
    if max(deepest, len({margin for margin, _ in rows})) > MAX_ANSWERS_DEPTH:
        raise SubmissionError(
            f"it is nested more than {MAX_ANSWERS_DEPTH} deep. Write one answer on each line"
        )


def _read_line(number: int, margin: str, content: str) -> AnswerLine:
    line = AnswerLine(number, len(margin.expandtabs(2)), "", "")
    entry = _ENTRY.match(content)
    if entry is None:
        line.problem = "write it as `question: answer`, or start it with # to make it a comment"
        return line
    line.key, rest = entry["key"].lower(), entry["rest"]
    line.value, line.problem = _read_value(rest.strip())
    line.prose = line.value if _QUOTED.fullmatch(rest.strip()) else rest.strip()
    if not entry["mark"]:
        line.problem = f"put a colon and a space after `{entry['key']}`"
    elif entry["mark"] != ":":
        line.slip = f"write a colon in place of `{entry['mark']}`"
    elif line.value and not rest[0].isspace():
        line.slip = "put a space after the colon"
    elif margin.strip(" "):
        line.slip = "indent with two spaces, not a tab"
    return line


def _read_value(typed: str) -> tuple[str, str]:
    """The answer, and the fix if it cannot be read."""
    if quoted := _QUOTED.fullmatch(typed):
        return _unquote(quoted[1]).strip(), ""
    value = _COMMENT.sub("", typed).strip()
    if value.startswith(("'", '"')):
        return value, "close the quotation mark at the end of the answer, or remove it"
    if _STRAY_COLON.search(value):
        return value, "remove the second colon, and give the answer alone"
    return "" if value in _NULLS or _BLOCK_MARK.fullmatch(value) else value, ""


def _unquote(quoted: str) -> str:
    if "\\" not in quoted and "''" not in quoted:
        return quoted[1:-1]
    try:
        text = str(yaml.load(quoted, yaml.BaseLoader)) if quoted[0] in "'\"" else quoted[1:-1]
    except yaml.YAMLError:  # an unknown escape, as in "\log 2"
        return quoted[1:-1]
    return text


def _continues(above: AnswerLine, line: AnswerLine, content: str) -> bool:
    """Whether `line` is the answer to the question above it, or more of that answer."""
    is_entry = (entry := _ENTRY.match(content)) and entry["mark"]
    return not is_entry and 0 < above.indent < line.indent


def _extend(line: AnswerLine, content: str) -> None:
    value, problem = _read_value(content)
    if content.startswith("- "):
        problem = "give one answer, on the same line as its question, and not a list"
    line.value = f"{line.value} {value}".strip()
    line.prose = f"{line.prose}\n{content}".strip()
    line.problem = line.problem or problem


def _flow(text: str) -> list[AnswerLine]:
    """The entries of a sound file that uses braces, as JSON does. Empty if it is not one."""
    lines: list[AnswerLine] = []
    depth = 0
    awaits_value = False
    try:
        for event in yaml.parse(text, yaml.BaseLoader):
            if isinstance(event, yaml.ScalarEvent) and awaits_value:
                lines[-1].value = "" if event.value in _NULLS else event.value.strip()
            elif isinstance(event, yaml.ScalarEvent) and event.start_mark:
                lines.append(
                    AnswerLine(event.start_mark.line + 1, depth - 1, event.value.lower(), "")
                )
            depth += isinstance(event, yaml.MappingStartEvent)
            depth -= isinstance(event, yaml.MappingEndEvent)
            awaits_value = isinstance(event, yaml.ScalarEvent) and not awaits_value
            if depth > 2 or isinstance(event, yaml.SequenceStartEvent | yaml.AliasEvent):
                return []
    except (yaml.YAMLError, UnicodeError):
        return []
    return lines
