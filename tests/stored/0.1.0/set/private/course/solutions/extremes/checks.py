import pytest

from grader.authoring import expect_same


@pytest.mark.weight(4)
def test_extremes(student, reference, cases):
    """Finds both extremes."""
    expect_same(student.extremes, reference.extremes, cases.lists + [([7],)])
    assert student.extremes([3, 1, 2]) == [1, 3]


@pytest.mark.weight(2)
def test_tally(student, reference, cases):
    """Counts each value."""
    for (values,) in cases.lists:
        assert student.tally(values) == reference.tally(values)


@pytest.mark.weight(2)
def test_scaled(student, reference, cases):
    """Doubles each value."""
    expect_same(student.scaled, reference.scaled, cases.lists)
    assert student.scaled([1, 2]) == [2, 4]
