import numpy as np


def extremes(values):
    return min(values), max(values)


def tally(values):
    return {value: values.count(value) for value in values}


def scaled(values):
    return np.array(values) * 2
