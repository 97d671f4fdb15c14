def nearest(X, point, k=1):
    """Return the indices of the k rows of the array X that are nearest to point, nearest first.

    Distance is Euclidean, and no two rows are equally far.
    """
    raise NotImplementedError
