def bootstrap(n, rng):
    drawn = rng.integers(n, size=n)
    return drawn, set(range(n)) - set(drawn)
