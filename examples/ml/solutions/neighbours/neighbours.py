import numpy as np


def nearest(X, point, k=1):
    return np.argsort(np.linalg.norm(X - point, axis=1))[:k]
