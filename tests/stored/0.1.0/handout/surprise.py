import math


def surprise(p):
    if not 0 < p <= 1:
        raise ValueError("not a probability")
    return -math.log(p)
