"""Chooses the back end: the strongest that this machine has, unless GRADER_ISOLATION names one."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from grader.core.errors import GraderError
from grader.runner.interpreter import Interpreter
from grader.runner.linux import LinuxRunner
from grader.runner.protocol import UNCONFINED, WASM, Environment, Runner, Sources
from grader.runner.spawned import SpawnedRunner

_CHOICES = ("landlock", "uid", WASM, UNCONFINED)


class Launcher:
    """The sandbox starts at once and in the background, so make this before slow imports."""

    def __init__(
        self, environment: Environment, private: Sequence[Path] = (), *, must_confine: bool = False
    ) -> None:
        """Without `must_confine` the code is the user's own, and not worth a slower sandbox."""
        self._interpreter, self._private = Interpreter(environment), private
        self._must_confine = must_confine
        self._linux: LinuxRunner | None = None
        self._runner: Runner | None = None
        self.why_unconfined = ""
        self._asked = asked = os.environ.get("GRADER_ISOLATION", "").strip().lower()
        if asked and asked not in _CHOICES:
            raise GraderError(
                f"GRADER_ISOLATION is {asked!r}. Use {', '.join(_CHOICES)}, or unset it."
            )
        if asked == UNCONFINED:
            self.why_unconfined = "GRADER_ISOLATION is set to none"
        elif sys.platform != "linux":
            self.why_unconfined = "this is not Linux"
        elif asked != WASM:
            self._linux = LinuxRunner(self._interpreter, private, landlock=asked != "uid")

    def expect(self, sources: Sequence[str]) -> None:
        """Get ready, in the background, for code with the imports that this has."""
        if self._linux:
            pieces = [("", source) for source in sources]
            self._linux.preload(self._interpreter.slow_imports(Sources(pieces, {})))

    def runner(self) -> Runner:
        """Waits for the sandbox to be tried. If there is none, `why_unconfined` says why."""
        self._runner = self._runner or self._choose()
        return self._runner

    def _choose(self) -> Runner:
        if self._linux:
            self.why_unconfined = self._linux.wait_until_tried()
            if not self.why_unconfined:
                return self._linux
            self._linux.close()
            self._linux = None
        if self._asked != WASM and (self._asked or not self._must_confine):
            return SpawnedRunner(self._interpreter)
        from grader.runner.wasm import WasmRunner  # slow to import

        try:
            runner = WasmRunner(self._interpreter, self._private)
        except GraderError as error:
            if sys.platform == "linux" and self.why_unconfined:
                raise GraderError(
                    f"Linux's sandbox is not to be had: {self.why_unconfined}. {error}"
                ) from None
            raise
        self.why_unconfined = ""
        return runner

    @property
    def can_fork(self) -> bool:
        return sys.platform == "linux" and self.runner().isolation != WASM

    def after_fork(self) -> None:
        if self._linux:
            self._linux.after_fork()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._linux:
            self._linux.close()
