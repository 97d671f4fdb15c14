"""A course's Markdown and LaTeX as HTML and MathML, with no script and no raw HTML."""

import functools
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import math_core
from markupsafe import Markup, escape

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

may_be_markup = re.compile(r"[\\`*_$\[<&\n]").search


@functools.lru_cache(1024)
def maths(latex: str, display: bool = True) -> Markup:
    try:
        return Markup(
            math_core.LatexToMathML().convert_with_local_state(latex, displaystyle=display)
        )
    except math_core.LatexError:
        return Markup('<code class="bad-maths">{}</code>').format(latex)


@functools.lru_cache(1024)
def markdown(source: str) -> Markup:
    return Markup(_parser().render(source))


@functools.lru_cache(1024)
def inline_markdown(source: str) -> Markup:
    """With no paragraph around it, unless it has several."""
    if not may_be_markup(source):
        return escape(source)
    return markdown(source) if "\n\n" in source else Markup(_parser().renderInline(source))


@functools.cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.container import container_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    return (
        MarkdownIt("commonmark", {"html": False})
        .enable("table")
        .use(
            dollarmath_plugin,
            allow_space=False,
            allow_digits=False,
            renderer=lambda latex, options: maths(latex, options["display_mode"]),
        )
        .use(container_plugin, "predict", render=_predict)
    )


def _predict(renderer: Any, tokens: Sequence["Token"], index: int, *unused: Any) -> str:
    """`::: predict QUESTION` holds back its body until the reader asks for it."""
    if tokens[index].nesting < 0:
        return "</details></div>\n"
    question = inline_markdown(tokens[index].info.strip().removeprefix("predict").strip())
    prompt = f"<p><b>Predict.</b> {question}</p>"
    return f'<div class="predict">{prompt}<details><summary>Reveal</summary>\n'
