def majority_shares(leaves: list[str]) -> dict[str, float]:
    counts = {leaf: [int(count) for count in leaf.split("/")] for leaf in leaves}
    return {leaf: max(counts[leaf]) / sum(counts[leaf]) for leaf in leaves}


def minority_shares(leaves: list[str]) -> dict[str, float]:
    return {leaf: 1 - share for leaf, share in majority_shares(leaves).items()}


def safest(leaves: list[str]) -> str:
    return max(leaves, key=majority_shares(leaves).__getitem__)


def most_mixed(leaves: list[str]) -> str:
    return min(leaves, key=majority_shares(leaves).__getitem__)
