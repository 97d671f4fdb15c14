class Stump:
    def fit(self, x, y):
        """Cut midway between the largest x of class 0 and the smallest of class 1. Return self."""
        raise NotImplementedError

    def predict(self, x):
        """Return 1 for each x above the cut, and 0 for the others."""
        raise NotImplementedError
