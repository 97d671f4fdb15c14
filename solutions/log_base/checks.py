import pytest

from grader.authoring import expect_raises, expect_same


@pytest.mark.weight(4)
def test_any_base(student, reference, cases):
    """Right in any base."""
    expect_same(student.entropy_in_base, reference.entropy_in_base, cases.any_base)


@pytest.mark.weight(3)
def test_nats(student, reference, cases):
    """Right in nats."""
    expect_same(student.entropy_in_base, reference.entropy_in_base, cases.nats)


@pytest.mark.weight(2)
def test_absent_class(student, reference, cases):
    """A class with no examples adds nothing."""
    expect_same(student.entropy_in_base, reference.entropy_in_base, cases.absent_class)


def test_empty_node(student, cases):
    """An empty node raises ValueError."""
    expect_raises(student.entropy_in_base, ValueError, cases.empty)
