from gain_ratio import gain_ratio, split_information
from information_gain import Counts, information_gain

from grader.authoring import Working, table, working


@working(of="gain_ratio")
def parts(parent: Counts, children: list[Counts]) -> Working:
    sizes = "/".join(str(sum(child)) for child in children)
    row = (information_gain(parent, children), sizes, split_information(children))
    return Working(
        f"The gain ratio is {abs(gain_ratio(parent, children)):.4f}.",
        table(["gain", "children's sizes", "split information"], [row]),
        r"\frac{\text{gain}}{\text{split information}}",
        quantities={"the information gain": row[0], "the split information": row[2]},
    )
