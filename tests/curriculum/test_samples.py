"""Synthetic answers in many styles get the marks and the diagnoses that they deserve."""

import pytest

from grader.course.loader import load_course
from grader.marking.investigation import Detail
from tests.curriculum.sample_marking import ROOT, SAMPLES, mark_samples


@pytest.fixture(scope="module")
def sheets():
    return mark_samples(ROOT, SAMPLES, Detail(search=False))


def samples_where(wanted):
    return pytest.mark.parametrize("sample", [s for s in SAMPLES if wanted(s.verdict)], ids=str)


def misconceptions(sheet):
    return {each.id for each in sheet.diagnoses if each.kind == "misconception"}


@samples_where(lambda verdict: verdict == "right")
def test_right_code_gets_full_marks_and_no_diagnosis(sheets, sample):
    sheet = sheets[sample]
    assert [item.message for item in sheet.items if item.status != "passed"] == []
    assert sheet.score == sheet.max_score > 0
    assert sheet.diagnoses == []


@samples_where(lambda verdict: verdict not in ("right", "unnamed"))
def test_a_known_mistake_loses_marks_and_gets_its_own_name_alone(sheets, sample):
    sheet = sheets[sample]
    assert sheet.score < sheet.max_score
    assert {each.id for each in sheet.diagnoses} == set(sample.verdict.split(" + "))


@samples_where(lambda verdict: verdict == "unnamed")
def test_an_unknown_mistake_loses_marks_and_is_not_mistaken_for_a_known_one(sheets, sample):
    sheet = sheets[sample]
    assert sheet.score < sheet.max_score
    assert misconceptions(sheet) == set()


def test_every_code_exercise_has_right_and_unnamed_samples():
    coded = {each.id for each in load_course(ROOT).exercises if each.code}
    for verdict in ("right", "unnamed"):
        assert {sample.exercise for sample in SAMPLES if sample.verdict == verdict} == coded
