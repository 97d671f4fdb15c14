from purity import safest

from grader.authoring import mistake


@mistake(of="safest")
def count_not_share(leaves: list[str]) -> str:
    """The leaf with the largest count need not be the purest. Compare each majority's share of
    its own leaf."""
    return max(leaves, key=lambda leaf: max(map(int, leaf.split("/"))))


@mistake(of="most_mixed")
def pure_for_mixed(leaves: list[str]) -> str:
    """Pure and mixed are the other way round: a mixed leaf has its classes in near-equal shares."""
    return safest(leaves)
