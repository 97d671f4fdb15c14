"""The Jinja2 environment. A template's extension decides how values are escaped in it."""

import contextlib
import functools
import re
from pathlib import Path
from typing import Any

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup, escape

from grader.core import text
from grader.core.paths import TEMPLATES
from grader.core.result import out_of, points


class _Bytecode(jinja2.FileSystemBytecodeCache):
    """Compiling a template takes longer than marking, so keep it beside its source, like a .pyc."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with contextlib.suppress(OSError):  # a read-only install is just slower
            Path(self.directory).mkdir(exist_ok=True)
            super().dump_bytecode(bucket)


def _prose(name: str) -> Any:
    """A filter from `prose`, which is slow to import and needed by pages alone."""

    def apply(source: str) -> Markup:
        from grader.reports import prose

        rendered: Markup = getattr(prose, name)(source)
        return rendered

    return apply


def _with_code(message: str) -> Markup:
    """Text in which `backticks` mark code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(message))))


@functools.cache
def environment() -> jinja2.Environment:
    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=jinja2.select_autoescape(["html", "xml"]),
        undefined=jinja2.StrictUndefined,
        extensions=["jinja2.ext.loopcontrols"],
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        bytecode_cache=_Bytecode(str(TEMPLATES / "__pycache__"), f"%s.{jinja2.__version__}"),
    )
    made.filters |= {
        "points": points,
        "out_of": out_of,
        "with_code": _with_code,
        "markdown_text": text.markdown_text,
        "plain_prose": text.plain_prose,
        **{name: _prose(name) for name in ("markdown", "inline_markdown", "maths")},
    }
    return made


def render(template: str, /, **values: Any) -> str:
    """Whatever the values hold, the result has no control codes in it."""
    return text.printable(environment().get_template(template).render(values))
