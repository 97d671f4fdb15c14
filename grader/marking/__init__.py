"""Runs pytest checks and marks questions, giving a Result."""
