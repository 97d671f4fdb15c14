import pytest

from grader.authoring import expect_same


@pytest.mark.weight(7)
def test_any_split(student, reference, cases):
    """Right for any number of children."""
    expect_same(student.gain_ratio, reference.gain_ratio, cases.any_split)
    expect_same(student.gain_ratio, reference.gain_ratio, cases.sharp)
    expect_same(student.gain_ratio, reference.gain_ratio, cases.fractional)


@pytest.mark.weight(2)
def test_empty_child(student, reference, cases):
    """An empty child counts for nothing."""
    expect_same(student.gain_ratio, reference.gain_ratio, cases.empty_child)


def test_nothing_split(student, reference, cases):
    """The ratio is 0 where the split information is 0."""
    expect_same(student.gain_ratio, reference.gain_ratio, cases.no_split)
