from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.classroom.lms_sheets import Mark, read_lms_sheet
from grader.classroom.overrides import read_overrides
from grader.classroom.roster import read_roster
from grader.classroom.students import Student
from grader.core.errors import GraderError
from grader.core.sheets import read_records
from tests.submission.samples import quick

ROSTER = "id,name\n007,Zoë Roe\nb2,Bob Poe\n"
OVERRIDES = "student,exercise,score,comment\n"
CANVAS = (
    "Student,ID,SIS Login ID,Section,HW1 (345),HW2 (346),Final Score\r\n"
    "    Points Possible,,,,10.00,20.00,(read only)\r\n"
    '"Roe, Ada",812,ada,A,1.00,,5\r\n'
    '"Poe, Bob",813,bob,A,2.00,EX,5\r\n'
    '"Doe, Cy",814,cy,A,3.00,4.00,5\r\n'
)


@pytest.fixture
def saved(tmp_path):
    def saved(text: str, encoding: str = "utf-8"):
        (tmp_path / "sheet.csv").write_bytes(text.encode(encoding))
        return tmp_path / "sheet.csv"

    return saved


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        ROSTER.replace(",", ";"),
        ROSTER.replace(",", "\t").replace("\n", "\r\n"),
        "sep=|\n" + ROSTER.replace(",", "|"),
        "Class list, spring\n\n" + ROSTER.replace("\n", ",,\n,,,\n"),
        ROSTER.replace("id,name", " Student ID , NAME"),
    ],
)
def test_the_same_roster_however_saved(saved, text, encoding):
    students = read_roster(saved(text, encoding))
    assert students == [Student("007", "Zoë Roe"), Student("b2", "Bob Poe")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("007,Twin", "'007' is already used on line 2"),
        ("B2,Twin", "'B2' is already used on line 3"),
        ("a/b,Slash", "'a/b' cannot name a folder"),
        ("..,Dots", "cannot name a folder"),
        ("NUL,Device", "cannot name a folder"),
        (",Nobody", "has no id"),
        ("c3,Roe, Cy", "has 3 cells"),
        ('c3,"Cy\nd4,Di', "quotation mark"),
    ],
)
def test_roster_faults_name_the_line(saved, row, cause):
    with pytest.raises(GraderError, match=f"line 4: .*{cause}"):
        read_roster(saved(f"{ROSTER}{row}\n"))


def test_a_data_table(saved):
    sheet = read_records(saved("Cricket;\n\n Wind ;Play\n1,5;No\n2,5;\n3,5;Yes\n"))
    assert sheet.header == ["Wind", "Play"]
    assert sheet.records[:2] == [
        (4, {"Wind": "1,5", "Play": "No"}),
        (5, {"Wind": "2,5", "Play": ""}),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a,b\n1,2\n3\n", "line 3"), ("a,b\n1,2,3\n4,5,6\n", "line 2"), ("a,a\n1,2\n", "two columns")],
)
def test_data_table_faults(saved, text, cause):
    with pytest.raises(GraderError, match=cause):
        read_records(saved(text))


def test_overrides(saved):
    assert read_overrides(saved(OVERRIDES)) == []
    rows = read_overrides(saved(OVERRIDES + 'ada,gain,"7,5",Appeal\nada,,,Well done\n'))
    assert [(row.student, row.part, row.score, row.comment) for row in rows] == [
        ("ada", "gain", 7.5, "Appeal"),
        ("ada", "", None, "Well done"),
    ]


@pytest.mark.parametrize("rows", ["a,,7,5", "a,,7/10", "a,,80%", "a,,-1", ",,1"])
def test_doubtful_overrides_are_refused(saved, rows):
    with pytest.raises(GraderError, match="line"):
        read_overrides(saved(OVERRIDES + rows))


def test_canvas_is_scaled_and_otherwise_untouched(saved):
    marks = [Mark(Student(name), 0.75) for name in ("ada", "bob", "zed")]
    data, absent = read_lms_sheet(saved(CANVAS), "hw2").filled(marks, 4)
    assert data.decode() == CANVAS.replace("1.00,,", "1.00,15.00,")
    assert absent == [Student("zed")]


def test_canvas_lists_its_assignments(saved):
    with pytest.raises(GraderError, match=r"HW1.*HW2"):
        read_lms_sheet(saved(CANVAS))


def test_canvas_without_its_maximum_is_refused(saved):
    with pytest.raises(GraderError, match="Points Possible"):
        read_lms_sheet(saved(CANVAS.replace("Points Possible", "")), "HW1")


def test_a_translated_worksheet(saved):
    text = (
        "ID;Name;E-Mail;Bewertung;Bestwertung\r\nTeilnehmer/in55;Ada Roe;a@example.edu;;50,00\r\n"
    )
    marks = [Mark(Student("007", email="A@example.edu"), 0.25)]
    data, _ = read_lms_sheet(saved(text, "utf-8-sig")).filled(marks, 4)
    assert data == text.replace(";;", ";12,50;").encode("utf-8-sig")


@quick
@given(st.sampled_from(["", ROSTER, OVERRIDES, CANVAS]), st.text(',;\t"\r\n ./a1é\0'))
def test_any_sheet_is_read_or_refused(saved, start, noise):
    path = saved(start + noise)
    for read in (read_roster, read_overrides, read_records):
        with suppress(GraderError):
            read(path)
    with suppress(GraderError):
        read_lms_sheet(path, "HW1").filled([Mark(Student("a"), 0.5)], 2)
