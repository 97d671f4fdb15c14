"""The folder that a WebAssembly worker may read: Pyodide, the worker and a course's packages."""

import hashlib
import io
import os
import subprocess
import zipfile
from collections.abc import Sequence
from pathlib import Path

from grader.core.errors import GraderError
from grader.core.files import appearing_whole, write_new
from grader.core.paths import WEB, engine_sources, files_under
from grader.runner.downloads import cache, locked_packages, pyodide_files
from grader.runner.interpreter import SLOW_TO_IMPORT
from grader.runner.wasm_packages import wasm_packages

_ELSEWHERE = (
    "You can grade on Linux (WSL 2 or a virtual machine will do) or on Gradescope, or add "
    "--unconfined if you trust the students' code."
)
_CHOICES = f"Take it out of `packages` in course.yaml, if the exercises allow. {_ELSEWHERE}"
_WORKER_CODE = ("grader/__init__.py", "grader/core/", "grader/runner/")
# Imports need no permission, so each kind is turned off.
_SHUT = (
    "--no-prompt",
    "--no-config",
    "--no-lock",
    "--no-remote",
    "--no-npm",
    "--deny-import",
    "--quiet",
)
_SECONDS_TO_PREPARE = 600
_PYTHON_MB = 128
# A worker seldom lives long enough to gain from it, and it doubles the cost of starting one.
_NO_OPTIMISING = ("--no-wasm-tier-up", "--no-wasm-dynamic-tiering")


class Runtime:
    """Made once for each set of packages, and kept in the cache."""

    def __init__(self, packages: Sequence[str]) -> None:
        self._deno = _find_deno()
        # A course that does not list numpy may still pass arrays.
        zips = wasm_packages([*packages, "numpy", "msgspec"], _CHOICES)
        files = files_under(WEB / "sandbox")
        for name, data in engine_sources().items():
            if name.startswith(_WORKER_CODE):
                files[f"library/{name}"] = data
        made_of = hashlib.sha256(locked_packages()["pyodide"].integrity.encode())
        for data in (*files.values(), *(each.data for each in zips)):
            made_of.update(data)
        self.folder = cache().resolve() / "runtimes" / made_of.hexdigest()[:16]
        if not self.folder.is_dir():
            self._prepare(files, [each.data for each in zips])

    def _prepare(self, files: dict[str, bytes], zips: Sequence[bytes]) -> None:
        with appearing_whole(self.folder) as partial:
            write_new(partial, files | pyodide_files())
            for data in zips:
                zipfile.ZipFile(io.BytesIO(data)).extractall(partial / "library")
            modules = " ".join(["grader.runner.wasm_worker", "numpy.random", *SLOW_TO_IMPORT])
            allowed = [_permission("read", partial), _permission("write", partial)]
            done = subprocess.run(
                [*self.command(allowed, partial / "prepare.js"), str(partial), modules],
                env=self.environment(partial),
                capture_output=True,
                timeout=_SECONDS_TO_PREPARE,
            )
            if done.returncode:
                said = done.stderr.decode(errors="replace").strip()[-400:]
                raise GraderError(
                    f"The WebAssembly sandbox could not be made, so no code was run: Deno ended "
                    f"with code {done.returncode}. {said}\n{_ELSEWHERE}"
                )

    def command(self, options: Sequence[str], script: Path) -> list[str]:
        return [self._deno, "run", *_SHUT, *options, str(script)]

    def worker_command(self, files: Path | None, memory_mb: int) -> list[str]:
        readable = _permission("read", self.folder, *filter(None, [files]))
        pages = min(memory_mb + _PYTHON_MB, 4096) * 16
        flags = [
            f"--max-old-space-size={memory_mb}",
            f"--wasm-max-mem-pages={pages}",
            *_NO_OPTIMISING,
        ]
        return [
            *self.command([readable, f"--v8-flags={','.join(flags)}"], self.folder / "worker.js"),
            str(self.folder),
            str(files or ""),
        ]

    def environment(self, folder: Path | None = None) -> dict[str, str]:
        """Deno's own storage needs no permission, so it is given a place that cannot exist."""
        nowhere = str((folder or self.folder) / "worker.js" / "nowhere")
        places = dict.fromkeys(("DENO_DIR", "TMPDIR", "TMP", "TEMP"), nowhere)
        places["HOME"] = str(folder or self.folder)
        needed = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
        quiet = dict.fromkeys(("DENO_NO_UPDATE_CHECK", "DENO_NO_PACKAGE_JSON", "NO_COLOR"), "1")
        return places | needed | quiet


def _permission(kind: str, *folders: Path) -> str:
    return f"--allow-{kind}=" + ",".join(str(each).replace(",", ",,") for each in folders)


def _find_deno() -> str:
    try:
        import deno
    except ImportError:
        raise GraderError(
            "The WebAssembly sandbox needs Deno, which is not installed beside the grader. "
            "In the kit's folder, run: uv tool install '.[wasm]'"
        ) from None
    return str(deno.find_deno_bin())
