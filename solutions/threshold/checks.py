import pytest
from cuts import best_thresholds

from grader.authoring import expect_same


@pytest.mark.weight(3)
def test_sorted_values(student, cases):
    """Finds the best cut among sorted values."""
    expect_same(student.best_threshold, best_thresholds, cases.in_order)
    expect_same(student.best_threshold, best_thresholds, cases.around_zero)
    expect_same(student.best_threshold, best_thresholds, cases.close_together)


@pytest.mark.weight(3)
def test_any_order(student, cases):
    """Right for values in any order, and any number of classes."""
    expect_same(student.best_threshold, best_thresholds, cases.any_order)
    expect_same(student.best_threshold, best_thresholds, cases.many_classes)
    expect_same(student.best_threshold, best_thresholds, cases.one_class)


@pytest.mark.weight(3)
def test_repeated_values(student, cases):
    """Equal values stay on the same side."""
    expect_same(student.best_threshold, best_thresholds, cases.repeats)
    expect_same(student.best_threshold, best_thresholds, [([4, 4, 7, 7], ["a", "b", "a", "b"])])


def test_all_equal(student, cases):
    """Returns None when all the values are equal."""
    expect_same(student.best_threshold, best_thresholds, cases.all_equal)
