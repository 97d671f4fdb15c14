import pytest

from grader.authoring import expect_raises, expect_same


@pytest.mark.weight(2)
def test_two_classes(student, reference, cases):
    """Right for two classes."""
    expect_same(student.entropy, reference.entropy, cases.two_classes)


@pytest.mark.weight(2)
def test_any_node(student, reference, cases):
    """Right for any number of classes."""
    expect_same(student.entropy, reference.entropy, cases.many_classes)


@pytest.mark.weight(2)
def test_absent_class(student, reference, cases):
    """A class with no examples adds nothing."""
    expect_same(student.entropy, reference.entropy, cases.absent_class)
    expect_same(student.entropy, reference.entropy, [[7]])


def test_fractional_counts(student, reference, cases):
    """Right for counts that are not whole."""
    expect_same(student.entropy, reference.entropy, cases.fractional)


def test_empty_node(student, cases):
    """An empty node raises ValueError."""
    expect_raises(student.entropy, ValueError, cases.empty)
