"""Starts the fresh Python that becomes a worker, or the helper that workers are forked from."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from grader.runner.protocol import Limits, Sources

_BOOT = """import sys
standard, settings = sys.path[:], eval(sys.argv.pop())
sys.path += settings["path"]
from grader.runner.helper import main
main(settings, standard)"""

# -I would also ignore the hash seed, and a set's order would then change from run to run.
_ISOLATED = ["-s", "-S", "-P", "-X", "utf8"]
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
_NEEDED_TO_START = ("SYSTEMROOT", "LD_LIBRARY_PATH")
_SLOW_TO_IMPORT = ("dataclasses", "decimal", "fractions", "random", "statistics", "typing")
_NUMPY_ON_FIRST_USE = {b"random": "numpy.random", b"unique": "numpy.ma", b"median": "numpy.ma"}


class Interpreter:
    def __init__(self, packages: Sequence[str], limits: Limits) -> None:
        # The list may come from a handout, which a student can edit, and the kit holds solutions.
        self.packages = [
            name for name in packages if name not in {"grader", *sys.stdlib_module_names}
        ]
        self.limits = limits

    def start(self, role: dict[str, Any], **streams: Any) -> subprocess.Popen[bytes]:
        settings = {
            "path": [str(Path(__file__).parents[2]), *filter(os.path.isabs, sys.path)],
            "packages": self.packages,
            "memory_mb": self.limits.memory_mb,
            "seconds": self.limits.seconds_per_submission,
        }
        needed = {name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ}
        return subprocess.Popen(
            [sys.executable, *_ISOLATED, "-c", _BOOT, ascii(settings | role)],
            env=_ENVIRONMENT | needed,
            cwd=Path(sys.executable).anchor,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for the grader, which then ends these in order
            **streams,
        )

    def slow_imports(self, sources: Sources) -> list[str]:
        """What to import before the student's code starts, so that it is not billed for that."""
        text = b" ".join(source for _, source in sources.pieces)
        text += " ".join(each.source for each in sources.scenarios.values()).encode()
        names = [name for name in (*_SLOW_TO_IMPORT, *self.packages) if name.encode() in text]
        if "numpy" in names:
            names += [module for word, module in _NUMPY_ON_FIRST_USE.items() if word in text]
        return names
