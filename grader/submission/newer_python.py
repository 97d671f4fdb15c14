"""What a later Python allows and this one does not. A student may have practised on it."""

import re
import sys
from collections.abc import Collection

Version = tuple[int, int]

_SYNTAX: dict[Version, str] = {
    # A type statement or parameter; an f-string whose braces hold a backslash or a line break.
    (3, 12): r"""^\s*(?:type \w+.*=|(?:def|class) \w+\[)|\b[fF]["'].*\{(?:[^}\n]*\\|\s*$)""",
    (3, 14): r"""^\s*except [\w.]+, *[\w., ]+:|[=(, ]t["']""",
}
_NAMES: dict[Version, str] = {
    (3, 12): "batched binomialvariate override sumprod",
    (3, 13): "fma kde kde_random deprecated ReadOnly TypeIs",
    (3, 14): "heapify_max heappop_max heappush_max heappushpop_max heapreplace_max Placeholder",
}
_F_STRING = re.compile(
    r"""\b(?:[fF][rR]?|[rR][fF])(["'])(?:\{\{|\{[^{}\n]*\}|\\.|(?!\1)[^\n{])*+\1"""
)


def with_plain_f_strings(source: str) -> str:
    """`f"{d["v"]}"`, which needs Python 3.12, as `f"{d['v']}"`."""

    def requoted(found: re.Match[str]) -> str:
        quote, other = found[1], "'" if found[1] == '"' else '"'
        return re.sub(r"\{[^{}]*\}", lambda part: part[0].replace(quote, other), found[0])

    return _F_STRING.sub(requoted, source)


def version_needed(broken_source: str, names: Collection[str]) -> str:
    """Such as "3.12", if this Python lacks some of that syntax or those library names."""
    # A real statement is short, and a long line would make the patterns slow.
    source = "\n".join(line[:300] for line in broken_source.split("\n"))
    needed = [each for each, text in _SYNTAX.items() if re.search(text, source, re.MULTILINE)]
    needed += [each for each, text in _NAMES.items() if not set(text.split()).isdisjoint(names)]
    return "{}.{}".format(*max(needed)) if needed and max(needed) > sys.version_info[:2] else ""
