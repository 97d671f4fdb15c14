"""Folders, zips, notebooks and LMS downloads, read into source texts and answers."""
