"""`python -m benchmarks.parity`: whether the WebAssembly sandbox gives the marks that Linux's does.

It grades the sample answers, the awkward class and a sample of the mutants under each.
"""

import json
import os
import tempfile
from pathlib import Path

from benchmarks.mutants import mutants_of
from benchmarks.timing import allow_bytecode, grader
from grader.core.files import write_new
from grader.core.paths import BUNDLED
from grader.course.loader import load_course
from grader.course.solutions import Solutions
from tests.commands.awkward import CASES
from tests.curriculum.sample_marking import SAMPLES, Sample, files_of
from tests.synthetic import CORE

_ONE_MUTANT_IN = 25


def differences(base: Path, only: str) -> None:
    marks = []
    for isolation in ("landlock", "wasm"):
        os.environ["GRADER_ISOLATION"] = isolation
        grader("grade", base / "class", "--out", base / isolation, "--only", only)
        results = (
            json.loads(path.read_bytes()) for path in (base / isolation).glob("students/*/*.json")
        )
        marks.append(
            {
                result["student"]: (
                    result["score"],
                    sorted({i["status"] for e in result["exercises"] for i in e["items"]}),
                )
                for result in results
            }
        )
    different = [name for name in sorted(marks[0]) if marks[0][name] != marks[1].get(name)]
    for name in different:
        print(f"  {name}: {marks[0][name]} on Linux, {marks[1].get(name)} under wasm")
    print(f"{base.name}: {len(different)} of {len(marks[0])} differ", flush=True)


def main(base: Path) -> None:
    course = load_course(BUNDLED)
    solutions = Solutions(course)
    for exercise in (each for each in course.exercises if each.code):
        samples = {f"sample{n}": s for n, s in enumerate(SAMPLES) if s.exercise == exercise.id}
        for n, mutant in enumerate(list(mutants_of(solutions, exercise))[::_ONE_MUTANT_IN]):
            samples[f"mutant{n}"] = Sample(exercise.id, "right", "", mutant.source)
        for student, sample in samples.items():
            files = {f"{name}.py": text for name, text in files_of(sample, solutions).items()}
            write_new(base / exercise.id / "class" / student, files)
        differences(base / exercise.id, exercise.id)
    for student, case in CASES.items():
        write_new(base / "awkward" / "class" / student, case.files)
        (base / "awkward" / "class" / student).mkdir(parents=True, exist_ok=True)
    differences(base / "awkward", ",".join(CORE))


if __name__ == "__main__":
    allow_bytecode()
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
