from weights import weighted_counts

from grader.authoring import Working, table, working


@working(of="weighted_counts")
def totals(
    labels: list[str], samples: list[float] | None = None, classes: dict[str, float] | None = None
) -> Working:
    own, final = weighted_counts(labels, samples), weighted_counts(labels, samples, classes)
    rows = [(c, f"{own[c]:g}", f"{classes[c] if classes else 1:g}", f"{final[c]:g}") for c in own]
    return Working(
        "Each class's examples add up, and its class weight multiplies them.",
        table(["class", "its examples", "class weight", "total"], rows),
    )
