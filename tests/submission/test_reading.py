import os
import stat
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.core.errors import SubmissionError
from grader.submission import limits
from grader.submission.model import Submission
from grader.submission.reading import read_submission
from grader.submission.tree import on_disk
from tests.classroom.layouts import Files, write_files, zipped
from tests.submission.samples import (
    ANSWERS,
    GAIN,
    OTHER_WORK,
    STUB,
    WANTED,
    WORK,
    marked,
    notebook,
    quick,
)

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")


def read_file(folder: Path, name: str, data: bytes) -> Submission:
    return read_submission(write_files(folder, {name: data}) / name, WANTED)


@pytest.fixture(params=["folder", "zip"])
def read(request, tmp_path):
    def read(files: Files) -> Submission:
        if request.param == "zip":
            return read_file(tmp_path, "work.zip", zipped(files))
        return read_submission(write_files(tmp_path / "hw [1]", files), WANTED)

    return read


def test_clean_work_needs_no_notes(read):
    submission = read({"entropy.py": WORK, "helpers.py": b"x = 1", "answers.yaml": ANSWERS})
    assert list(submission.homes) == ["entropy"]
    assert set(submission.modules) == {"_work.entropy", "_work.helpers"}
    assert submission.answers.given["entropy"]["cricket"].text == "0.940"
    assert submission.notes == []


@pytest.mark.parametrize(
    "name", ["Entropy.py", "entropy (1).py", "entropy-2.py", "entropy.py.txt", "ada_entropy.py"]
)
def test_a_decorated_name_beats_the_stub_with_a_note(read, name):
    submission = read({"handout/entropy.py": STUB, name: WORK})
    assert marked(submission) == WORK
    assert name in submission.notes[0]


@pytest.mark.parametrize(
    ("winner", "loser"),
    [
        ("entropy.py", "entropy (1).py"),
        ("entropy (2).py", "entropy (1).py"),
        ("entropy.py", "backup/entropy.py"),
        ("ada_entropy.py", "homework.py"),
    ],
)
def test_an_ambiguity_is_reported_with_the_choice(read, winner, loser):
    submission = read({winner: WORK, loser: OTHER_WORK})
    assert marked(submission) == WORK
    assert f"{winner} was marked, and not {loser}" in submission.file_notes[0]


@pytest.mark.parametrize(
    "clutter",
    [
        {"__MACOSX/._entropy.py": b"\0\5", ".DS_Store": b"\0"},
        {".venv/lib/entropy.py": OTHER_WORK, ".git/entropy.py": OTHER_WORK},
        {"env/pyvenv.cfg": b"", "env/lib/entropy.py": OTHER_WORK},
        {"report.pdf": b"%PDF" * limits.MB, "gain_ratio.txt": b"notes"},
        {"test_entropy.py": b"assert entropy([1]) == 0"},
    ],
)
def test_clutter_is_ignored(read, clutter):
    submission = read({"hw/entropy.py": WORK} | clutter)
    assert (marked(submission), submission.notes) == (WORK, [])


