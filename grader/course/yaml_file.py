"""Reads an author's YAML into a schema, with errors that name the file, the key and the fix."""

import re
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml

from grader.core.errors import CourseError
from grader.course.model import Schema, suggestion
from grader.runner.protocol import Limits

T = TypeVar("T")

_TYPE_NAMES = {
    "str": "text",
    "float": "a number",
    "int": "a whole number",
    "array": "a list",
    "object": "keys with values",
    "null": "nothing",
    "bool": "true or false",
}


_SafeLoader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # not every build has the C one


class _Loader(_SafeLoader):  # type: ignore[misc]
    """Reads scalars as people mean them: `Yes`, `007` and `9:5` are labels, `1e-3` is a number."""

    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if (name := str(key.value)) in seen:
                problem = f"the key '{name}' appears twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(name)
        return dict(super().construct_mapping(node, deep))


for _tag, _pattern in {
    "null": r"null|~|",
    "bool": r"true|false",
    "int": r"[-+]?(0|[1-9][0-9]*)",
    "float": r"[-+]?([0-9]*\.[0-9]+([eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+)",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"({_pattern})$"), None)


def read_yaml(path: Path, schema: type[T]) -> T:
    try:
        return msgspec.convert(yaml.load(path.read_bytes(), _Loader), schema, strict=False)
    except OSError as error:
        raise CourseError(f"{path}: {error.strerror}. The course needs this file.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        fix = (
            "Keep one of them."
            if "twice" in str(error.problem)
            else "Indent with spaces, and quote text that holds ': ' or starts with { or [."
        )
        raise CourseError(f"{path}, line {line}: {error.problem}. {fix}") from None
    except yaml.YAMLError:
        raise CourseError(f"{path} is not readable text. Save it as UTF-8.") from None
    except msgspec.ValidationError as error:
        raise CourseError(f"{path}: {_in_plain_words(str(error))}") from None


def _in_plain_words(error: str) -> str:
    fault, _, place = error.partition(" - at ")
    key = place.strip("`$.")
    where = f" in '{key}'" if key else ""
    if found := re.match(r"Object contains unknown field `(.*)`", fault):
        schemas: list[Any] = [*Schema.__subclasses__(), Limits]
        known = {name for schema in schemas for name in schema.__struct_fields__}
        advice = suggestion(found[1], sorted(known - {found[1]}))
        return f"unknown key '{found[1]}'{where}. {advice if '?' in advice else 'Remove it.'}"
    if found := re.match(r"Object missing required field `(.*)`", fault):
        return f"the key '{found[1]}' is missing{where}. Add it."
    if "matching regex" in fault and ".files" in key:
        return f"'{key}' is not a file beside the stub. Give its name, such as iris.csv."
    if "matching regex" in fault and ".forbid" in key:
        return f"'{key}' is not a name. Give one such as sorted or scipy.stats, with no brackets."
    if "matching regex" in fault:
        return f"'{key}' is not a valid id. Use lower-case letters, digits and _, letter first."
    wanted = re.sub(
        r"`(.*?)`",
        lambda types: " or ".join(_TYPE_NAMES.get(name, name) for name in types[1].split(" | ")),
        fault,
    )
    fix = "Put the text in quotes." if fault.startswith("Expected `str`") else "Change the value."
    fix = "Fill it in." if fault.endswith("got `null`") else fix
    return f"'{key or 'the whole file'}': {wanted[0].lower()}{wanted[1:]}. {fix}"
