"""Finds the faulty line, by searching small edits of the student's own code for one that passes."""
