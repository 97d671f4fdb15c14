import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.submission.notebooks import read_notebook
from tests.submission.samples import notebook, quick


def as_python(source: str) -> str:
    pieces = read_notebook(notebook(source), "hw.ipynb").pieces
    assert {piece.cell for piece in pieces} == {2}
    lines = itertools.zip_longest(*(piece.text.split("\n") for piece in pieces), fillvalue="")
    return "\n".join(map("".join, lines))


@pytest.mark.parametrize(
    ("cell", "python"),
    [
        ("%matplotlib inline\nx = 1", "pass\nx = 1"),
        ("if x:\n    !pip install it's\ny = 1", "if x:\n    pass\ny = 1"),
        ("files = !ls\nt = %timeit -o f()", "pass\npass"),
        ("!echo a \\\n b\nx = 1", "pass\n\nx = 1"),
        ("len?\npip install numpy", "pass\npass"),
        ("%%writefile a.py\nx = 1", "\nx = 1"),
        ("%time import math\nx = %time f()", "import math\nx = f()"),
        ("%%bash\nls", ""),
        ("  x = 1\n  y = 2", "x = 1\ny = 2"),
        (">>> def f():\n...     pass", "def f():\n    pass"),
    ],
)
def test_magics_are_neutralised(cell, python):
    assert as_python(cell) == python


@pytest.mark.parametrize(
    "cell", ["x = (7\n% 2)", "x = 7 \\\n% 2", 's = """\n%d\n!"""', "x = a != b  # why?", "x %= 2"]
)
def test_python_is_preserved(cell):
    assert as_python(cell) == cell


@quick
@given(st.text("%!?'\"()\\\n #=x>.", min_size=1))
def test_lines_stay_where_they_were(cell):
    python = as_python(f"{cell}\nlast")
    assert python.rstrip("\n").count("\n") == cell.count("\n") + 1 or not python.endswith("last")
