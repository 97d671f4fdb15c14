"""Other people's code that a site serves: Pyodide, Python packages and the editor.

Browsers load the editor's modules as they are published, so nobody needs a bundler.
"""

import hashlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import msgspec

from grader.runner.downloads import locked_packages, npm_package, pyodide_files
from grader.runner.wasm_packages import WasmPackage

_NOT_FOR_THE_PAGE = ("pyodide", "ws", "@types/emscripten")


def _modules() -> dict[str, str]:
    return {
        name: f"lib/{name.lstrip('@').replace('/', '-')}-{locked.version}.js"
        for name, locked in locked_packages().items()
        if name not in _NOT_FOR_THE_PAGE
    }


def import_map() -> dict[str, str]:
    return {name: f"./{path}" for name, path in _modules().items()}


def library_files(packages: Sequence[WasmPackage]) -> dict[str, str | bytes]:
    names = ["pyodide", *_modules()]
    with ThreadPoolExecutor() as pool:
        folders = dict(zip(names, pool.map(npm_package, names), strict=True))
    files: dict[str, str | bytes] = {}
    for name, data in pyodide_files().items():
        served = name.replace(".mjs", ".js")  # some hosts do not know that .mjs is JavaScript
        files[f"lib/{folders['pyodide'].name}/{served}"] = data
    notices = [
        "Pyodide is under the Mozilla Public License 2.0. Python packages hold their own licences."
    ]
    for name, path in _modules().items():
        folder = folders[name]
        about = msgspec.json.decode((folder / "package.json").read_bytes())
        files[path] = (folder / (about.get("module") or about["exports"]["import"])).read_bytes()
        notices += [f"{name}\n\n{each.read_text('utf-8')}" for each in folder.glob("LICENSE*")]
    for package in packages:
        digest = hashlib.sha256(package.data).hexdigest()[:10]
        files[f"lib/{package.name}-{digest}.zip"] = package.data
    return files | {"lib/LICENCES.txt": "\n\n".join(notices)}
