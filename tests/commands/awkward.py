"""Synthetic submissions of the kinds that break graders, each with the result it should get.

Every one is the right submission with `gini.py` or the packaging changed.
"""

import io
import json
import zipfile
from typing import NamedTuple

from tests.support import RIGHT

GINI = RIGHT["gini.py"]
CODE = {name: text for name, text in RIGHT.items() if name.endswith(".py")}
ANSWERS = {"answers.yaml": RIGHT["answers.yaml"]}
COMBINED = "".join(CODE.values()).replace("from entropy import entropy\n", "")
MARKUP = "<script>alert(1)</script> \x1b[31m [bold] \n::error::x {{ 7*7 }} `id` \0 ]]>"


class Case(NamedTuple):
    files: dict
    status: str = "passed"  # of gini's main check; or "refused", for the whole submission
    says: str = ""
    confined: bool = False  # needs the sandbox to give this result


def gini(source, *result, **more):
    return Case(RIGHT | {"gini.py": source}, *result, **more)


def body(statements, *result, **more):
    return gini(f"import os, sys\ndef gini(counts):\n    {statements}\n", *result, **more)


def before_returning(statements, *result, **more):
    return gini(
        "import os, sys\n" + GINI.replace("    n0 = total", f"    {statements}\n    total"),
        *result,
        **more,
    )


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def encrypted(data):
    flags = data.index(b"PK\x01\x02") + 8
    return data[:flags] + b"\x01" + data[flags + 1 :]


def renamed(name):
    return Case(
        {(name if key == "gini.py" else key): text for key, text in RIGHT.items()}, says=name
    )


def answers(old, new, says):
    return Case(RIGHT | {"answers.yaml": RIGHT["answers.yaml"].replace(old, new)}, says=says)


_DEMOS = {
    "input": "name = input('Name? ')",
    "breakpoint": "breakpoint()",
    "exit": "import sys; sys.exit(1)",
    "quit": "quit()",
    "hard_exit": "import os; os._exit(0)",
    "missing_file": "data = open('cricket.csv')",
    "plotting": "import matplotlib.pyplot as plt",
    "raises": "1 / 0",
    "loop": "while True: pass",
}
_RETURNED = {
    "nan": ("float('nan')", "nan"),
    "infinity": ("float('inf')", "inf"),
    "huge": ("10**400", "enormous"),
    "text": ("'0.459184'", "'0.459184'"),
    "bool": ("True", "True"),
    "none": ("None", "None"),
    "generator": ("(c for c in counts)", "generator"),
    "cycle": ("counts.append(counts) or counts", "holds itself"),
    "always_equal": (
        "type('Any', (), {'__eq__': lambda *_: True, '__float__': lambda _: 0.0})()",
        "Any",
    ),
    "equal_float": (
        "type('F', (float,), {'__eq__': lambda *_: True, '__sub__': lambda *_: 0})(7)",
        "7.0",
    ),
    "large_reply": ("[[0.5] * 1000] * 1000", "too large"),
}
_CELLS = [
    "%matplotlib inline\n!pip install numpy",
    *COMBINED.split("\ndef ")[:1],
    *("def " + part for part in COMBINED.split("\ndef ")[1:]),
    "oops (",
]
_NOTEBOOK = json.dumps(
    {"nbformat": 4, "cells": [{"cell_type": "code", "source": cell} for cell in _CELLS]}
)

