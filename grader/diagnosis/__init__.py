"""Explains wrong code. It needs only practice data and a way to call the code."""
