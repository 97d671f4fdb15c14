import pytest
from right_trees import right_trees

from grader.authoring import expect_same


def test_small_trees(student, cases):
    """A pure node is a leaf, and one split makes one node."""
    expect_same(student.build_tree, right_trees, cases.shallow)
    expect_same(student.build_tree, right_trees, cases.many_values)


@pytest.mark.weight(3)
def test_deep_trees(student, cases):
    """Every node splits on its own best feature."""
    expect_same(student.build_tree, right_trees, cases.deep)
    expect_same(student.build_tree, right_trees, cases.uneven)
    expect_same(student.build_tree, right_trees, cases.wide)


@pytest.mark.weight(2)
def test_features_run_out(student, cases):
    """With no feature left, a leaf takes the majority label."""
    expect_same(student.build_tree, right_trees, cases.contradictory)


def test_no_first_gain(student, cases):
    """A mixed node is split even when the gain is 0."""
    expect_same(student.build_tree, right_trees, cases.no_first_gain)


@pytest.mark.weight(2)
def test_predict(student, reference, cases):
    """predict follows the branches down to a leaf."""
    expect_same(student.predict, reference.predict, cases.known_values)
    expect_same(student.predict, reference.predict, [("Yes", {"Sky": "Fog"})])


def test_unseen_values(student, reference, cases):
    """A value with no branch gets that node's default."""
    expect_same(student.predict, reference.predict, cases.unseen_values)
