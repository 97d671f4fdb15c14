import numpy as np


def two_samples(code, n, seed):
    rng = np.random.default_rng(seed)
    return code.bootstrap(n, rng), code.bootstrap(n, rng)
