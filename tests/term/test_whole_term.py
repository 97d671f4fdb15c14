"""300 synthetic students go through the instructors' manual, from each platform's roster."""

import csv
import io
import re
import zipfile

import pytest
import scipy.stats

from grader.commands.start import make_own
from tests.classroom import layouts
from tests.support import NATS, RIGHT, copy_course, edit, gradebook, grader, write

IDS = [f"{number:04}" for number in range(1, 301)]
LATE = IDS[::11]
ABSENT = IDS[7::50]
EXTENDED, REWARDED = LATE[1], IDS[1]
WHY = "  - {id: why, points: 3, kind: written, ask: Why is a pure node's Gini impurity 0?}\n"
TYPO, CORRECTED = "answer: level\n", "answer: falls\n"


def answered(form, number):
    """Worked out with SciPy, from nothing but what the student is shown."""
    asked = {}
    for name, block in re.findall(r"(?m)^(\w+):\n((?:(?:  .*)?\n)+)", form):
        for text, question in re.findall(r"((?:  #.*\n)+)  (\w+):", block):
            asked[name, question] = text

    def counts(*question):
        return [int(n) for n in re.findall(r"\d+", asked[question].partition("?")[0])]

    def letter(words, *question):
        return re.search(rf"(\w)\. {words}", asked[question])[1]

    pair = counts("gini", "cricket")
    gini = 1 - sum((n / sum(pair)) ** 2 for n in pair)
    return f"""{re.search("(?m)^set: .*", form)[0]}
entropy:
  cricket: {scipy.stats.entropy(counts("entropy", "cricket"), base=2):.3f}
  another_node: {scipy.stats.entropy(counts("entropy", "another_node"), base=2):.3f}
  trend: {letter("It rises from" if number % 4 == 0 else "It falls", "entropy", "trend")}
gini:
  cricket: {gini + 0.1 * (number % 7 == 0):.3f}
  maximum: {0.99 if number % 2 else 1 - 1 / counts("gini", "maximum")[0]:.3f}
  meaning: {letter("That they are of different", "gini", "meaning")}
  why: |
    Both draws are of one class: student {number} says so.
"""


def final_mark(student):
    """By hand. `gini.maximum` is withdrawn, and everyone is given `entropy.another_node`."""
    number = int(student)
    # In nats, the code passes only the check on refusing an empty node, which is worth 1.
    entropy = (1 if number % 5 == 0 else 8) + 2 + 1 + (number % 4 != 0)
    gini = 8 + 2 * (number % 7 != 0) + 1 + number % 4
    is_late = student in LATE and student != EXTENDED
    return (entropy + gini) * (0.9 if is_late else 1) + 0.5 * (student == REWARDED)


def rows_of(path):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"), newline="")))


def mark_the_written_answers(sheet):
    rows = rows_of(sheet)
    for row in rows:
        assert f"student {int(row['student'].lstrip(chr(39)))} says so" in row["answer"]
        row["score"] = int(row["student"].lstrip("'")) % 4
    with sheet.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0].keys())
        writer.writeheader()
        writer.writerows(rows)


@pytest.mark.parametrize("platform", ["canvas", "moodle"])
def test_from_the_roster_to_the_returned_feedback(platform, tmp_path):
    def run(*arguments):
        return grader(*arguments, cwd=tmp_path, expect=0).said

    pack = getattr(layouts, platform)
    course = copy_course(tmp_path / "course")
    edit(course / "exercises/gini/exercise.yaml", "hints:", WHY + "hints:")
    key = course / "solutions/entropy/key.yaml"
    right_key = key.read_text()
    write(course, {key: f"trend:\n  {TYPO}"})

    roster = pack({student: {} for student in IDS}, tmp_path / "start").roster
    run("generate", "hw", "--roster", roster, "--course", course, "--only", "entropy,gini")

    handout = layouts.unpacked(tmp_path / "hw/handout.zip")
    work = {}
    for student in IDS:
        make_own(handout, student)
        files = {
            "answers.yaml": answered((handout / "answers.yaml").read_text(), int(student)),
            "entropy.py": NATS if int(student) % 5 == 0 else RIGHT["entropy.py"],
            "gini.py": RIGHT["gini.py"],
        }
        (handout / "answers.yaml").unlink()
        work[student] = {n: text.encode() for n, text in files.items() if student not in ABSENT}
    download = pack(work, tmp_path / "end", late=LATE)
    grade = ["grade", download.submissions, "--set", "hw", "--out", "marks"]
    grade += ["--sheet", download.roster]
    marks = tmp_path / "marks"

    assert "answers to mark in written.csv: 294" in run(*grade, "--late-penalty", 10)
    assert {row["score"] for row in gradebook(marks).values()} == {""}
    mark_the_written_answers(marks / "written.csv")
    assert "Marked 294 of 300" in run(*grade)

    assert CORRECTED in right_key
    key.write_text(right_key)
    exercise = course / "exercises/gini/exercise.yaml"
    exercise.write_text(re.sub(r"(?s)  - id: maximum.*?(?=  - id)", "", exercise.read_text()))
    said = run("amend", "hw", "--course", course)
    assert "entropy.trend: the key is different, for 300 of 300" in said
    assert "gini.maximum: removed" in said
    with (marks / "overrides.csv").open("a") as file:
        file.write("*,entropy.another_node,1,Badly worded.,,\n")
        file.write(f"{EXTENDED},,,Was ill.,,2027-01-09\n{REWARDED},,,Found the typo.,0.5,\n")
    assert "changes-2.csv" in run(*grade)
    changed = {row["student"]: row for row in rows_of(marks / "earlier/changes-2.csv")}
    assert list(changed["0002"].values()) == ["0002", "25 of 27", "25.5 of 26", "0.5"]
    assert list(changed["0009"].values()) == ["0009", "23 of 27", "24 of 26", "1"]

    expected = {each: final_mark(each) for each in IDS if each not in ABSENT}
    book = {name.lstrip("'"): row for name, row in gradebook(marks).items()}
    assert {name: float(row["score"]) for name, row in book.items() if row["score"]} == (
        pytest.approx(expected)
    )
    assert "Was ill." in book[EXTENDED]["note"]

    who, mark, out_of = (
        ("SIS User ID", "HW1 (345)", 10) if platform == "canvas" else ("ID number", "Grade", 100)
    )
    uploaded = {r[who]: float(r[mark]) for r in rows_of(marks / "upload.csv") if r[who] and r[mark]}
    scaled = {name: score * out_of / 26 for name, score in expected.items()}
    assert uploaded == pytest.approx(scaled, abs=0.0051)

    with zipfile.ZipFile(marks / "feedback.zip") as archive:
        returned = {name: archive.read(name).decode() for name in archive.namelist()}
    assert len(returned) == len(expected)
    if platform == "canvas":
        assert returned.keys() <= set(zipfile.ZipFile(download.submissions).namelist())
    else:
        assert "0005 Roe_5525_assignsubmission_file_/report.html" in returned
    [fifth] = (text for name, text in returned.items() if "0005" in name.partition("_")[0])
    assert f"Score {final_mark(IDS[4]):g} / 26" in fifth
    assert "nats" in fifth
    assert "There are none." in (marks / "index.html").read_text().partition("copying")[2]
