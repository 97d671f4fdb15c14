import pytest

from grader.authoring import expect_raises, expect_same


@pytest.mark.weight(2)
def test_two_classes(student, reference, cases):
    """Right for two classes."""
    expect_same(student.gini, reference.gini, cases.two_classes)


@pytest.mark.weight(3)
def test_any_node(student, reference, cases):
    """Right for any number of classes."""
    expect_same(student.gini, reference.gini, cases.many_classes)


@pytest.mark.weight(2)
def test_unusual_counts(student, reference, cases):
    """Right for counts that are 0 or not whole."""
    expect_same(student.gini, reference.gini, cases.absent_class)
    expect_same(student.gini, reference.gini, cases.fractional)
    expect_same(student.gini, reference.gini, [[7]])


def test_empty_node(student, cases):
    """An empty node raises ValueError."""
    expect_raises(student.gini, ValueError, cases.empty)
