import pytest

from grader.authoring import expect_same


@pytest.mark.weight(3)
def test_variance(student, reference, cases):
    """variance is the mean squared distance from the mean."""
    expect_same(student.variance, reference.variance, cases.whole)
    expect_same(student.variance, reference.variance, cases.signed)
    expect_same(student.variance, reference.variance, [[4]])


def test_empty_node(student):
    """An empty node raises ValueError."""
    with pytest.raises(ValueError):
        student.variance([])


@pytest.mark.weight(3)
def test_reduction(student, reference, cases):
    """variance_reduction is right for any number of children."""
    expect_same(student.variance_reduction, reference.variance_reduction, cases.two_way)
    expect_same(student.variance_reduction, reference.variance_reduction, cases.many_way)


def test_empty_child(student, reference, cases):
    """An empty child counts for nothing."""
    expect_same(student.variance_reduction, reference.variance_reduction, cases.empty_child)
