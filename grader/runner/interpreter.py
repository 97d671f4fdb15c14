"""Starts the fresh Python that becomes a worker, or the helper that workers are forked from."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from grader.core.files import ScratchFolder
from grader.runner.protocol import Environment, Sources

_BOOT = """import sys
standard, settings = sys.path[:], eval(sys.argv.pop())
sys.path += settings["path"]
from grader.runner.helper import main
main(settings, standard)"""

# On Windows a virtual environment's Python only starts this one, whose clock is the one to read.
_PYTHON: str = getattr(sys, "_base_executable", sys.executable)
# -I would also ignore the hash seed, and a set's order would then change from run to run.
_ISOLATED = ["-s", "-S", "-P", "-X", "utf8"]
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
_NEEDED_TO_START = ("SYSTEMROOT", "LD_LIBRARY_PATH")
SLOW_TO_IMPORT = ("dataclasses", "decimal", "fractions", "random", "statistics", "typing")
_NUMPY_ON_FIRST_USE = {"random": "numpy.random", "unique": "numpy.ma", "median": "numpy.ma"}
_WELL_KNOWN = ("numpy", "pandas", "scipy", "sklearn")


class Interpreter:
    def __init__(self, environment: Environment) -> None:
        self.limits = environment.limits
        modules, paths = environment.packages, list[str]()
        if set(modules) - {"numpy"}:  # numpy needs nothing else, and looking takes time
            from grader.runner.packages import find_installed

            modules, paths = find_installed(modules, environment.is_trusted)
        # Importing ahead is done unconfined, so a list that a student can edit has no say in it.
        ahead = {*_WELL_KNOWN, *(environment.packages if environment.is_trusted else [])}
        self._imported_ahead = [name for name in dict.fromkeys(modules) if name in ahead]
        self._files = ScratchFolder(environment.files)
        self.files, self.modules = self._files.path, modules
        self.packages = list(dict.fromkeys([*environment.packages, *self._imported_ahead]))
        self._settings = {
            "path": [str(Path(__file__).parents[2]), *filter(os.path.isabs, sys.path)],
            "packages": self.packages,
            "modules": modules,
            "readable": paths + ([str(self._files.path)] if self._files.path else []),
            "memory_mb": self.limits.memory_mb,
            "seconds": self.limits.seconds_for_an_orphan,
        }

    def start(self, role: dict[str, Any], **streams: Any) -> subprocess.Popen[bytes]:
        needed = {name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ}
        return subprocess.Popen(
            [_PYTHON, *_ISOLATED, "-c", _BOOT, ascii(self._settings | role)],
            env=_ENVIRONMENT | needed,
            cwd=self._files.path or Path(sys.executable).anchor,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for the grader, which then ends these in order
            **streams,
        )

    def slow_imports(self, sources: Sources) -> list[str]:
        """What to import before the student's code starts, so that it is not billed for that."""
        texts = [source for _, source in (*sources.pieces, *sources.references)]
        text = " ".join([*texts, *(each.source for each in sources.scenarios.values())])
        names = [name for name in (*SLOW_TO_IMPORT, *self._imported_ahead) if name in text]
        names += sources.imports
        if "numpy" in names:
            names += [module for word, module in _NUMPY_ON_FIRST_USE.items() if word in text]
        return names
