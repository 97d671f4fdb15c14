"""What every other part shares: the Result, values and their codec, expectations, practice data."""
