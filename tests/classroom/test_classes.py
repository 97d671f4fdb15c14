import os
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.classroom import entries as classroom
from grader.classroom.lateness import days_late
from grader.classroom.lms_sheets import Mark, read_lms_sheet
from grader.classroom.roster import read_roster
from grader.classroom.students import Student, folded, safe_id
from grader.core.errors import GraderError, SubmissionError
from grader.runner.parallel import in_parallel
from grader.submission.reading import read_submission
from tests.classroom import layouts
from tests.classroom.layouts import DUE, PLATFORMS, unpacked, write_files, zipped
from tests.submission.samples import ANSWERS, OTHER_WORK, WANTED, WORK, marked, quick

CLASS = {
    "007": {"entropy.py": WORK, "answers.yaml": ANSWERS},
    "bob": {"hw.zip": zipped({"hw/entropy.py": OTHER_WORK})},
    "zoë": {"entropy-1.py": WORK + b"# mine"},
}
CODE = {"007": WORK, "bob": OTHER_WORK, "zoë": WORK + b"# mine"}


def find_class(path, roster):
    return classroom.find_class(path, roster).entries


def code_of(entry):
    return marked(read_submission(entry.files, WANTED)) if entry.files else None


def code_by_id(entries):
    return {entry.student.id: code_of(entry) for entry in entries}


@pytest.fixture
def bulk(tmp_path):
    return lambda files: write_files(tmp_path, {"class.zip": zipped(files)}) / "class.zip"


@pytest.mark.parametrize("prepare", [lambda path: path, unpacked], ids=["zipped", "unpacked"])
@pytest.mark.parametrize("pack", PLATFORMS)
def test_every_platform_gives_the_same_class(tmp_path, pack, prepare):
    download = pack(CLASS, tmp_path, late={"bob"})
    roster = [*read_roster(download.roster), Student("absent")]
    entries = find_class(prepare(download.submissions), roster)
    assert code_by_id(entries) == CODE | {"absent": None}
    assert [entry.student.id for entry in entries if days_late(entry, DUE, None)] == ["bob"]
    assert not any(entry.unknown for entry in entries)


@pytest.mark.parametrize("pack", PLATFORMS)
def test_a_plain_roster_is_matched_by_name(tmp_path, pack):
    roster = [Student(f"s-{student}", f"{student} Roe") for student in CLASS]
    entries = find_class(pack(CLASS, tmp_path).submissions, roster)
    assert code_by_id(entries) == {f"s-{student}": code for student, code in CODE.items()}


@pytest.mark.parametrize("pack", [layouts.folders, *PLATFORMS])
def test_odd_file_names_change_nothing_for_the_class(tmp_path, pack):
    odd = [
        "roebob_LATE_813_1_x.txt",
        "bob Roe_5522_assignsubmission_file_x.txt",
        "HW_1_bob_r_attempt_2027-01-09-09-30-00.txt",
        "submission_metadata.yml",
    ]
    download = pack(CLASS | {"007": CLASS["007"] | dict.fromkeys(odd, b"")}, tmp_path)
    entries = find_class(download.submissions, read_roster(download.roster))
    assert code_by_id(entries) == CODE
    assert not any(days_late(entry, DUE, None) for entry in entries)


@pytest.mark.parametrize(
    ("pack", "grade"), [(layouts.canvas, b",5.00,"), (layouts.moodle, b",50.00,")]
)
def test_marks_return_to_the_sheet_without_a_roster(tmp_path, pack, grade):
    download = pack(CLASS, tmp_path)
    marks = [Mark(entry.student, 0.5) for entry in find_class(download.submissions, None)]
    data, absent = read_lms_sheet(download.roster).filled(marks, 2)
    assert (data.count(grade), absent) == (3, [])


def test_a_mixed_folder(tmp_path):
    files = {"ada/entropy.py": WORK, "Bob.zip": zipped({"hw.py": WORK}), "cy.py": OTHER_WORK}
    write_files(tmp_path, files | {"cy.yaml": ANSWERS, ".DS_Store": b"", "roster.csv": b""})
    entries = find_class(tmp_path, [Student("ada"), Student("bob")])
    assert code_by_id(entries) == {"ada": WORK, "bob": WORK, "cy": OTHER_WORK}
    assert [entry.unknown for entry in entries] == [False, False, True]
    assert read_submission(entries[2].files, WANTED).answers.given


