from grader.authoring import expect_same


def test_nearest(student, reference, cases):
    """Finds the nearest row, or the k nearest in order."""
    expect_same(student.nearest, reference.nearest, cases.several)
    expect_same(student.nearest, reference.nearest, cases.one)
