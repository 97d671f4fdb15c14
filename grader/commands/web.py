"""Serves a site on this machine alone, for one person's practice."""

import contextlib
import functools
import http.server
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path

from grader.bundles.site import site_files
from grader.core.errors import GraderError
from grader.core.files import write_new
from grader.course.assignment import Assignment

# A browser keeps work by address, so the same port is used whenever it is free.
USUAL_PORT = 8314
_OTHER_PORTS = 10


class _Handler(http.server.SimpleHTTPRequestHandler):
    # Windows takes these from its registry, where they are often wrong.
    extensions_map = {".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm"}  # noqa: RUF012

    def log_message(self, format: str, *args: object) -> None:
        pass


class _Server(http.server.ThreadingHTTPServer):
    allow_reuse_address = sys.platform != "win32"  # there it would share a port that is in use
    request_queue_size = 64


def web(assignment: Assignment, port: int | None, say: Callable[[str], None]) -> None:
    with tempfile.TemporaryDirectory(prefix="grader-") as folder:
        write_new(Path(folder), site_files(assignment))
        with _listening(folder, port) as server, contextlib.suppress(KeyboardInterrupt):
            address = f"http://127.0.0.1:{server.server_port}/"
            if port is None and server.server_port != USUAL_PORT:
                say(
                    f"Port {USUAL_PORT} is in use, and work that was saved there is not shown here."
                )
            say(f"The course is at {address} until you press Ctrl-C. Your browser keeps your work.")
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
            server.serve_forever()


def _listening(folder: str, port: int | None) -> _Server:
    ports = range(USUAL_PORT, USUAL_PORT + _OTHER_PORTS) if port is None else [port]
    for each in ports:
        with contextlib.suppress(OSError):
            return _Server(("127.0.0.1", each), functools.partial(_Handler, directory=folder))
    raise GraderError(f"Port {ports[0]} cannot be used. Choose another with --port.")
