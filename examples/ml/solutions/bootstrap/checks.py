from grader.authoring import expect_same


def test_samples(student, reference, cases):
    """Each sample is new, and comes with the rows that it left out."""
    expect_same(student.two_samples, reference.two_samples, cases.sizes)
