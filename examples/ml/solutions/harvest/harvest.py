import pandas as pd


def summary(more):
    rows = pd.concat([pd.read_csv("harvest.csv"), more])
    return rows.groupby("fruit")["grams"].agg(["count", "mean"])
