"""The course as a static site, in which the engine runs under Pyodide."""

import base64
import hashlib
import re
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec
from msgspec import structs

from grader.bundles.handout import class_sheets, handout_for_anyone
from grader.bundles.lesson import is_redrawn, widget
from grader.bundles.site_libraries import import_map, library_files
from grader.core import arrays
from grader.core.paths import (
    HANDOUT_FILE,
    SHEETS_FILE,
    SITE_FILE,
    SITE_TEMPLATES,
    WEB,
    engine_sources,
    files_under,
)
from grader.core.practice import Practice
from grader.core.zips import zipped
from grader.course.asked import Paper
from grader.course.assignment import Assignment
from grader.course.handout import Handout, Site
from grader.course.questions import lesson_paper
from grader.marking.hidden import HiddenRubric
from grader.reports import prose
from grader.reports.rendering import environment, render
from grader.runner.wasm_packages import WasmPackage, python_files, wasm_packages

Files = dict[str, str | bytes]

_ENGINE_NEEDS = ("jinja2", "markupsafe", "pyyaml", "chardet")
_CHOICES = "Take it out of `packages` in course.yaml, or give students the handout instead."


def site_files(assignment: Assignment) -> Files:
    course, exercises, manifest = assignment.course, assignment.exercises, assignment.manifest
    rubric = HiddenRubric(course, exercises)
    handout = handout_for_anyone(rubric, exercises, manifest)
    for_the_cases = arrays.packages_in(bytes(handout.practice))
    packages = wasm_packages([*course.packages, *sorted(for_the_cases)], _CHOICES)
    taught = course.taught_with(exercises)
    if manifest:
        shown, papers = handout.illustrations, list(map(manifest.paper, manifest.students))
    else:  # its questions are the lesson's worked examples
        shown = {each.id: str(widget(rubric.solutions, each)) for each in taught}
        papers = [lesson_paper(rubric.solutions, exercises)]
    handout = structs.replace(handout, illustrations={}, paper={} if manifest else papers[0])
    modules = [name for each in packages for name in each.modules]
    practice = list(handout.read_practice().values())
    data: Files = {
        HANDOUT_FILE: msgspec.json.encode(handout),
        SITE_FILE: msgspec.json.encode(Site(modules, dict(_typeset(handout, practice, papers)))),
    }
    if manifest:
        data[SHEETS_FILE] = class_sheets(manifest)

    app = _app_files(data)
    # Named by its contents, so that no cache mixes two exports.
    folder = f"app-{_digest(b''.join(app.values())).hex()[:10]}"
    libraries = library_files([*packages, *wasm_packages(["msgspec"], "")])
    values = {
        "handout": handout,
        "parts": taught,
        "illustrations": shown,
        "worked": {f"{e.id}.{q.id}" for e in exercises for q in e.questions if is_redrawn(e, q)},
        "folder": folder,
        "imports": import_map(),
        "settings": _settings(handout, practice, packages, modules, for_the_cases, libraries),
    }
    page = render("site/index.html", **values)
    own = {f"{folder}/{name}": content for name, content in app.items()}
    return {"index.html": _allowing_its_scripts(page), **own, **libraries}


def _typeset(
    handout: Handout, practice: list[Practice], papers: list[Paper]
) -> Iterator[tuple[str, str]]:
    for exercise in practice:
        workings = (p.working for probes in exercise.probes.values() for p in probes)
        yield from ((w.formula, str(prose.maths(w.formula))) for w in workings if w and w.formula)
    for asked in (asked for paper in papers for each in paper.values() for asked in each):
        if prose.may_be_markup(asked.text) and handout.set_id:
            yield asked.text, str(prose.inline_markdown(asked.text))


def _app_files(data: Files) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as folder:
        environment().compile_templates(
            folder,
            zip=None,
            filter_func=lambda name: (
                name.startswith(("pages/", "site/")) and name.endswith(".html")
            ),
        )
        templates = {
            f"{SITE_TEMPLATES}/{name}": text for name, text in files_under(Path(folder)).items()
        }
    return files_under(WEB / "src") | {
        "engine.zip": zipped(engine_sources() | python_files(_ENGINE_NEEDS)),
        "course.zip": zipped({**data, **templates}),
    }


def _settings(
    handout: Handout,
    practice: list[Practice],
    packages: list[WasmPackage],
    modules: list[str],
    for_the_cases: set[str],
    libraries: Mapping[str, object],
) -> dict[str, object]:
    def path_of(name: str) -> str:
        return next(path for path in libraries if path.startswith(f"lib/{name}-"))

    beside_the_code = " ".join(
        [
            *(each.scenarios.source for each in practice),
            *(
                data.decode(errors="replace")
                for name, data in handout.files.items()
                if name.endswith(".py")
            ),
        ]
    )
    return {
        "name": f"set {handout.set_id}" if handout.set_id else f"course {handout.title}",
        "setId": handout.set_id,
        "stubs": handout.stubs,
        "pyodide": path_of("pyodide").rpartition("/")[0],
        "unzip": path_of("fflate"),
        "msgspec": path_of("msgspec"),
        "packages": [path_of(each.name) for each in packages],
        "modules": modules,
        "alwaysNeeded": sorted(
            {*for_the_cases, *(name for name in modules if name in beside_the_code)}
        ),
    }


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def _allowing_its_scripts(page: str) -> str:
    """No other script can run in it, whatever feedback may hold."""
    scripts = re.findall(r"(?s)<script\b[^>]*>(.*?)</script>", page)
    digests = (base64.b64encode(_digest(each.encode())).decode() for each in scripts)
    return page.replace("INLINE-SCRIPTS", " ".join(f"'sha256-{each}'" for each in digests), 1)
