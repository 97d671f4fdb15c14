import pytest

from grader.authoring import expect_same


def test_no_weights(student, reference, cases):
    """With no weights, it counts the labels."""
    expect_same(student.weighted_counts, reference.weighted_counts, cases.unweighted)


@pytest.mark.weight(3)
def test_sample_weights(student, reference, cases):
    """Each example counts as its sample weight."""
    expect_same(student.weighted_counts, reference.weighted_counts, cases.by_sample)


@pytest.mark.weight(3)
def test_class_weights(student, reference, cases):
    """Each example counts as its class's weight."""
    expect_same(student.weighted_counts, reference.weighted_counts, cases.by_class)


@pytest.mark.weight(3)
def test_both_weights(student, reference, cases):
    """The two kinds of weight multiply."""
    expect_same(student.weighted_counts, reference.weighted_counts, cases.by_both)
