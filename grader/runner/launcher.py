"""Starts workers: forked from a confining helper where the machine allows, else spawned."""

import contextlib
import os
import socket
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

from grader.runner.control import Control, SandboxError, control_pair
from grader.runner.limits import Limits
from grader.runner.process import ForkedProcess, Process, SpawnedProcess

UNCONFINED = "none"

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


class Launcher:
    """The helper starts at once and in the background, so make this before slow imports.

    A large process is slow to fork, so the course's packages are loaded in a second helper,
    which serves only the code that mentions them.
    """

    def __init__(self, packages: Sequence[str], private: Sequence[Path], limits: Limits) -> None:
        strongest = os.environ.get("GRADER_ISOLATION", "landlock")
        # The list may come from a handout, which a student can edit, and the kit holds solutions.
        packages = [name for name in packages if name not in {"grader", *sys.stdlib_module_names}]
        self._packages, self.limits = packages, limits
        self._settings = {
            "path": [str(Path(__file__).parents[2]), *filter(os.path.isabs, sys.path)],
            "packages": list(packages),
            "private": [str(path.resolve()) for path in private],
            "memory_mb": limits.memory_mb,
            "seconds": limits.seconds_per_submission,
            "landlock": strongest != "uid",
        }
        self._process: subprocess.Popen[bytes] | None = None
        self._helpers: dict[bool, Control] = {}  # by whether it has the packages loaded
        self._isolation = self.why_unconfined = ""
        if sys.platform != "linux":
            self._isolation, self.why_unconfined = UNCONFINED, "only Linux can confine a worker"
        elif strongest == UNCONFINED:
            self._isolation, self.why_unconfined = UNCONFINED, "GRADER_ISOLATION is set to none"
        else:
            self._start_helper()

    @property
    def isolation(self) -> str:
        if not self._isolation:
            name, self.why_unconfined = self._helpers[False].receive()
            self._isolation = name or UNCONFINED
        return self._isolation

    def expect(self, sources: Sequence[bytes]) -> None:
        """Get ready, in the background, for code with the imports that this has."""
        if self._helpers:
            with contextlib.suppress(SandboxError):
                imports = self._slow_imports(sources)
                self._helper_for(imports).tell("preload", imports)

    def launch(self, sources: Sequence[bytes]) -> Process:
        imports = self._slow_imports(sources)
        if self.isolation == UNCONFINED:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            return SpawnedProcess(self._python({"control": None, "preload": imports}, **pipes))
        helper = self._helper_for(imports)
        ours, theirs = socket.socketpair()
        with theirs:
            return ForkedProcess(helper.ask("fork", imports, handing=theirs), ours, helper)

    def _slow_imports(self, sources: Sequence[bytes]) -> list[str]:
        text = b" ".join(sources)
        names = [name for name in (*_SLOW_TO_IMPORT, *self._packages) if name.encode() in text]
        if "numpy" in names:
            names += [module for word, module in _NUMPY_ON_FIRST_USE.items() if word in text]
        return names

    def _helper_for(self, imports: Sequence[str]) -> Control:
        heavy = any(name in self._packages for name in imports)
        if heavy not in self._helpers:
            self._helpers[heavy] = self._helpers[False].branch()
        return self._helpers[heavy]

    def before_forking(self) -> Callable[[], None]:
        """Returns what each forked copy of the grader must call to get helpers of its own."""
        # Asked here, since the helper tells its isolation once, to whoever asks first.
        return (lambda: None) if self.isolation == UNCONFINED else self._branch

    def _branch(self) -> None:
        own = {heavy: helper.branch() for heavy, helper in self._helpers.items()}
        self._process = None
        self.close()
        self._helpers = own

    def restart(self) -> None:
        """Replace helpers that may have been killed. Isolation never weakens on the way."""
        if (before := self.isolation) != UNCONFINED:
            self.close()
            self._start_helper()
            if self._helpers[False].receive()[0] != before:
                raise SandboxError("the sandbox could not be started again")

    def _start_helper(self) -> None:
        ours, theirs = control_pair()
        self._helpers = {False: ours}
        with theirs:
            self._process = self._python(
                {"control": theirs.fileno()},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
            )

    def _python(self, settings: dict[str, Any], **streams: Any) -> subprocess.Popen[bytes]:
        needed = {name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ}
        return subprocess.Popen(
            [sys.executable, *_ISOLATED, "-c", _BOOT, ascii(self._settings | settings)],
            env=_ENVIRONMENT | needed,
            cwd=Path(sys.executable).anchor,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for the grader, which then ends these in order
            **streams,
        )

    def close(self) -> None:
        for helper in self._helpers.values():
            helper.close()
        if self._process:
            self._process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
