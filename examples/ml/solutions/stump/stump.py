class Stump:
    def fit(self, x, y):
        self.cut = (x[y == 0].max() + x[y == 1].min()) / 2
        return self

    def predict(self, x):
        return (x > self.cut).astype(int)
