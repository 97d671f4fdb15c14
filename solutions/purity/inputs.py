from itertools import pairwise
from random import Random


def three_leaves(rng: Random) -> list[str]:
    """Far enough apart to rank by eye, and none so small that its purity could be luck."""
    while True:
        sizes = [rng.randint(8, 24) for _ in range(3)]
        leaves = [(yes := rng.randint(0, size), size - yes) for size in sizes]
        shares = sorted(max(leaf) / sum(leaf) for leaf in leaves)
        if all(high - low >= 0.1 for low, high in pairwise(shares)):
            return [f"{yes}/{no}" for yes, no in leaves]