def test_skipped_folders_do_not_count_against_limits(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ENTRIES", 10)
    environment = {f"env/lib/m{n}.py": b"" for n in range(20)} | {"env/pyvenv.cfg": b""}
    assert marked(read({"entropy.py": WORK} | environment)) == WORK


@pytest.mark.parametrize(
    "source", [WORK + GAIN, WORK + GAIN + b"def (", (WORK + GAIN).decode().encode("utf-16")]
)
def test_a_combined_file_beats_stubs_even_when_broken(read, source):
    submission = read({"entropy.py": STUB, "statistics.py": source})
    assert marked(submission) == marked(submission, "gain")
    assert GAIN in marked(submission)


def test_a_function_is_marked_in_another_exercises_file_before_its_stub(read):
    assert marked(read({"gain.py": GAIN + WORK})) == GAIN + WORK
    assert marked(read({"gain.py": GAIN + WORK, "entropy.py": STUB})) == GAIN + WORK


def test_the_longest_exercise_name_claims_a_file(read):
    assert list(read({"Gain-Ratio (1).py": b"x = 1"}).homes) == ["gain_ratio"]


def test_a_helper_keeps_its_name_after_a_second_upload(read):
    assert "_work.helpers" in read({"entropy.py": WORK, "helpers-1.py": b""}).modules


def test_a_copy_of_the_course_is_not_marked_on_its_solutions(read):
    course = {"exercises/course.yaml": b"", "solutions/entropy/entropy.py": WORK}
    assert marked(read(course | {"exercises/entropy/entropy.py": STUB})) == STUB


def test_a_zip_inside_with_backslashes(read):
    assert marked(read({"inner.zip": zipped({"hw\\entropy.py": WORK})})) == WORK


def test_a_broken_zip_beside_the_work_is_only_noted(read):
    submission = read({"entropy.py": WORK, "data.zip": b"PK"})
    assert marked(submission) == WORK
    assert "data.zip is damaged" in submission.file_notes[0]


@pytest.mark.parametrize(
    "name", ["answers (1).yaml", "answers.yml", "answers.yaml.txt", "Answers.txt"]
)
def test_blank_answers_never_win(read, name):
    assert read({"answers.yaml": b"entropy:\n  cricket:\n", name: ANSWERS}).answers.path == name


def test_refused_answers_leave_the_code_marked(read):
    submission = read({"entropy.py": WORK, "answers.yaml": b"a: &a [1]\nb: [*a, *a]\n"})
    assert marked(submission) == WORK
    assert "aliases" in submission.file_notes[0]


def test_single_files(tmp_path):
    assert marked(read_file(tmp_path, "hw.py", WORK)) == WORK
    assert marked(read_file(tmp_path, "hw.ipynb", notebook("!ls", WORK.decode()))) == b"pass" + WORK
    assert read_file(tmp_path, "mine.yaml", ANSWERS).answers.given


def test_several_paths(tmp_path):
    write_files(tmp_path, {"exercises/entropy/entropy.py": WORK, "answers.yaml": ANSWERS})
    both = read_submission(
        [on_disk(tmp_path / "exercises"), on_disk(tmp_path / "answers.yaml")], WANTED
    )
    assert (marked(both), both.answers.path) == (WORK, "answers.yaml")


def encrypted() -> bytes:
    data = bytearray(zipped({"entropy.py": WORK}))
    data[data.index(b"PK\1\2") + 8] |= 1
    return bytes(data)


REFUSALS = [
    ("work.zip", b"", "damaged, empty"),
    ("work.zip", zipped({}), "empty zip"),
    ("work.zip", zipped({"entropy.py": WORK})[:-30], "damaged"),
    ("work.zip", encrypted(), "password"),
    ("work.zip", zipped({"entropy.py": WORK}, zipfile.ZIP_BZIP2), "default settings"),
    ("work.zip", zipped({"../entropy.py": WORK}), "leads out"),
    ("work.zip", zipped({"a/" * 40 + "entropy.py": WORK}), "limit of 30 folders"),
    ("work.zip", zipped({f"m{n}.py": b"" for n in range(600)}), "limit of 500"),
    ("a.zip", zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": b""})})}), "limit of 3 zips"),
    ("work.rar", b"Rar!\x1a\x07\0", "work.rar is not a kind"),
    ("work.docx", zipped({"word/document.xml": b""}), "work.docx is not a kind"),
    ("work.ipynb", b'{"x":' + b"[" * 100_000, "not a notebook"),
    ("entropy.py", b"#" * limits.MB, "limit of 500 kB"),
]


@pytest.mark.parametrize(("name", "data", "cause"), REFUSALS, ids=[row[2] for row in REFUSALS])
def test_refusals_say_why(tmp_path, name, data, cause):
    with pytest.raises(SubmissionError, match=cause):
        read_file(tmp_path, name, data)


def test_a_zip_index_past_the_limit_is_not_loaded(tmp_path):
    data = zipped({f"{n}{'x' * 60_000}": b"" for n in range(300)})
    with pytest.raises(SubmissionError, match="too many files"):
        read_file(tmp_path, "work.zip", data)


@posix_only
def test_links_and_pipes(tmp_path):
    work = write_files(tmp_path, {"ada/entropy.py": WORK, "bob/gain.py": GAIN}) / "ada"
    os.mkfifo(work / "answers.yaml")
    (work / "loop.py").symlink_to("loop.py")
    (work / "classmate").symlink_to(tmp_path / "bob")
    assert list(read_submission(work, WANTED).homes) == ["entropy"]
    (work / "gain.py").symlink_to(tmp_path / "bob/gain.py")
    with pytest.raises(SubmissionError, match=r"gain\.py is a link"):
        read_submission(work, WANTED)


def test_a_link_out_of_a_zip(tmp_path):
    link = zipfile.ZipInfo("entropy.py")
    link.external_attr = stat.S_IFLNK << 16
    with pytest.raises(SubmissionError, match="is a link"):
        read_file(tmp_path, "work.zip", zipped({link: b"../bob/entropy.py"}))


UNDER_A_CAP = """
import pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (150 << 20, 150 << 20))
from grader.submission.reading import SubmissionError, read_submission
for path in sys.argv[1:]:
    try:
        read_submission(pathlib.Path(path), {"entropy": ["entropy"]})
    except SubmissionError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on address space")
def test_zip_bombs_are_refused_under_a_memory_cap(tmp_path):
    bomb = zipped({"entropy.py": bytes(201 * limits.MB)})
    size_at = bomb.rindex(b"PK\1\2") + 24
    bombs = {
        "plain.zip": bomb,
        "nested.zip": zipped({"inner.zip": bomb}),
        "posing.zip": bomb.replace(b"entropy.py", b"inside.zip"),
        "lying.zip": bomb[:size_at] + (100).to_bytes(4, "little") + bomb[size_at + 4 :],
    }
    write_files(tmp_path, bombs)
    command = [sys.executable, "-c", UNDER_A_CAP, *(str(tmp_path / name) for name in bombs)]
    lines = subprocess.check_output(command, text=True, timeout=20).splitlines()
    assert ["larger than the limit" in line for line in lines] == [True, True, True, False]
    assert "damaged" in lines[3]


@pytest.mark.parametrize(
    "source", [b"def (", b"\0\0x", b"-" * 99_999 + b"1", b"# coding: hex\n"], ids=len
)
def test_source_that_python_chokes_on_costs_no_other_file(read, source):
    assert marked(read({"entropy.py": WORK, "gain.py": source})) == WORK


SOUND_ZIP = zipped({"hw/entropy.py": WORK, "answers.yaml": ANSWERS, "é.ipynb": notebook("x")})


@quick
@given(st.dictionaries(st.integers(0, len(SOUND_ZIP) - 1), st.integers(0, 255), max_size=6))
def test_a_damaged_zip_is_refused_or_read_right(tmp_path, damage):
    data = bytes(damage.get(at, byte) for at, byte in enumerate(SOUND_ZIP))
    with suppress(SubmissionError):
        submission = read_file(tmp_path, "work.zip", data)
        assert not submission.homes or marked(submission) in (WORK, b"")


NAME_PIECES = ["entropy", "gain", "os", ".py", ".ipynb", ".zip", " (1)", "/", "\\", ".", "\n", "²"]


@quick
@given(st.lists(st.lists(st.sampled_from(NAME_PIECES), min_size=1).map("".join), max_size=4))
def test_any_file_names_give_importable_modules(tmp_path, names):
    with suppress(SubmissionError):
        submission = read_file(tmp_path, "work.zip", zipped(dict.fromkeys(names, WORK)))
        assert marked(submission) == WORK
