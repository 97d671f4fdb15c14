import pytest

from grader.authoring import expect_same


@pytest.mark.weight(3)
def test_two_children(student, reference, cases):
    """information_gain is right for two children."""
    expect_same(student.information_gain, reference.information_gain, cases.two_way)


@pytest.mark.weight(2)
def test_many_children(student, reference, cases):
    """information_gain is right for any number of children."""
    expect_same(student.information_gain, reference.information_gain, cases.many_way)
    expect_same(student.information_gain, reference.information_gain, cases.sharp)
    expect_same(student.information_gain, reference.information_gain, cases.fractional)


def test_empty_child(student, reference, cases):
    """An empty child counts for nothing in information_gain."""
    expect_same(student.information_gain, reference.information_gain, cases.empty_child)


@pytest.mark.weight(3)
def test_gini_gain(student, reference, cases):
    """gini_gain is right for any number of children."""
    expect_same(student.gini_gain, reference.gini_gain, cases.two_way)
    expect_same(student.gini_gain, reference.gini_gain, cases.many_way)
    expect_same(student.gini_gain, reference.gini_gain, cases.sharp)
    expect_same(student.gini_gain, reference.gini_gain, cases.fractional)


def test_gini_empty_child(student, reference, cases):
    """An empty child counts for nothing in gini_gain."""
    expect_same(student.gini_gain, reference.gini_gain, cases.empty_child)
