"""Signs of copying, in synthetic classes."""

import html
import random
import re

import pytest

from grader.course.manifest import read_manifest
from tests import synthetic
from tests.support import CORE, ROOT, gradebook, grader, write

pytestmark = pytest.mark.xdist_group("copying")
SIZE = 400
COPIED = """
def best_split(rows, features, target):
    scores = {}
    for feature in features:
        scores[feature] = 0
        for value in sorted({row[feature] for row in rows}):
            labels = [row[target] for row in rows if row[feature] == value]
            counts = [labels.count(label) for label in set(labels)]
            scores[feature] += len(labels) * entropy(counts)
    return [name for name in features if scores[name] <= min(scores.values()) + 1e-9][0]
"""


def answers_to(manifest, student, spoil):
    return f"set: {manifest.set_id}\n" + "".join(
        f"{exercise}:\n"
        + "".join(f"  {q.id}: {spoil(q.key.answer):.3f}\n" for q in asked if not q.options)
        for exercise, asked in manifest.paper(student).items()
    )


@pytest.fixture(scope="module")
def honest(tmp_path_factory):
    """A third of all their numbers are wrong, by a slip or at random."""
    base = tmp_path_factory.mktemp("copying")
    grader("generate", "hw", "--students", SIZE, "--seed", "s", *CORE, cwd=base, expect=0)
    manifest, rng = read_manifest(base / "hw"), random.Random(0)

    def spoil(key):
        return rng.choice([key] * 4 + [key + rng.uniform(-0.05, 0.05), rng.random()])

    for number, student in enumerate(manifest.students):
        answers = {"answers.yaml": answers_to(manifest, student, spoil)}
        write(base / "class" / student, synthetic.submission(number) | answers)
    return base


def signs(base):
    grader("grade", "class", "--set", "hw", "--out", "marks", cwd=base, expect=0)
    page = (base / "marks/index.html").read_text(encoding="utf-8")
    section = page.partition('id="copying"')[2].partition("</section>")[0]
    found = re.findall(r'<p class="item">(.*?)</p>', section)
    return [html.unescape(re.sub("<[^>]+>", "", each.replace("<br>", ": "))) for each in found]


def test_an_honest_class_raises_no_flag_and_each_kind_of_copying_does(honest):
    assert signs(honest) == []
    manifest, folder = read_manifest(honest / "hw"), honest / "class"
    write(folder / "student001", {"answers.yaml": answers_to(manifest, "student002", float)})
    own = synthetic.submission(0) | {"first_split.py": "from entropy import entropy\n" + COPIED}
    del own["answers.yaml"]
    write(folder / "student003", own)
    renamed = {n: t.replace("labels", "ys").replace(":\n", ":  # mine\n") for n, t in own.items()}
    write(folder / "student004", renamed)
    write(
        folder / "student005",
        {p.name: p.read_text() for p in ROOT.glob("solutions/*/*.py") if p.stem == p.parent.name},
    )

    numbers, program, reference = signs(honest)
    assert "of student001 are right for the numbers of student002" in numbers
    assert program.startswith("student003 · student004: The same whole submission")
    assert reference.startswith("student005: The reference solution's own code")
    rows = gradebook(honest / "marks")
    assert {rows[f"student00{n}"]["note"] for n in (1, 3, 4, 5)} == {""}
    assert "student002" not in (honest / "marks/students/student001/report.html").read_text("utf-8")
