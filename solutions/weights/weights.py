def weighted_counts(
    labels: list[str],
    sample_weights: list[float] | None = None,
    class_weights: dict[str, float] | None = None,
) -> dict[str, float]:
    totals: dict[str, float] = dict.fromkeys(labels, 0)
    for position, label in enumerate(labels):
        own = 1 if sample_weights is None else sample_weights[position]
        totals[label] += own * (1 if class_weights is None else class_weights[label])
    return totals


def yes_no(counts: list[int]) -> list[str]:
    return ["Yes"] * counts[0] + ["No"] * counts[1]
