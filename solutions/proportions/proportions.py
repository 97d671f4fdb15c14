from collections import Counter


def class_counts(labels: list[str]) -> dict[str, int]:
    return dict(Counter(labels))


def proportions(counts: list[float]) -> list[float]:
    total = sum(counts)
    if total == 0:
        raise ValueError("an empty node has no proportions")
    return [count / total for count in counts]
