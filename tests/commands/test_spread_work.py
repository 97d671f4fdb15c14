"""Right work, however it is handed in, gets full marks or a blank that names a file."""

import io
import json
import random
import tarfile

import pytest

from tests.classroom.layouts import zipped
from tests.support import CORE, FULL, RIGHT, gradebook, grader, result_of, write

HAND_INS = 150
CODE = {name.removesuffix(".py"): text for name, text in RIGHT.items() if name.endswith(".py")}
STEMS = ["Decision Tree", "hw1", "solution (2)", "main", "Übung 3", "final_v2", "untitled"]
FOLDERS = ["", "", "src/", "My Work/week 1/"]
NOISE = [
    "",
    "",
    "!pip install numpy\n",
    "print(oops)\n",
    "x = = 1\n",
    'd = {"v": 1}; f"{d["v"]}"\n',
]


def notebook(sources, kind="code"):
    cells = [{"cell_type": kind, "source": text, "metadata": {}} for text in sources]
    return json.dumps({"nbformat": 4, "nbformat_minor": 0, "cells": cells})


def old_notebook(sources):
    cells = [{"cell_type": "code", "input": text} for text in sources]
    return json.dumps({"nbformat": 3, "worksheets": [{"cells": cells}]})


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


def package(stem, sources):
    name = "lib_" + "".join(filter(str.isalnum, stem))
    return {
        f"{name}/__init__.py": "from .parts import *\n",
        f"{name}/parts.py": "from . import constants\n" + "\n".join(sources),
        f"{name}/constants.py": "BASE = 2\n",
    }


READABLE_FILES = [
    lambda stem, sources: {f"{stem}.py": "\n".join(sources)},
    lambda stem, sources: {f"{stem}.py.txt": "\n".join(sources).replace("\n", "\r\n")},
    lambda stem, sources: {f"{stem}.ipynb": notebook(["%time import math", *sources])},
    lambda stem, sources: {f"{stem}.ipynb.json": notebook(sources)},
    lambda stem, sources: {f"{stem}.ipynb": old_notebook(sources)},
    package,
]
DOUBTFUL_FILES = [
    lambda stem, sources: {f"{stem}.ipynb": notebook(sources, "markdown")},
    lambda stem, sources: {f"{stem}.ipynb": notebook(sources)[:-40]},
    lambda stem, sources: {f"{stem}.txt": "\n".join(sources)},
    lambda stem, sources: {f"{stem}.docx": zipped({"word/document.xml": "\n".join(sources)})},
]
READABLE_WRAPS = [
    lambda stem, files: files,
    lambda stem, files: files,
    lambda stem, files: {f"{stem}.zip": zipped(files)},
    lambda stem, files: {f"{stem}.tar.gz": tarred(files)},
    lambda stem, files: {f"{stem}.zip": zipped({"inner.zip": zipped(files)})},
]
DOUBTFUL_WRAPS = [
    lambda stem, files: {f"{stem}.zip": zipped(files)[:-30]},
    lambda stem, files: {f"{stem}.rar": b"Rar!\x1a\x07\x00" + zipped(files)[::-1]},
]


def spread(rng, stubs, *, is_readable):
    kinds = READABLE_FILES + DOUBTFUL_FILES * (not is_readable)
    wraps = READABLE_WRAPS + DOUBTFUL_WRAPS * (not is_readable)
    stems = rng.sample(STEMS, rng.randint(1, 4))
    homes = {exercise: rng.choice(stems) for exercise in CODE}
    files = {name: data for name, data in stubs.items() if rng.random() < 0.8}
    answers_home = rng.choice(stems)
    for stem in stems:
        sources = [rng.choice(NOISE) + CODE[name] for name in CODE if homes[name] == stem]
        own = rng.choice(kinds)(stem, sources) if sources else {}
        if stem == answers_home:
            own[rng.choice(["answers.yaml", "answers (1).yml"])] = RIGHT["answers.yaml"]
        folder = rng.choice(FOLDERS)
        own = {folder + n: t.encode() if isinstance(t, str) else t for n, t in own.items()}
        files |= rng.choice(wraps)(stem, own) if own else {}
    return files


@pytest.fixture(scope="module")
def stubs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stubs")
    grader("start", folder, *CORE, expect=0)
    return {path.name: path.read_bytes() for path in sorted(folder.iterdir()) if path.is_file()}


@pytest.mark.parametrize("is_readable", [True, False])
def test_right_work_never_gets_a_lower_number(stubs, tmp_path, is_readable):
    hand_ins = {
        f"s{seed}": spread(random.Random(seed), stubs, is_readable=is_readable)
        for seed in range(HAND_INS)
    }
    for student, files in hand_ins.items():
        write(tmp_path / "class" / student, files)
    grader("grade", "class", "--out", "marks", *CORE, cwd=tmp_path, expect=0)
    marks = tmp_path / "marks"
    rows, page = gradebook(marks), (marks / "index.html").read_text(encoding="utf-8")
    short = {name: row for name, row in rows.items() if row["score"] != str(FULL)}
    assert {name: row["score"] for name, row in short.items() if row["score"]} == {}
    assert bool(short) != is_readable
    for student, row in short.items():
        names = [name.rpartition("/")[2] for name in hand_ins[student].keys() - stubs.keys()]
        said = [row["note"], result_of(marks, student)["problem"], page]
        assert any(all(name in text for text in said) for name in names), student
