from grader.authoring import mistake


@mistake(of="extremes")
def first_and_last(values):
    """These are the first value and the last. The list is not sorted."""
    return values[0], values[-1]
