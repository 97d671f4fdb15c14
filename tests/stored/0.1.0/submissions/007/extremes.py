import numpy as np


def extremes(values):
    return np.array([min(values), max(values)])


def tally(values):
    return {v: values.count(v) for v in set(values)}


def scaled(values):
    return tuple(2 * v for v in values)
