from purity import majority_shares, most_mixed, safest

from grader.authoring import Working, table, working


def _shares(leaves: list[str], conclusion: str) -> Working:
    rows = list(majority_shares(leaves).items())
    return Working(conclusion, table(["leaf", "majority's share"], rows))


@working(of="safest")
def purest(leaves: list[str]) -> Working:
    return _shares(leaves, f"{safest(leaves)} has the largest share.")


@working(of="most_mixed")
def least_pure(leaves: list[str]) -> Working:
    return _shares(leaves, f"{most_mixed(leaves)} is nearest to half and half.")
