"""`python -m benchmarks [class] [student] [large] ...`: every part by default. Linux only."""

import itertools
import json
import os
import random
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter

import msgspec
import pexpect

from benchmarks import peers
from benchmarks.mutants import mutants_of
from benchmarks.timing import (
    GRADER,
    allow_bytecode,
    grader,
    medians,
    seconds,
    seconds_and_megabytes,
)
from grader.core.files import write_new
from grader.core.paths import BUNDLED
from grader.core.result import Result
from grader.core.zips import zipped
from grader.course.loader import load_course
from grader.course.solutions import Solutions
from tests.browsing import chromium, hosted, type_code
from tests.synthetic import CORE, build_class, submission, usual_submission

ONLY = ("--only", ",".join(CORE))
SAVES = 20
_ENDLESS = "\ndef proportions(counts):\n    i = 0\n    while i < len(counts):\n        i = i * 1\n"
_SECONDS_TO_A_VERDICT = """() => new Promise((resolve) => {
    const start = performance.now();
    new MutationObserver(() => resolve((performance.now() - start) / 1000))
        .observe(document.querySelector("#entropy .feedback .details"), { childList: true });
    document.querySelector("#entropy [data-action=check]").click();
})"""


def report(title: str, times: dict[str, float]) -> None:
    ours = next(iter(times.values()))
    print(title)
    for name, time in times.items():
        print(f"  {name:44} {time:8.3f} s" + f" {time / ours:6.2f}x" * (len(times) > 1), flush=True)


def time_classes(base: Path) -> None:
    commands, out = peers.set_up(base / "peers"), base / "out"
    kinds = {"usual": usual_submission, "hard": submission}
    for kind, (size, runs) in itertools.product(kinds, ((40, 7), (400, 3))):
        students = build_class(base / f"{kind}{size}", size, kinds[kind])
        tasks: dict[str, Callable[[], object]] = {
            "grader": partial(grader, "grade", students, "--out", out, *ONLY)
        }
        tasks |= {
            name: partial(peers.mark_class, command, students, out)
            for name, command in commands.items()
            if size == 40 or name == "gradescope-utils"  # the faster by far
        }
        if size == 40:
            medians(tasks, 1, out)  # so that every side has its bytecode
            _confirm_agreement(tasks["grader"], commands["gradescope-utils"], students, out)
        report(f"The {kind} class of {size}", medians(tasks, runs, out))


def _confirm_agreement(
    grade: Callable[[], object], peer: list[str], students: Path, out: Path
) -> None:
    """The race is fair only if both sides find the same failures. Follow-through is ours alone."""
    shutil.rmtree(out)
    grade()
    for student in students.iterdir():
        stored = (out / "students" / student.name / "result.json").read_bytes()
        result = msgspec.json.decode(stored, type=Result)
        ours = sum(item.is_simply_right for each in result.exercises for item in each.items)
        if ours != json.loads(peers.mark_one(peer, student))["score"]:
            raise RuntimeError(f"the two sides disagree on {student.name}")


def time_one_student(base: Path) -> None:
    commands, out = peers.set_up(base / "peers"), base / "out"
    students = build_class(base / "class", 12, usual_submission)
    folders = sorted(students.iterdir())

    def each_of(mark: Callable[[Path], object]) -> Callable[[], object]:
        return lambda: [mark(folder) for folder in folders]

    tasks = {"grader check": each_of(lambda folder: grader("check", folder, *ONLY))}
    tasks |= {name: each_of(partial(peers.mark_one, command)) for name, command in commands.items()}
    report(
        "One submission, cold",
        {name: time / len(folders) for name, time in medians(tasks, 5, out).items()},
    )
    grader("start", work := base / "work", *ONLY)
    report("watch", {"save to verdict, in a terminal": _time_watch(work)})
    for arguments in (["--help"], ["hint", "entropy", "--in", str(work)]):
        report("Start-up", medians({arguments[0]: partial(grader, *arguments)}, 15, out))


