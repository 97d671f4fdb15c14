from first_split import Rows, best_split, branches, gains

from grader.authoring import Working, table, working


@working(of="best_split")
def each_gain(rows: Rows, features: list[str], target: str) -> Working:
    def children(feature: str) -> str:
        counts = branches(rows, feature, target).items()
        return ", ".join(f"{value} {'/'.join(map(str, child))}" for value, child in counts)

    found = {name: round(abs(gain), 4) for name, gain in gains(rows, features, target).items()}
    best = found[best_split(rows, features, target)]
    winners = " and ".join(name for name in features if found[name] == best)
    classes = "/".join(sorted({row[target] for row in rows}, reverse=True))
    return Working(
        f"The largest gain is {best:.4f} bits, by {winners}.",
        table(
            ["feature", f"children ({classes})", "gain"],
            [(f, children(f), found[f]) for f in features],
        ),
        bars=found,
    )
