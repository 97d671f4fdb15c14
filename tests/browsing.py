"""A real browser, and a plain static host for it."""

import contextlib
import functools
import http.server
import os
import shutil
import threading
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@contextlib.contextmanager
def chromium() -> Iterator[Browser | None]:
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    path = os.environ.get("CHROMIUM") or next(found, None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_QUIET) if path else None


class _PlainHost(http.server.SimpleHTTPRequestHandler):
    """It knows no newer media type, and sets no special header."""

    def guess_type(self, path: object) -> str:
        known = {".html": "text/html", ".js": "text/javascript"}
        return known.get(Path(str(path)).suffix, "application/octet-stream")

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextlib.contextmanager
def hosted(folder: Path) -> Iterator[str]:
    handler = functools.partial(_PlainHost, directory=str(folder))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def type_code(page: Page, exercise: str, text: str) -> None:
    page.click(f"nav a[href='#{exercise}']")
    page.click(f"#{exercise} .cm-content")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(text)


def check_code(page: Page, exercise: str, text: str) -> str:
    """Returns all of the feedback."""
    type_code(page, exercise, text)
    page.keyboard.press("Control+Enter")
    return page.inner_text(f"#{exercise} .feedback[aria-busy=false]", timeout=90_000)
