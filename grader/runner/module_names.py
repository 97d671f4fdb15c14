"""Which of a student's files an import means. Workers import this."""

import os
import sys
from collections.abc import Collection

ROOT = "_work"  # the package that holds a student's files, folder by folder
_NICKNAMES = {"np": "numpy as np", "pd": "pandas as pd"}


def usual_import(name: str) -> str:
    """The statement that gives a well-known module this name; empty for any other name."""
    is_known = name in _NICKNAMES or name in sys.stdlib_module_names
    return f"import {_NICKNAMES.get(name, name)}" if is_known else ""


class ModuleNames:
    """A student's program may be run from any of its folders, so any of them may be the top."""

    def __init__(self, modules: Collection[str], packages: Collection[str]) -> None:
        self.files = set(modules)
        self.folders = {ROOT} | {
            name.rsplit(".", up)[0] for name in modules for up in range(1, name.count("."))
        }
        self._packages = packages

    def is_library(self, name: str) -> bool:
        """A file such as random.py never hides the library of that name."""
        top = name.partition(".")[0]
        return top in sys.stdlib_module_names or top in self._packages

    def resolve(self, name: str, importer: str = ROOT, level: int = 0) -> str | None:
        """The full name of the nearest file or folder that fits."""
        if level:
            package = importer.rsplit(".", level - (importer in self.folders))[0]
            found = f"{package}.{name}".rstrip(".")
            return found if found in self.files or found in self.folders else None
        if self.is_library(name):
            return None

        def distance(other: str) -> tuple[bool, int, int, str]:
            shared = os.path.commonprefix([other.split(".")[:-1], importer.split(".")])  # noqa: RUF071
            return other not in self.files, -len(shared), other.count("."), other

        fitting = (each for each in self.files | self.folders if each.endswith(f".{name}"))
        return min(fitting, key=distance, default=None)