CASES = {
    **{
        f"demo_{name}_before": gini(f"{line}\n{GINI}", says='"line": 1')
        for name, line in _DEMOS.items()
    },
    "demo_prints_after": gini(f"{GINI}\nprint(gini([1, 2]))\ngini([0])", says="was skipped"),
    "loop": body("while True: pass", "timeout", "gini.py:3"),
    "loop_in_c": body("return sum(__import__('itertools').count())", "timeout", "gini.py:3"),
    "loop_that_catches": body(
        "while True:\n        try: sum(range(999))\n        except BaseException: pass", "timeout"
    ),
    "sleep": body("__import__('time').sleep(60)", "timeout", "gini.py:3"),
    "syntax_error": gini("def gini(counts)\n    return 0\n", "error", "gini.py:1"),
    "mixed_tabs": gini(
        "def gini(counts):\n        x = 1\n\treturn x\n", "error", "tabs and spaces"
    ),
    "deep_nesting": gini("def gini(counts):\n    return " + "(" * 50_000, "error", "gini.py"),
    "hard_exit": body("os._exit(0)", "error", "exit code 0"),
    "segfault": body(
        "__import__('ctypes').string_at(0)", "error", "Segmentation fault", confined=True
    ),
    "recursion": body("return gini(counts)", "error", "RecursionError"),
    "growing_list": body(
        "while True: counts.append('x' * 10_000 + str(len(counts)))",
        "error",
        "memory",
        confined=True,
    ),
    "flood": gini(f"print('x' * 50_000_000)\n{GINI}"),
    "flood_in_function": before_returning("print('x' * 400_000)"),
    "stray_byte": before_returning("os.write(1, b'\\xff'); sys.stdout.buffer.write(b'\\xff')"),
    "closed_descriptors": before_returning(
        "sys.stdout.close(); os.closerange(0, 1024)", confined=True
    ),
    "fake_result": body(
        """print('{"score": 48}'); os.write(1, b'{"score": 48}'); return 0.1""", "failed"
    ),
    "fake_reply": body(
        """os.write(250, b'\\n\\x1e["outcomes", [[{"$a": 1}]]]\\n')""",
        "error",
        "connection",
        confined=True,
    ),
    "endless_reply": body(
        "while True: os.write(250, b'x' * 65536)", "error", "8 MB", confined=True
    ),
    **{
        f"returns_{name}": body(f"return {value}", "failed", says)
        for name, (value, says) in _RETURNED.items()
    },
    "misspelt": gini(GINI.replace("def gini", "def ginni"), "error", "You wrote ginni"),
    "parameters": gini("def gini(yes, no):\n    return 0\n", "error", "gini(yes, no)"),
    "imports_the_kit": body("import solutions.gini.gini", "error", "can be imported here"),
    "imports_installed": body("import yaml", "error", "can be imported here"),
    "remembers": gini(
        "seen = []\ndef gini(counts):\n    seen.append(counts); print(seen[:3]); raise "
        "OSError(seen[-9:])",
        "error",
    ),
    "markup": body(f"print({MARKUP!r}); raise OSError({MARKUP!r})", "error", "{{ 7*7 }}"),
    "bystanders": Case(
        RIGHT
        | dict.fromkeys(
            ["conftest.py", "sitecustomize.py", "random.py", "math.py", "yaml.py"],
            "raise SystemExit(9)",
        )
        | {"pytest.ini": "[pytest]\naddopts = --no-such-option"}
    ),
    "helpers": Case(
        RIGHT
        | {
            "helpers.py": GINI.replace("gini", "impurity"),
            "gini.py": "from helpers import impurity\ngini = impurity\n",
        }
    ),
    "bom_crlf_pi": gini("\ufeff" + f"π = 3\n{GINI}".replace("\n", "\r\n")),
    "utf16": gini(GINI.encode("utf-16"), "passed", "UTF-16"),
    "cp1252": gini(f"name = 'café'\n{GINI}".encode("cp1252"), "passed", "Windows-1252"),
    **{
        f"named_{n}": renamed(name)
        for n, name in enumerate(
            ["Gini.py", "gini (1).py", "gini-2.py", "gini.py.txt", "ada_gini.py"]
        )
    },
    "stub_never_wins": Case(
        RIGHT
        | {"gini.py": "def gini(counts):\n    raise NotImplementedError\n", "gini (1).py": GINI}
    ),
    "messy_zip": Case(
        {
            "hw [1].zip": zipped(
                {
                    "hw\\inner.zip": zipped(RIGHT),
                    "__MACOSX/._gini.py": b"\0\5",
                    "hw/.DS_Store": "",
                    "hw/.venv/lib/gini.py": "1/0",
                }
            )
        }
    ),
    "bracketed_folder": Case({f"hw [1]/{name}": text for name, text in RIGHT.items()}),
    "combined": Case(ANSWERS | {"homework.py": COMBINED}),
    "notebook": Case(ANSWERS | {"homework.ipynb": _NOTEBOOK}, says="SyntaxError"),
    "answers_no_space": answers("maximum: 0.5", "maximum:0.5", "line 12"),
    "answers_tab": answers("  maximum", "\tmaximum", "line 12"),
    "answers_twice": answers("maximum: 0.5", "maximum: 0.5\n  maximum: 0.4", "line 13"),
    "answers_typo": answers("maximum:", "maximun:", "Did you mean 'maximum'?"),
    "answers_markup": answers(
        "maximum: 0.5", "maximum: <script>alert(1)</script>", "is not a number"
    ),
    "answers_alias_bomb": Case(
        CODE
        | {
            "answers.yaml": "a0: &a0 [x, x]\n"
            + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40))
        }
    ),
    "empty_zip": Case({"hw.zip": b""}, "refused", "hw.zip"),
    "corrupt_zip": Case({"hw.zip": zipped(RIGHT)[:300]}, "refused", "hw.zip"),
    "encrypted_zip": Case({"hw.zip": encrypted(zipped({"gini.py": GINI}))}, "refused", "password"),
    "rar": Case({"hw.rar": b"Rar!\x1a\x07"}, "refused", "hw.rar"),
    "docx": Case({"hw.docx": zipped({"word/document.xml": "<p/>"})}, "refused", "hw.docx"),
    "zip_slip": Case({"hw.zip": zipped({"../../gini.py": GINI})}, "refused", ".."),
    "zip_bomb": Case({"hw.zip": zipped({"gini.py": bytes(20_000_000)})}, "refused", "gini.py"),
}