def _save(work: Path, number: int) -> str:
    """Saves a wrong entropy, and returns what its verdict will say."""
    log, says = [("log", "nats"), ("log10", "base 10")][number % 2]
    (work / "entropy.py").write_text(submission(0)["entropy.py"].replace("log2", log))
    return says


def _time_watch(work: Path) -> float:
    with pexpect.spawn(GRADER, ["watch", str(work)]) as terminal:
        terminal.delayafterread = None
        terminal.expect("q quit")

        def save_and_wait(number: int) -> None:
            terminal.expect(_save(work, number))

        return statistics.median(seconds(partial(save_and_wait, n)) for n in range(SAVES))


def time_large(base: Path) -> None:
    for size in (400, 4000):
        students = build_class(base / f"class{size}", size, usual_submission)
        time, memory = seconds_and_megabytes("grade", students, "--out", base / f"out{size}", *ONLY)
        print(f"Class of {size}: {time:.1f} s, {1000 * time / size:.1f} ms each, {memory:.0f} MB")
    for size in (100, 1000):
        time, memory = seconds_and_megabytes("generate", base / f"set{size}", "--students", size)
        download = (base / f"set{size}" / "handout.zip").stat().st_size / 1e6
        print(f"generate for {size}: {time:.1f} s, {memory:.0f} MB; handout.zip {download:.1f} MB")
        corrected = shutil.copytree(base / f"set{size}/private/course", base / f"corrected{size}")
        with (corrected / "solutions" / "slips.py").open("a") as shared:
            shared.write("# Any question could use this file, so every key is worked out again.\n")
        time, memory = seconds_and_megabytes("amend", base / f"set{size}", "--course", corrected)
        print(f"amend for {size}: {time:.1f} s, {memory:.0f} MB")


def _ten_copies(course: Path, folder: Path) -> Path:
    """A course in which each exercise also stands under nine more names."""
    shutil.copytree(course, folder)
    for original in (
        path.parent for path in course.glob("*/*/*") if path.name in ("exercise.yaml", "inputs.py")
    ):
        for number in range(9):
            copy = folder / original.parent.name / f"{original.name}{number}"
            shutil.copytree(original, copy)
            if (module := copy / f"{original.name}.py").exists():
                module.rename(copy / f"{copy.name}.py")
    return folder


def time_commands(base: Path) -> None:
    out = base / "out"
    grader("new", "course", course := base / "course")
    tasks: dict[str, Callable[[], object]] = {
        "start": partial(grader, "start", out),
        "lesson": partial(grader, "lesson", "--out", out / "lesson.html"),
        "verify": partial(grader, "verify"),
        "verify --seeds 250": partial(grader, "verify", "--seeds", 250),
        "freeze --fresh": partial(grader, "freeze", "--fresh", "--course", course),
    }
    tenfold = _ten_copies(course, base / "tenfold")
    tasks["lesson, 130 exercises"] = partial(
        grader, "lesson", "--out", out / "a.html", "--course", tenfold
    )
    tasks["freeze --fresh, 130 exercises"] = partial(
        grader, "freeze", "--fresh", "--course", tenfold
    )
    references = {
        path.name: path.read_text()
        for path in BUNDLED.glob("solutions/*/*.py")
        if path.stem == path.parent.name
    }
    for size in (40, 400):
        works = [usual_submission(number) for number in range(size)]
        canvas = {
            f"roe{n}_{n + 100}_{n}{at}_{name}": text
            for n, work in enumerate(works)
            for at, (name, text) in enumerate(work.items())
        }
        write_new(base, {f"canvas{size}.zip": zipped(canvas)})
        for number, work in enumerate(works):
            write_new(base / f"full{size}" / str(number), references | work)
            cells = [{"cell_type": "code", "source": work[f"{name}.py"]} for name in CORE]
            write_new(
                base / f"notebooks{size}",
                {f"s{number}.ipynb": json.dumps({"nbformat": 4, "cells": cells})},
            )
        grader("generate", problem_set := base / f"set{size}", "--students", size)
        tasks |= {
            f"grade {size}, full course": partial(
                grader, "grade", base / f"full{size}", "--out", out
            ),
            f"grade {size}, Canvas zip": partial(
                grader, "grade", base / f"canvas{size}.zip", "--out", out, *ONLY
            ),
            f"grade {size}, notebooks": partial(
                grader, "grade", base / f"notebooks{size}", "--out", out, *ONLY
            ),
            f"export gradescope, {size} students": partial(
                grader, "export", "gradescope", out / "a.zip", "--set", problem_set
            ),
            f"export github, {size} students": partial(
                grader, "export", "github", out, "--set", problem_set
            ),
        }
    tasks["check, full course"] = partial(grader, "check", base / "full40" / "1")
    for name, task in tasks.items():
        print(f"{name:36} {medians({name: task}, 3, out)[name]:7.2f} s", flush=True)


