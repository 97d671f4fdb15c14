"""Runs student code in another process, and imports nothing else of the kit.

The grader's side is `program`, `launcher`, `process` and `replies`. The far side is `helper`,
`confinement`, `worker`, `importer` and `explain`. `wire` is what the two sides share.
"""
