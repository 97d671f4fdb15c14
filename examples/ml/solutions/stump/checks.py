from grader.authoring import expect_same


def test_predicts(student, reference, cases):
    """A fitted stump predicts new values."""
    expect_same(student.fit_and_predict, reference.fit_and_predict, cases.samples)
