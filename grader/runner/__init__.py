"""Runs student code somewhere else.

`protocol` is all that marking knows. `linux` and `spawned` are its back ends, and `launcher`
chooses one. On the far side are `helper`, `confinement`, `worker`, `importer` and `explain`.
"""
