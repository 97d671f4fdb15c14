"""Exercises and an autograder. The commands are in `grader.cli`."""
