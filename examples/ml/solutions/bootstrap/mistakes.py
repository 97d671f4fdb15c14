from grader.authoring import mistake


@mistake(of="bootstrap")
def in_bag(n, rng):
    """Your set holds the rows that were drawn. Out of bag are those that never were."""
    drawn = rng.integers(n, size=n)
    return drawn, set(drawn)