def time_site(base: Path) -> None:
    print(f"export site: {seconds(partial(grader, 'export', 'site', base / 'site')):.1f} s")
    size = sum(path.stat().st_size for path in (base / "site").rglob("*") if path.is_file())
    right = submission(0)["entropy.py"]
    with chromium() as browser, hosted(base / "site") as address:
        assert browser, "Chromium is needed"
        times: dict[str, list[float]] = {"text": [], "first verdict": [], "later verdicts": []}
        for _ in range(5):
            page, start = browser.new_context().new_page(), perf_counter()
            page.goto(f"{address}#entropy", wait_until="commit")
            page.wait_for_selector("#entropy-title")
            times["text"].append(perf_counter() - start)
            for log in ("log", "log2", "log10", "log", "log2"):
                type_code(page, "entropy", right.replace("log2", log))
                took = page.evaluate(_SECONDS_TO_A_VERDICT)
                is_first = len(times["first verdict"]) < len(times["text"])
                times["first verdict" if is_first else "later verdicts"].append(
                    perf_counter() - start if is_first else took
                )
                page.wait_for_selector("#entropy .feedback[aria-busy=false]")
            page.context.close()
    for name, each in times.items():
        print(f"Site, {name}: {statistics.median(each):.3f} s")
    print(f"Site: {size / 1e6:.1f} MB")


def time_wasm(base: Path) -> None:
    os.environ["GRADER_ISOLATION"] = "wasm"
    grader("check", build_class(base / "first", 1) / "s0000", *ONLY)  # makes the runtime
    for kind, make in {"usual": usual_submission, "hard": submission}.items():
        arguments = ("grade", build_class(base / kind, 40, make), "--out", base / f"{kind}-out")
        took = seconds(partial(grader, *arguments, *ONLY))
        print(f"The {kind} class of 40, under wasm: {took:.1f} s")
    del os.environ["GRADER_ISOLATION"]


def time_full_course(base: Path) -> None:
    """A third have a mutant of one reference, which no misconception need describe. 3% loop."""
    course = load_course(BUNDLED)
    solutions, rng = Solutions(course), random.Random(0)
    right = {f"{name}.py": text for name, text in solutions.sources(*course.exercises).items()}
    mutants = {f"{e.id}.py": list(mutants_of(solutions, e)) for e in course.exercises if e.code}
    endless = {"proportions.py": right["proportions.py"] + _ENDLESS}
    for number in range(300):
        name = rng.choice(sorted(mutants))
        own = (
            endless
            if number % 33 == 1
            else {}
            if number % 3
            else {name: rng.choice(mutants[name]).source}
        )
        write_new(base / "class" / f"s{number}", right | own)
    write_new(base / "right", right)
    write_new(base / "endless", right | endless)
    took = {name: seconds(partial(grader, "check", base / name)) for name in ("right", "endless")}
    print(f"One endless function adds {took['endless'] - took['right']:.1f} s")
    time = seconds(partial(grader, "grade", base / "class", "--out", base / "out"))
    print(f"The full course, 300 students: {time:.1f} s")


PARTS = {
    "wasm": time_wasm,
    "full": time_full_course,
    "site": time_site,
    "class": time_classes,
    "student": time_one_student,
    "large": time_large,
    "commands": time_commands,
}

if __name__ == "__main__":
    allow_bytecode()
    for part in sys.argv[1:] or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            PARTS[part](Path(folder))
