from random import Random


def three_leaves(rng: Random) -> list[str]:
    leaves = set[str]()
    while len(leaves) < 3:
        leaves.add(f"{rng.randint(1, 18)}/{rng.randint(0, 12)}")
    return sorted(leaves)
