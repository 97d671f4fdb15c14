"""A Result, or a class of them, as every kind of report."""
