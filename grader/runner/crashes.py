"""Inside a worker: says in plain words why a line crashed, with the values that were involved."""

import ast
import builtins
import difflib
import math
import re
from types import FrameType
from typing import Any

from grader.runner.crash_site import UNKNOWN, CrashSite, kind_of, shown
from grader.runner.module_names import usual_import

_CHANGE_IN_PLACE = {"append", "extend", "insert", "remove", "reverse", "sort", "update", "add"}
_MOST_VALUES = 4


def running_call(frame: FrameType) -> str:
    code, values = frame.f_code, frame.f_locals
    names = [name for name in code.co_varnames[: code.co_argcount] if name != "self"]
    return f"{code.co_name}({', '.join(shown(values.get(name)) for name in names)})"


def in_plain_words(error: BaseException, pythons_words: str, site: CrashSite) -> str:
    """Empty where there is nothing to add to Python's own."""
    if site.node is None:
        return ""
    explain = _BY_KIND.get(type(error))
    if said := _none_used(error, site) or (explain and explain(error, site)):
        return f"{type(error).__name__}: {said}"
    names = (each for each in ast.walk(site.node) if isinstance(each, ast.Name))
    own = {each.id: each for each in names if each.id in site.frame.f_locals}
    values = [site.described(each) for each in own.values() if not callable(site.value(each))]
    here = ", and ".join(values[:_MOST_VALUES])
    return f"{pythons_words.rstrip('.')}. Here {here}." if here else ""


def _near(name: str, known: list[str]) -> str:
    spelt = {each.lower(): each for each in reversed(known) if each != name and each[:1] != "_"}
    close = difflib.get_close_matches(name.lower(), spelt, n=1, cutoff=0.7)
    return f" Do you mean `{spelt[close[0]]}`?" if close else ""


def _unknown_name(error: Any, site: CrashSite) -> str:
    if not isinstance(site.node, ast.Name):
        return ""
    name, frame = site.node.id, site.frame
    said = f"Python knows nothing called `{name}`."
    if advice := _near(name, [*site.own_names, *frame.f_globals]):
        return said + advice
    if (line := usual_import(name)) and site.is_followed_by("."):
        return f"{said} Put `{line}` at the top of the file."
    if hasattr(math, name) and len(name) > 1:
        return f"{said} It is in the math module: import math, and write `math.{name}`."
    advice = _near(name, dir(builtins)) if len(name) > 3 else ""
    return said + (advice or f" This function's variables are {', '.join(site.own_names)}.")


def _no_value_yet(error: Any, site: CrashSite) -> str:
    name = re.findall(r"'(\w+)'", str(error))[0]
    if callable(site.frame.f_globals.get(name, getattr(builtins, name, None))):
        return (
            f"this function has a variable called `{name}`, which hides the function of that "
            "name. Give the variable another name."
        )
    empty = [each for each in site.own_names if site.is_empty(ast.Name(each))]
    why = f" `{empty[0]}` is empty, so a loop over it never runs." if empty else ""
    return f"`{name}` has no value yet: no line that gives it one has run.{why}"


def _none_used(error: BaseException, site: CrashSite) -> str:
    if "NoneType" not in str(error) or not isinstance(error, TypeError | AttributeError):
        return ""
    for operand in site.operands:
        call = site.last_assigned(operand) if site.value(operand) is None else operand
        if isinstance(call, ast.Call) and site.value(call) is UNKNOWN:
            name = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
            start = f"`{site.text(operand)}` is None here"
            if name in _CHANGE_IN_PLACE:
                return f"{start}: `{name}` changes its object where it is, and gives back nothing."
            if name == "print" or site.is_own_function(call.func):
                again = " (the recursive call too)" if name == site.frame.f_code.co_name else ""
                return (
                    f"{start}: `{name}` gave nothing back. A function gives None unless every "
                    f"way through it{again} ends in `return`."
                )
    empty = (each for each in site.operands if site.value(each) is None)
    return next(
        (f"`{site.text(each)}` is None here, which is no value at all." for each in empty), ""
    )


def _bad_index(error: Any, site: CrashSite) -> str:
    match site.node:
        case ast.Subscript(container, index) | ast.Call(ast.Attribute(container), [index]):
            pass
        case ast.Call(ast.Attribute(container, name)) if site.is_empty(container):
            return f"`{site.text(container)}` is empty, so there is nothing to {name}."
        case _:
            return ""
    name, items, at = site.text(container), site.value(container), site.value(index)
    if site.is_empty(container):
        return f"`{name}` is empty, so it has no item to pick."
    if not isinstance(items, list | tuple | str) or not isinstance(at, int):
        return ""
    asked = "" if isinstance(index, ast.Constant) else f" Here `{site.text(index)}` is {at}."
    return f"`{name}` has length {len(items)}, so its last index is {len(items) - 1}.{asked}"


def _bad_key(error: Any, site: CrashSite) -> str:
    target = getattr(site.node, "target", site.node)
    if not isinstance(target, ast.Subscript):
        return ""
    if not isinstance(keys := site.value(target.value), dict):
        return ""
    said = f"`{site.text(target.value)}` has no key {shown(error.args[0])}"
    if error.args[0] in site.own_names and isinstance(target.slice, ast.Constant):
        return f"{said}. With quotes, that is text, and not your variable `{error.args[0]}`."
    return f"{said}. Its keys are {shown(list(keys))}." if keys else f"{said}: it is still empty."


