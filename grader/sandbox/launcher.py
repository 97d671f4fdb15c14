"""Starts workers: forked from a confining helper where the machine allows, else spawned."""

import contextlib
import os
import socket
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from grader.sandbox import wire
from grader.sandbox.limits import Limits
from grader.sandbox.process import ForkedProcess, Process, SandboxError, SpawnedProcess

UNCONFINED = "none"

_BOOT = """import sys
standard, settings = sys.path[:], eval(sys.argv.pop())
sys.path += settings["path"]
from grader.sandbox.helper import main
main(settings, standard)"""

# -I would also ignore the hash seed, and a set's order would then change from run to run.
_ISOLATED = ["-s", "-S", "-P", "-X", "utf8"]
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
_SLOW_TO_IMPORT = ("dataclasses", "decimal", "fractions", "random", "statistics", "typing")


class Launcher:
    """The helper starts at once and in the background, so make this before slow imports."""

    def __init__(self, packages: Sequence[str], private: Sequence[Path], limits: Limits) -> None:
        strongest = os.environ.get("GRADER_ISOLATION", "landlock")
        self._packages, self.limits = packages, limits
        self._settings = {
            "path": [str(Path(__file__).parents[2]), *filter(os.path.isabs, sys.path)],
            "packages": list(packages),
            "private": [str(path.resolve()) for path in private],
            "memory_mb": limits.memory_mb,
            "seconds": limits.seconds_per_submission,
            "landlock": strongest != "uid",
        }
        self._helper: subprocess.Popen[bytes] | None = None
        self._control: socket.socket | None = None
        self._isolation = ""
        self.why_unconfined = ""
        if sys.platform != "linux":
            self._isolation, self.why_unconfined = UNCONFINED, "only Linux can confine a worker"
        elif strongest == UNCONFINED:
            self._isolation, self.why_unconfined = UNCONFINED, "GRADER_ISOLATION is set to none"
        else:
            self._start_helper()

    @property
    def isolation(self) -> str:
        if not self._isolation:
            name, self.why_unconfined = self._receive()
            self._isolation = name or UNCONFINED
        return self._isolation

    def preload(self, modules: Sequence[str]) -> None:
        """Have the helper import modules now, so that no worker has to."""
        if self._control:
            with contextlib.suppress(SandboxError):
                self.tell("preload", list(modules))

    def wanted_by(self, sources: Sequence[bytes]) -> list[str]:
        """The slow imports that these sources seem to make."""
        text = b" ".join(sources)
        names = [name for name in (*_SLOW_TO_IMPORT, *self._packages) if name.encode() in text]
        return names + ["numpy.random"] * ("numpy" in names and "random" in names)

    def launch(self, sources: Sequence[bytes]) -> Process:
        preload = self.wanted_by(sources)
        if self.isolation == UNCONFINED:
            pipe = subprocess.PIPE
            settings = {"control": None, "preload": list(preload)}
            return SpawnedProcess(self._python(settings, stdin=pipe, stdout=pipe))
        ours, theirs = socket.socketpair()
        with theirs:
            try:
                return ForkedProcess(self.ask("fork", list(preload), handing=theirs), ours, self)
            except SandboxError:
                ours.close()
                raise

    def branch(self) -> None:
        """In a forked copy of the grader, get a helper of one's own."""
        if self.isolation != UNCONFINED:
            ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with theirs, contextlib.suppress(SandboxError):
                self.tell("branch", handing=theirs)
            self._helper = None
            self.close()
            self._control = ours

    def restart(self) -> None:
        """Replace a helper that may have been killed. Isolation never weakens on the way."""
        if (before := self.isolation) != UNCONFINED:
            self.close()
            self._start_helper()
            if self._receive()[0] != before:
                raise SandboxError("the sandbox could not be started again")

    def tell(self, *request: object, handing: socket.socket | None = None) -> None:
        assert self._control
        try:
            socket.send_fds(
                self._control, [wire.pack(request)], [handing.fileno()] if handing else []
            )
        except OSError:
            raise SandboxError("the sandbox's helper process was stopped") from None

    def ask(self, *request: object, handing: socket.socket | None = None) -> Any:
        self.tell(*request, handing=handing)
        return self._receive()

    def _receive(self) -> Any:
        assert self._control
        try:
            return wire.unpack(self._control.recv(65536))
        except (OSError, EOFError):
            raise SandboxError("the sandbox's helper process was stopped") from None

    def _start_helper(self) -> None:
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._helper = self._python(
                {"control": theirs.fileno()},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
            )

    def _python(self, settings: dict[str, Any], **streams: Any) -> subprocess.Popen[bytes]:
        # Python cannot start without these, on the systems that set them.
        needed = {
            key: os.environ[key] for key in ("SYSTEMROOT", "LD_LIBRARY_PATH") if key in os.environ
        }
        return subprocess.Popen(
            [sys.executable, *_ISOLATED, "-c", _BOOT, ascii(self._settings | settings)],
            env=_ENVIRONMENT | needed,
            cwd=Path(sys.executable).anchor,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for the grader, which then ends these in order
            **streams,
        )

    def close(self) -> None:
        if self._control:
            self._control.close()
        if self._helper:
            self._helper.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
