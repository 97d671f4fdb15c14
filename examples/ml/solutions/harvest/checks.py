from grader.authoring import expect_same


def test_summary(student, reference, cases):
    """Counts and averages each fruit."""
    expect_same(student.summary, reference.summary, cases.more)