def _wrong_type(error: Any, site: CrashSite) -> str:
    match site.node:
        case ast.Subscript(function) if callable(site.value(function)):
            name = site.text(function)
            if isinstance(site.value(function), type):
                return f"`{name}` is Python's own name for a type, and is none of your variables."
            return f"`{name}` is a function, and is called with round brackets: `{name}(...)`."
        case ast.Call(function) if "not callable" in str(error):
            return _not_a_function(function, site)
        case ast.BinOp(op=ast.BitXor()) | ast.AugAssign(op=ast.BitXor()):
            return "in Python `^` is not a power: it combines the bits of whole numbers."
        case ast.Subscript(container) if "not subscriptable" in str(error):
            return f"{site.described(container)}, which has no items to pick with [ ]."
        case ast.Subscript(_, index) if "indices" in str(error):
            return f"a position must be a whole number, and {site.described(index)}."
        case ast.Subscript(container) if "does not support item" in str(error):
            return f"{site.described(container)}, which cannot be changed."
    uncalled = [each for each in site.operands if callable(site.value(each))]
    if uncalled and "'type' object" in str(error):
        return f"`{site.text(uncalled[0])}` is Python's own name for a type, and none of yours."
    if uncalled and re.search("'(builtin_function_or_method|function|method)'", str(error)):
        return f"`{site.text(uncalled[0])}` is a function, and has not been called with ( )."
    numbers = [each for each in site.operands if isinstance(site.value(each), int | float)]
    if numbers and re.search("(int|float).*(iterable|has no len)|non-iterable", str(error)):
        return f"{site.described(numbers[-1])}, where a list or the like is needed."
    if "interpreted as an integer" in str(error):
        others = (e for e in site.operands if f"'{type(site.value(e)).__name__}'" in str(error))
        return next((f"a whole number is needed, and {site.described(e)}." for e in others), "")
    if isinstance(site.node, ast.BinOp | ast.AugAssign | ast.Compare) and len(site.operands) == 2:
        verb = "compared" if isinstance(site.node, ast.Compare) else "combined in this way"
        if all(site.value(each) is not UNKNOWN for each in site.operands):
            return f"{', and '.join(map(site.described, site.operands))}. They cannot be {verb}."
    return ""


def _not_a_function(function: ast.expr, site: CrashSite) -> str:
    value, said = site.value(function), site.described(function)
    if isinstance(function, ast.Name) and (
        hasattr(builtins, function.id) or site.is_own_function(function, hidden=True)
    ):
        return f"{said}, which hides the function of that name. Give the variable another name."
    if isinstance(value, list | tuple | dict | str):
        return f"{said}, and not a function. Square brackets pick an item."
    is_number = isinstance(value, int | float)
    return f"{said}, and not a function. To multiply, write `*`." if is_number else ""


def _no_attribute(error: Any, site: CrashSite) -> str:
    if not isinstance(site.node, ast.Attribute):
        return ""
    owner, name = site.node.value, site.node.attr
    if (value := site.value(owner)) is UNKNOWN:
        value = error.obj
    said = f"`{site.text(owner)}` is {kind_of(value)}, which has no `{name}`."
    if isinstance(value, tuple) and hasattr(list, name):
        return f"{said} A list has, but a tuple cannot be changed."
    return said + _near(name, dir(value))


def _divided_by_zero(error: Any, site: CrashSite) -> str:
    if not isinstance(site.node, ast.BinOp | ast.AugAssign):
        return ""
    divisor = site.operands[-1]
    empty = [
        each for each in ast.walk(divisor) if isinstance(each, ast.Name) and site.is_empty(each)
    ]
    why = f", because `{empty[0].id}` is empty" if empty else ""
    return f"this divides by `{site.text(divisor)}`, which is 0 here{why}."


def _bad_value(error: Any, site: CrashSite) -> str:
    if counts := re.search(r"values to unpack \(expected (\d+)", str(error)):
        amount = "more" if "too many" in str(error) else "fewer"
        return f"there are {counts[1]} names here, and {amount} values than that to give them."
    if not isinstance(site.node, ast.Call) or not site.node.args:
        return ""
    function, first = site.node.func, site.node.args[0]
    if re.search("math domain|expected a (posi|nonnega)tive", str(error)):
        return f"`{site.text(function)}` is not defined for this value: {site.described(first)}."
    if "empty" in str(error):
        return f"`{site.text(first)}` is empty, so `{site.text(function)}` has nothing to work on."
    if "not in" in str(error) and isinstance(function, ast.Attribute):
        return f"{site.described(first)}, which is not there: {site.described(function.value)}."
    return ""


_BY_KIND = {
    NameError: _unknown_name,
    UnboundLocalError: _no_value_yet,
    IndexError: _bad_index,
    KeyError: _bad_key,
    TypeError: _wrong_type,
    AttributeError: _no_attribute,
    ZeroDivisionError: _divided_by_zero,
    ValueError: _bad_value,
}
