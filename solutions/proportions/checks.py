import pytest

from grader.authoring import expect_raises, expect_same


@pytest.mark.weight(4)
def test_counts_labels(student, reference, cases):
    """class_counts counts every label."""
    expect_same(student.class_counts, reference.class_counts, cases.labels)


@pytest.mark.weight(3)
def test_shares(student, reference, cases):
    """proportions gives each class's share."""
    expect_same(student.proportions, reference.proportions, cases.whole)


@pytest.mark.weight(2)
def test_unusual_counts(student, reference, cases):
    """Right for counts that are 0 or not whole."""
    expect_same(student.proportions, reference.proportions, cases.unusual)


def test_empty_node(student, cases):
    """An empty node raises ValueError."""
    expect_raises(student.proportions, ValueError, cases.empty)
