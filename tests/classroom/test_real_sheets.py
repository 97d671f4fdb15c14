"""Sheets and downloads as people have them: workbooks, code pages, translations and groups."""

import csv
import io

import pandas as pd
import pytest

from grader.classroom.entries import find_class
from grader.classroom.lateness import read_deadline
from grader.classroom.lms_sheets import Mark, read_lms_sheet
from grader.classroom.overrides import read_overrides
from grader.classroom.roster import read_roster
from grader.core.errors import GraderError
from grader.course.tables import read_data_table
from tests.classroom.layouts import zipped
from tests.support import write

NAMES = {
    "cp1250": ["Łukasz Wójcik", "Małgorzata Żak", "Jiří Dvořák", "Zdeněk Černý", "Paweł Król"],
    "cp1251": ["Иван Петров", "Ольга Смирнова", "Дмитрий Козлов", "Анна Орлова"],
    "cp1252": ["Zoë Müller", "José Núñez", "François Lefèvre", "Søren Ågård"],
    "cp1253": ["Νίκος Παπαδόπουλος", "Μαρία Γεωργίου", "Ελένη Δημητρίου"],
    "cp1254": [
        "Ayşe Yılmaz",
        "Oğuz Çelik",
        "İbrahim Şahin",
        "Gökçe Doğan",
        "Çağrı Aydın",
        "Işıl Güneş",
        "Barış Öztürk",
    ],
    "cp932": ["山田 太郎", "佐藤 花子", "鈴木 一郎", "高橋 さくら"],
}
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,HW1 (345),Current Score (2027)\n"
    "    Points Possible,,,,,10,(read only)\n"
    '"Roe, Ada",812,007,aroe,A,,\n"शर्मा, राम",813,008,ram,A,,\n"Poe, Bo",814,009,bpoe,A,,\n'
)
WORKSHEETS = {
    "German": (
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,"
        "Bewertung kann geändert werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),"
        "Feedback als Kommentar\n"
        "Teilnehmer/in501,Ada Roe,ada@example.edu,Zur Bewertung abgegeben - 1 Tag 2 Stunden zu "
        'spät,,"20,00",Ja,"Montag, 4. Januar 2027, 10:00",-,\n'
    ),
    "Russian": (
        "Идентификатор,Полное имя,Адрес электронной почты,Статус,Оценка,Максимальная оценка,"
        "Оценка может быть изменена,Последнее изменение (ответ),Последнее изменение (оценка),"
        "Отзыв в виде комментария\n"
        "Участник501,Ada Roe,ada@example.edu,Отправлено для оценивания - 1 дн. 2 час. позже,,"
        '"20,00",Да,"понедельник, 4 января 2027, 10:00",-,\n'
    ),
}


def saved(folder, name, content):
    return write(folder, {name: content}) / name


def as_workbook(folder, suffix, text):
    """With numbers as numbers, as a spreadsheet keeps them."""
    rows = [[int(c) if c.isdigit() else c for c in row] for row in csv.reader(io.StringIO(text))]
    pd.DataFrame(rows).to_excel(folder / f"sheet{suffix}", header=False, index=False)
    return folder / f"sheet{suffix}"


def filled(path, share=0.5, column=None):
    sheet = read_lms_sheet(path, column)
    data, absent = sheet.filled([Mark(sheet.slots[0].student, share, "a < b")], 48)
    assert absent == []
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))


@pytest.mark.parametrize("encoding", NAMES)
def test_a_roster_in_any_windows_code_page(tmp_path, encoding):
    text = "id,name\n" + "".join(f"{n},{name}\n" for n, name in enumerate(NAMES[encoding]))
    roster = read_roster(saved(tmp_path, "roster.csv", text.encode(encoding)))
    assert [student.name for student in roster] == NAMES[encoding]


@pytest.mark.parametrize("suffix", [".xlsx", ".ods"])
@pytest.mark.parametrize(
    ("read", "text"),
    [
        (read_roster, "id,name\n101,Zoë\n20270001234,Bo\n"),
        (read_data_table, "A,B,Sold\nx,1,Yes\nx,2,Yes\ny,1,No\ny,2,No\n"),
        (lambda path: read_overrides(path)[0].score, "student,exercise,score\n101,gini,7\n"),
        (filled, CANVAS.replace(",00", ",10")),
    ],
    ids=["roster", "table", "overrides", "gradebook"],
)
def test_a_workbook_reads_as_its_csv_does(tmp_path, suffix, read, text):
    assert read(as_workbook(tmp_path, suffix, text)) == read(saved(tmp_path, "sheet.csv", text))


