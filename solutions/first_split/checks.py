import pytest
from split_rivals import best_splits

from grader.authoring import expect_same


@pytest.mark.weight(3)
def test_any_table(student, cases):
    """Picks the feature with the largest gain."""
    expect_same(student.best_split, best_splits, cases.any_table)
    expect_same(student.best_split, best_splits, cases.some_features)
    expect_same(student.best_split, best_splits, cases.wide)


@pytest.mark.weight(4)
def test_close_calls(student, cases):
    """Right when the children are uneven and the contest is close."""
    expect_same(student.best_split, best_splits, cases.uneven)
    expect_same(student.best_split, best_splits, cases.close_call)
    expect_same(student.best_split, best_splits, cases.many_values)


@pytest.mark.weight(2)
def test_many_classes(student, cases):
    """Right when the target has more than two classes."""
    expect_same(student.best_split, best_splits, cases.many_classes)


def test_no_gain(student, cases):
    """Still names a feature when no split helps."""
    expect_same(student.best_split, best_splits, cases.no_gain)
