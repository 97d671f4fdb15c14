"""Measurements, which are never part of the tests."""
