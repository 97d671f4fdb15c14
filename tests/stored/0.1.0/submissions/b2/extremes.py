import numpy as np


def extremes(values):
    return np.array([values[0], values[-1]])


def tally(values):
    return {v: values.count(v) for v in set(values)}


def scaled(values):
    return tuple(2 * v for v in values)
