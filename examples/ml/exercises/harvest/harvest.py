def summary(more):
    """Read harvest.csv, add the rows of the DataFrame `more`, and summarise grams by fruit.

    Return a DataFrame with a row for each fruit, labelled by it and in alphabetical order.
    Its columns are "count" and "mean".
    """
    raise NotImplementedError
