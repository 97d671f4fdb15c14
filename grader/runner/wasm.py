"""The back end for any system: each worker is Pyodide, in a Deno process with no permissions."""

import contextlib
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import structs

from grader.core import codec
from grader.core.errors import GraderError, SandboxError
from grader.core.outcome import Batch
from grader.core.values import Call
from grader.runner.interpreter import Interpreter
from grader.runner.module_names import ROOT
from grader.runner.process import Process, unless_killed
from grader.runner.protocol import WASM, Limits, Program, Sources
from grader.runner.spawned import SpawnedProcess
from grader.runner.supervisor import SupervisedProgram
from grader.runner.wasm_runtime import Runtime

SLOWER = 5  # than the same Python compiled for the machine

# Asks Deno itself, as student code could.
_TRIAL = """
import sys
def allowed(paths):
    js = sys.modules["importlib"].import_module("js")
    deno = js.Deno
    found = []
    for name in ("write", "net", "env", "run", "ffi", "sys"):
        asked = js.JSON.parse('{"name": "%s"}' % name)
        if deno.permissions.querySync(asked).state == "granted":
            found.append(name)
    for path in paths:
        try:
            deno.statSync(path)
            found.append(path)
        except Exception:
            pass
    return found
"""


class WasmRunner:
    isolation = WASM

    def __init__(self, interpreter: Interpreter, private: Sequence[Path]) -> None:
        """Raises GraderError unless a worker starts, and is shut out of all that it should be."""
        self._interpreter, limits = interpreter, interpreter.limits
        self._runtime = Runtime(interpreter.packages)
        self._limits = structs.replace(
            limits,
            seconds_per_call=SLOWER * limits.seconds_per_call,
            seconds_per_function=SLOWER * limits.seconds_per_function,
            seconds_per_submission=SLOWER * limits.seconds_per_submission,
        )
        if objection := self._objection([Path(__file__), *private]):
            raise GraderError(
                f"The WebAssembly sandbox is not safe here, so no code was run: {objection}."
            )

    def _objection(self, private: Sequence[Path]) -> str:
        sources = Sources([(f"{ROOT}.trial", _TRIAL)], {"trial": {"allowed": f"{ROOT}.trial"}})
        call = codec.pack(Call([str(each.resolve()) for each in private]))
        trial = SupervisedProgram(
            lambda: self._start(sources), Limits(seconds_per_call=60), sources
        )
        try:
            with contextlib.closing(trial):
                [outcome] = trial.call("trial", Batch("allowed", [call]))
        except SandboxError as error:
            return str(error)
        if outcome.trouble:
            return outcome.trouble.message
        return "" if outcome.value == [] else f"a worker has access to {outcome.value}"

    def open(self, sources: Sources) -> Program:
        return SupervisedProgram(lambda: self._start(sources), self._limits, sources)

    def _start(self, sources: Sources) -> Process:
        interpreter = self._interpreter
        settings = {
            "packages": interpreter.packages,
            "modules": interpreter.modules,
            "preload": interpreter.slow_imports(sources),
        }
        command = self._runtime.worker_command(interpreter.files, self._limits.memory_mb)
        if sys.platform != "win32":
            limited = f'ulimit -c 0; ulimit -t {self._limits.seconds_for_an_orphan}; exec "$@"'
            command = ["/bin/sh", "-c", limited, "sh", *command]
        child = subprocess.Popen(
            [*command, msgspec.json.encode(settings).decode()],
            env=self._runtime.environment(),
            cwd=self._runtime.folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for the grader, which then ends these in order
        )
        return _DenoProcess(child)

    def restart(self) -> None:
        """Its workers share nothing, so there is nothing to start again."""


class _DenoProcess(SpawnedProcess):
    def exit_code(self) -> int | None:
        return unless_killed(super().exit_code())

    def ask_where(self) -> None:
        """The signal that asks Python would open Deno's debugger."""
