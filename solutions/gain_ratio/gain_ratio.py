from entropy import entropy
from information_gain import Counts, information_gain


def split_information(children: list[Counts]) -> float:
    return entropy([sum(child) for child in children])


def gain_ratio(parent: Counts, children: list[Counts]) -> float:
    spread = split_information(children)
    return information_gain(parent, children) / spread if spread else 0
