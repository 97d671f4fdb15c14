import pytest

from grader.authoring import expect_raises, expect_same


@pytest.mark.weight(5)
def test_unlikely(student, reference, cases):
    """Right for unlikely events."""
    expect_same(student.surprise, reference.surprise, cases.unlikely)


@pytest.mark.weight(4)
def test_probable(student, reference, cases):
    """Right for likely events, up to certain ones."""
    expect_same(student.surprise, reference.surprise, cases.probable)
    expect_same(student.surprise, reference.surprise, [1, 1.0])


def test_not_a_probability(student, cases):
    """A p outside 0 < p <= 1 raises ValueError."""
    expect_raises(student.surprise, ValueError, cases.impossible)
    expect_raises(student.surprise, ValueError, [0, 0.0, 1.01])