@pytest.mark.parametrize("wrapper", ["", "class/"])
def test_a_zip_of_folders_keeps_case_twins_apart(bulk, wrapper):
    path = bulk({f"{wrapper}Ada/hw.py": OTHER_WORK, f"{wrapper}ada/hw.py": WORK})
    assert code_by_id(find_class(path, [Student("ada")])) == {"ada": WORK, "Ada~2": OTHER_WORK}
    assert len(find_class(path, None)) == 2


def test_namesakes_are_never_guessed(bulk):
    path = bulk({"roeada_1_5_hw.py": WORK, "roeada_2_6_hw.py": OTHER_WORK})
    entries = find_class(path, [Student("a", "Ada Roe")])
    assert code_by_id(entries) == {"a": None, "roeada_1": WORK, "roeada_2": OTHER_WORK}


def test_a_platform_number_is_not_taken_for_a_classmates_id(bulk):
    roster = [Student("1", "Ada Roe"), Student("2", "Bob Poe")]
    assert code_by_id(find_class(bulk({"roeada_2_5_hw.py": WORK}), roster)) == {
        "1": WORK,
        "2": None,
    }


def test_blackboard_takes_the_latest_attempt(bulk):
    name = "HW 1_aroe_attempt_2027-01-0{}-09-30-00_{}.py"
    path = bulk({name.format(1, "entropy"): OTHER_WORK, name.format(2, "hw"): WORK})
    assert code_by_id(find_class(path, None)) == {"aroe": WORK}


def test_gradescope_groups_and_nameless_submissions(bulk):
    metadata = (
        b"submission_1:\n  :submitters:\n  - :sid: 007\n  - :sid:\n    :email: b@example.edu\n"
        b"submission_2:\n  :submitters:\n"
    )
    files = {"submission_1/hw.py": WORK, "submission_2/hw.py": OTHER_WORK}
    entries = find_class(bulk(files | {"submission_metadata.yml": metadata}), None)
    assert code_by_id(entries) == {"007": WORK, "b@example.edu": WORK, "submission_2": OTHER_WORK}


def test_a_path_into_a_classmates_folder_costs_only_its_owner(bulk):
    ada, bob = find_class(bulk({"ada/../bob/entropy.py": OTHER_WORK, "bob/hw.py": WORK}), None)
    assert code_of(bob) == WORK
    with pytest.raises(SubmissionError, match="leads out"):
        code_of(ada)


@pytest.mark.parametrize("name", ["missing", "empty", "broken.zip"])
def test_no_class_there(tmp_path, name):
    write_files(tmp_path, {"empty/.DS_Store": b"", "broken.zip": b"PK"})
    with pytest.raises(GraderError, match=name):
        find_class(tmp_path / name, None)


def test_the_index_of_a_bulk_zip_is_parsed_once(tmp_path, monkeypatch):
    entries = find_class(layouts.canvas(CLASS | {"bob": CLASS["007"]}, tmp_path).submissions, None)
    monkeypatch.delattr(zipfile, "ZipFile")
    assert all(map(code_of, entries))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_forked_readers_do_not_disturb_each_other(bulk):
    code = {f"s{n:03}": WORK + b"#%d" % n for n in range(300)}
    entries = find_class(bulk({f"{student}/hw.py": code[student] for student in code}), None)
    assert list(in_parallel(code_of, entries, 3)) == list(code.values())


PIECES = [
    "a",
    "A",
    "_1",
    "_LATE",
    "/",
    "..",
    " ",
    ":",
    "\n",
    "con",
    ".py",
    "_assignsubmission_file",
]


@quick
@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=1).map("".join), max_size=5))
def test_any_names_give_distinct_safe_ids(bulk, names):
    with suppress(GraderError):
        entries = find_class(bulk(dict.fromkeys(names, WORK)), [Student("a")])
        ids = [entry.student.id for entry in entries]
        assert len(set(map(folded, ids))) == len(ids)
        assert ids == list(map(safe_id, ids))