def test_a_damaged_workbook_is_named(tmp_path):
    with pytest.raises(GraderError, match=r"roster\.xlsx is damaged"):
        read_roster(saved(tmp_path, "roster.xlsx", b"PK\3\4 cut short"))


@pytest.mark.parametrize("language", WORKSHEETS)
def test_a_worksheet_in_any_language(tmp_path, language):
    path = saved(tmp_path, "grades.csv", WORKSHEETS[language])
    [student] = read_roster(path)
    assert (student.id, student.name, student.days_late) == ("ada@example.edu", "Ada Roe", 2)
    header, row = filled(path)
    assert (row[4], row[-1]) == ("10,00", "From the grader: a &lt; b")
    assert filled(path, column=header[4])[1] == row


def test_a_canvas_gradebook_that_a_spreadsheet_has_been_at(tmp_path):
    rows = csv.reader(io.StringIO(CANVAS.replace("812", "812.0")))
    text = io.StringIO()
    csv.writer(text).writerows([row[5], *row[:5], row[6]] for row in rows)
    path = saved(tmp_path, "grades.csv", text.getvalue())
    assert read_roster(path)[0].aliases[-1] == "canvas:812"
    header, _, ada, *_ = filled(path)
    assert (header[0], header[5], ada[5]) == ("Student", "HW1 (345)", "5.00")


def owners(tmp_path, roster, names):
    download = saved(tmp_path, "all.zip", zipped(dict.fromkeys(names, b"x = 1")))
    found = find_class(download, read_roster(saved(tmp_path, "roster.csv", roster)))
    return {each.student.id: len(each.files) for each in found.entries}, " ".join(found.notes)


def test_a_canvas_name_keeps_its_combining_marks(tmp_path):
    found, _ = owners(tmp_path, CANVAS, ["शर्माराम_813_9003_entropy.py"])
    assert found == {"007": 0, "008": 1, "009": 0}


@pytest.mark.parametrize(
    "name", ["team_2_812_9003_entropy.py", "Team 2_77_assignsubmission_file/entropy.py"]
)
def test_a_groups_hand_in_is_every_members(tmp_path, name):
    grouped = "id,name,group\n812,Ada Roe,Team_2\n2,Bo Poe,Team_3\n814,Cy Doe,Team_2\n"
    assert owners(tmp_path, grouped, [name]) == ({"812": 1, "2": 0, "814": 1}, "")
    found, notes = owners(tmp_path, grouped.replace(",group", ",seat"), [name])
    assert (found["2"], found["814"]) == (0, 0)
    assert "Add a `group` column" in notes


def test_a_table_has_one_category_for_each_spelling_of_a_letter(tmp_path):
    text = "A,B,Sold\ncaf\u00e9,p,Yes\ncafe\u0301,q,Yes\ny,p,No\ny,q,No\n"
    rows = read_data_table(saved(tmp_path, "own.csv", text))["rows"]
    assert {row["A"] for row in rows} == {"caf\u00e9", "y"}


def test_a_last_column_of_remarks_is_named(tmp_path):
    text = "A,B,Sold,Remarks\nx,p,Yes,fine\nx,q,Yes,\ny,p,No,odd\ny,q,No,\n"
    with pytest.raises(GraderError, match=r"own\.csv: the last column, 'Remarks'"):
        read_data_table(saved(tmp_path, "own.csv", text))


@pytest.mark.parametrize(
    "text", ["2027-01-31", "31/01/2027", "1/31/27", "31.01.2027", "2027/01/31", "31 Jan 2027"]
)
def test_a_date_in_any_style_that_has_one_reading(text):
    assert str(read_deadline(text)).startswith("2027-01-31 23:59:59")
    assert str(read_deadline(f"{text} 5:30 pm +01:00")) == "2027-01-31 17:30:00+01:00"


@pytest.mark.parametrize("text", ["01/02/2027", "31 Jan", "17:00", "46418", "2027-01-31 9:00 XYZ"])
def test_a_date_with_no_reading_or_several_is_refused(text):
    with pytest.raises(ValueError):
        read_deadline(text)
