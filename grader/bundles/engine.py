"""The grader with no course in it, as a wheel that handouts and platform bundles install."""

import base64
import hashlib
from importlib import metadata

from grader.core.paths import ENGINE_INSTALLER, TEMPLATES, engine_sources, files_under
from grader.core.zips import zipped
from grader.reports.rendering import render
from grader.runner.packages import distributions_of

_DISTRIBUTION = "impurity-lab"


def requirements() -> list[str]:
    """A student's own code needs no sandbox, and platforms run on Linux."""
    return [each for each in metadata.requires(_DISTRIBUTION) or [] if not each.startswith("deno")]


def engine_files(packages: list[str]) -> dict[str, str | bytes]:
    """The wheel, and a `pyproject.toml` with which `uv run grader` installs it."""
    version = metadata.version(_DISTRIBUTION)
    stem = f"{_DISTRIBUTION.replace('-', '_')}-{version}"
    files = engine_sources()
    files |= {
        f"grader/bundled/templates/{name}": data
        for name, data in files_under(TEMPLATES).items()
        if not name.startswith(("scaffold/", "site/"))  # the first has a worked exercise in it
    }
    extra = {each.name for name in packages for each in distributions_of(name)}
    needed = [*requirements(), *sorted(extra)]
    headers = [
        "Metadata-Version: 2.1",
        f"Name: {_DISTRIBUTION}",
        f"Version: {version}",
        "Requires-Python: >=3.11",
    ]
    info = {
        "METADATA": [*headers, *(f"Requires-Dist: {each}" for each in needed)],
        "WHEEL": [
            "Wheel-Version: 1.0",
            "Generator: grader",
            "Root-Is-Purelib: true",
            "Tag: py3-none-any",
        ],
        "entry_points.txt": ["[console_scripts]", "grader = grader.__main__:main"],
    }
    files |= {
        f"{stem}.dist-info/{name}": "\n".join([*lines, ""]).encode() for name, lines in info.items()
    }
    record = [f"{name},sha256={_digest(data)},{len(data)}" for name, data in files.items()]
    files[f"{stem}.dist-info/RECORD"] = "\n".join(
        [*record, f"{stem}.dist-info/RECORD,,", ""]
    ).encode()
    return {
        f"engine/{stem}-py3-none-any.whl": zipped(files),
        "engine/pyproject.toml": render("handout/engine.toml.j2"),
        f"engine/{ENGINE_INSTALLER}": render("handout/newest_engine.py.j2"),
        "pyproject.toml": render("handout/pyproject.toml.j2"),
    }


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
