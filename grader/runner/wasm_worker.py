"""A worker under Pyodide. JavaScript lends it the two ends of its channel."""

import sys
from collections.abc import Callable
from typing import Any

import msgspec

from grader.runner import wire
from grader.runner.worker import Worker, seed_generators


def serve(settings: str, read: Callable[[int], Any], write: Callable[[bytes], None]) -> None:
    given = msgspec.json.decode(settings)
    for name in given["preload"]:
        __import__(name)
    seed_generators()
    write(b"\n")  # ready

    def read_bytes(length: int) -> bytes:
        return bytes(read(length).to_bytes())

    worker = Worker(wire.read_frame(read_bytes), given["packages"], write)
    worker.importer.importable = {*sys.stdlib_module_names, *given["modules"]}
    worker.answer_all(read_bytes)
