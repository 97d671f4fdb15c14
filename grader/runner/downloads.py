"""Fetches what Python in WebAssembly needs: once, checked against a digest, and into a cache."""

import base64
import functools
import hashlib
import http.client
import io
import os
import tarfile
import urllib.parse
import urllib.request
from pathlib import Path

import msgspec
import platformdirs
from msgspec import Struct

from grader.core.errors import GraderError
from grader.core.files import appearing_whole, write, write_new
from grader.core.paths import WEB

WHEEL_TAG = "cp314-cp314-pyemscripten_2026_0_wasm32"  # that of the Pyodide in the lock file
_PINNED_WHEELS = {
    "msgspec": ("0.23.0", "1836f50ad87e7c56600b648a1b75c3bbcce62835cb1f489435fc5fee8d068831"),
    "numpy": ("2.6.0", "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"),
}
_PYODIDE_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
)
_SECONDS = 60


class Locked(Struct):
    version: str = ""
    integrity: str = ""
    dev: bool = False


class _Lock(Struct):
    packages: dict[str, Locked]


class _IndexedFile(Struct):
    filename: str
    url: str
    hashes: dict[str, str]


class _IndexPage(Struct):
    files: list[_IndexedFile]


def cache() -> Path:
    return platformdirs.user_cache_path("impurity-lab")


@functools.cache
def locked_packages() -> dict[str, Locked]:
    """The npm packages that run, and not those that only check the code."""
    lock = msgspec.json.decode((WEB / "package-lock.json").read_bytes(), type=_Lock).packages
    return {k.removeprefix("node_modules/"): v for k, v in lock.items() if k and not v.dev}


def npm_package(name: str) -> Path:
    """The folder that it is unpacked in."""
    locked = locked_packages()[name]
    folder = cache() / "npm" / f"{name}-{locked.version}"
    if folder.is_dir():
        return folder
    registry = os.environ.get("NPM_CONFIG_REGISTRY", "https://registry.npmjs.org").rstrip("/")
    data = _fetch(f"{registry}/{name}/-/{name.rpartition('/')[2]}-{locked.version}.tgz")
    digest = base64.b64encode(hashlib.sha512(data).digest()).decode()
    _require_whole(name, f"sha512-{digest}" == locked.integrity)
    with tarfile.open(fileobj=io.BytesIO(data)) as archive:
        streams = {each.name.partition("/")[2]: archive.extractfile(each) for each in archive}
        files = {path: stream.read() for path, stream in streams.items() if stream}
    with appearing_whole(folder) as partial:
        write_new(partial, files)
    return folder


def pyodide_files() -> dict[str, bytes]:
    """Those that it needs to run."""
    folder = npm_package("pyodide")
    return {name: (folder / name).read_bytes() for name in _PYODIDE_FILES}


def wasm_wheel(name: str) -> Path | None:
    """None if the package has no such build."""
    path = cache() / "wheels" / f"{name}-{_PINNED_WHEELS.get(name, 'x')[0]}-{WHEEL_TAG}.whl"
    if path.is_file():
        return path
    index = os.environ.get("PIP_INDEX_URL", "https://pypi.org/simple").rstrip("/")
    page = f"{index}/{name.replace('_', '-')}/"
    try:
        files = msgspec.json.decode(_fetch(page), type=_IndexPage).files
    except msgspec.DecodeError:
        raise GraderError(
            f"{page} does not answer in JSON. Set PIP_INDEX_URL to one that does."
        ) from None
    builds = {f.hashes.get("sha256"): f for f in files if f.filename.endswith(f"{WHEEL_TAG}.whl")}
    digest = _PINNED_WHEELS[name][1] if name in _PINNED_WHEELS else next(reversed(builds), None)
    if digest not in builds:
        return None
    data = _fetch(urllib.parse.urljoin(page, builds[digest].url))
    _require_whole(name, hashlib.sha256(data).hexdigest() == digest)
    write(path, data)
    return path


def _fetch(url: str) -> bytes:
    request = urllib.request.Request(
        url, headers={"Accept": "application/vnd.pypi.simple.v1+json, */*;q=0.1"}
    )
    try:
        with urllib.request.urlopen(request, timeout=_SECONDS) as response:
            return bytes(response.read())
    except (OSError, http.client.HTTPException) as error:
        raise GraderError(
            f"Python for WebAssembly is fetched once, and {url} could not be: "
            f"{getattr(error, 'reason', error)}. Connect to the internet and run this again, or "
            f"copy {cache()} from a machine that has run it. For a mirror, set "
            "NPM_CONFIG_REGISTRY and PIP_INDEX_URL."
        ) from None


def _require_whole(name: str, is_whole: bool) -> None:
    if not is_whole:
        raise GraderError(
            f"The download of {name} is not the file that the grader expects, so it was not used. "
            "Run this again. If it happens again, check your proxy or mirror."
        )
