"""Chooses the strongest back end that this machine has."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from grader.runner.interpreter import Interpreter
from grader.runner.linux import LinuxRunner
from grader.runner.protocol import UNCONFINED, Environment, Runner, Sources
from grader.runner.spawned import SpawnedRunner


class Launcher:
    """The sandbox starts at once and in the background, so make this before slow imports."""

    def __init__(self, environment: Environment, private: Sequence[Path] = ()) -> None:
        self._interpreter = Interpreter(environment)
        self._linux: LinuxRunner | None = None
        self.why_unconfined = ""
        strongest = os.environ.get("GRADER_ISOLATION", "landlock")
        if sys.platform != "linux":
            self.why_unconfined = "only Linux can confine a worker"
        elif strongest == UNCONFINED:
            self.why_unconfined = "GRADER_ISOLATION is set to none"
        else:
            self._linux = LinuxRunner(self._interpreter, private, landlock=strongest != "uid")

    def expect(self, sources: Sequence[str]) -> None:
        """Get ready, in the background, for code with the imports that this has."""
        if self._linux:
            pieces = [("", source) for source in sources]
            self._linux.preload(self._interpreter.slow_imports(Sources(pieces, {})))

    def runner(self) -> Runner:
        """Waits for the sandbox to be tried. If it fails, `why_unconfined` says why."""
        if self._linux and not self._linux.isolation:
            self.why_unconfined = self._linux.wait_until_tried()
            if self.why_unconfined:
                self._linux.close()
                self._linux = None
        return self._linux or SpawnedRunner(self._interpreter)

    def after_fork(self) -> None:
        if self._linux:
            self._linux.after_fork()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._linux:
            self._linux.close()
