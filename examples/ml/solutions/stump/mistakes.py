from stump import Stump

from grader.authoring import mistake


@mistake(of="Stump")
class sides_swapped(Stump):
    """Every prediction is the opposite class. Values above the cut are class 1."""

    def predict(self, x):
        return 1 - super().predict(x)
