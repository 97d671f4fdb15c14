"""Other people's code that a site serves: Pyodide, Python packages and the editor.

Browsers load the editor's modules as they are published, so nobody needs a bundler.
"""

import hashlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import msgspec

from grader.runner.downloads import locked_packages, npm_package
from grader.runner.wasm_packages import WasmPackage

_NOT_FOR_THE_PAGE = ("pyodide", "ws", "@types/emscripten")
# Some hosts do not know that .mjs is JavaScript.
_PYODIDE = {
    "pyodide.mjs": "pyodide.js",
    "pyodide.asm.mjs": "pyodide.asm.js",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
    "python_stdlib.zip": "python_stdlib.zip",
    "pyodide-lock.json": "pyodide-lock.json",
}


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
    pyodide = folders["pyodide"]
    files: dict[str, str | bytes] = {
        f"lib/{pyodide.name}/{served}": (pyodide / name).read_bytes()
        for name, served in _PYODIDE.items()
    }
    notices = [
        "Pyodide is under the Mozilla Public License 2.0. Python packages hold their own licences."
    ]
    for name, path in _modules().items():
        about = msgspec.json.decode((folders[name] / "package.json").read_bytes())
        files[path] = (
            folders[name] / (about.get("module") or about["exports"]["import"])
        ).read_bytes()
        notices += [
            f"{name}\n\n{each.read_text('utf-8')}" for each in folders[name].glob("LICENSE*")
        ]
    for package in packages:
        files[f"lib/{package.name}-{hashlib.sha256(package.data).hexdigest()[:10]}.zip"] = (
            package.data
        )
    return files | {"lib/LICENCES.txt": "\n\n".join(notices)}
