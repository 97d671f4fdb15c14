"""Proves a course sound: each fault is returned with its fix."""

import ast
import collections
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from grader.course.cases import fingerprint, read_frozen
from grader.course.expected import Raises, instance
from grader.course.loader import load_course
from grader.course.model import Exercise
from grader.course.parts import Function, Mistake
from grader.course.questions import Examiner
from grader.course.stubs import clean_stub
from grader.errors import CourseError, GraderError
from grader.marking.feedback import Feedback
from grader.marking.hidden import HiddenRubric, with_rubric
from grader.marking.marker import Marker
from grader.marking.misconceptions import Catalogue
from grader.marking.student import Caller, in_process
from grader.reports.prose import markdown, maths
from grader.result import ExerciseResult
from grader.sandbox.launcher import Launcher
from grader.sandbox.replies import Outcome
from grader.submission.model import Cell, Source, Submission
from grader.workflows.generate import variants_of
from grader.workflows.lesson import widget
from grader.workflows.parallel import in_parallel

MOST_FOR_A_CONSTANT = 0.15
FEWEST_HIDDEN_CASES = 100
_PRIVATE_NAMES = {"checks.py", "mistakes.py", "inputs.py", "working.py", "cases.json", "key.yaml"}


def verify(
    root: Path | None, only: Sequence[str], seeds: int, jobs: int | None
) -> dict[str, list[str]]:
    course = load_course(root)
    exercises = course.select(only)

    def examine(rubric: HiddenRubric) -> dict[str, list[str]]:
        marker = Marker(course, rubric, launcher)

        def faults(exercise: Exercise) -> tuple[str, list[str]]:
            return exercise.id, _Inspection(exercise, rubric, marker, seeds).faults()

        found = dict(
            in_parallel(faults, exercises[::-1], jobs, launcher.before_forking())
        )  # the slowest come last in a course
        return {each.id: found[each.id] for each in exercises}

    with Launcher(course.packages, [], course.limits) as launcher:
        try:
            return with_rubric(course, exercises, examine)
        except CourseError as error:
            return {"checks": [str(error)]}


class _Inspection:
    def __init__(
        self, exercise: Exercise, rubric: HiddenRubric, marker: Marker, seeds: int
    ) -> None:
        self.exercise, self.rubric, self.marker, self.seeds = exercise, rubric, marker, seeds
        self.solutions, self.course = rubric.solutions, rubric.solutions.course

    def faults(self) -> list[str]:
        steps: list[Callable[[], Iterator[str]]] = [self.privacy, self.questions, self.text]
        if self.exercise.code:
            steps += [self.frozen_cases, self.stub, self.reference, self.constants, self.mistakes]
        found: list[str] = []
        for step in steps:
            try:
                found.extend(step())
            except GraderError as error:
                found.append(str(error))
        return [fault.replace(f"{self.course.root}/", "") for fault in dict.fromkeys(found)]

    def private(self, name: str) -> Path:
        return self.course.private(self.exercise, name)

    def privacy(self) -> Iterator[str]:
        reference = self.solutions.sources(self.exercise).get(self.exercise.id, b"")
        functions = (
            [node for node in ast.parse(reference).body if isinstance(node, ast.FunctionDef)]
            if self.solutions.reference(self.exercise)
            else []
        )
        bodies = [
            _squeezed(ast.unparse(node.body[-1]))
            for node in functions
            if node.name in self.exercise.functions
        ]
        stub = self.course.public(self.exercise, self.exercise.file)
        for path in sorted(stub.parent.rglob("*")):
            if path.is_file() and path != stub and "__pycache__" not in path.parts:
                text = _squeezed(path.read_text("utf-8", "replace"))
                if path.name in _PRIVATE_NAMES or path.suffix == ".py":
                    yield (
                        f"{path} is private, and students may see exercises/. "
                        "Move it to solutions/."
                    )
                elif any(len(body) > 20 and body in text for body in bodies):
                    yield f"{path} quotes the reference solution. Take that out."
        for question in self.exercise.questions:
            if re.fullmatch(r"\s*([-+.\d]+|'.*'|\".*\")\s*", question.answer):
                yield (
                    f"{stub.with_name('exercise.yaml')}: "
                    f"question '{question.id}' gives its answer away. "
                    "Compute it with the reference, or put a choice's answer in key.yaml."
                )

    def questions(self) -> Iterator[str]:
        examiner = Examiner(self.solutions, self.exercise)
        for name in self.solutions.choice_keys(self.exercise).keys() - {
            q.id for q in self.exercise.questions
        }:
            yield (
                f"{self.private('key.yaml')}: there is no question '{name}'. Remove it, "
                "or mend its id."
            )
        used = [
            mistake
            for question in self.exercise.questions
            for mistake in examiner.mistakes(question)
        ]
        for mistake in self.solutions.mistakes(self.exercise):
            if mistake.of not in self.exercise.functions and mistake not in used:
                yield (
                    f"{self.named(mistake)} is of '{mistake.of}', which nothing asks for. "
                    "Mend its `of`."
                )
        variants = variants_of(self.rubric, self.exercise, {})
        for seed in range(self.seeds):
            variants.draw("verify", str(seed))

    def text(self) -> Iterator[str]:
        """Everything that is typeset can be."""
        paper = Examiner(self.solutions, self.exercise).lesson()
        probes = self.rubric.practice(self.exercise).probes.values() if self.exercise.code else []
        formulas = {probe.working.formula for each in probes for probe in each if probe.working}
        pages = [
            markdown(self.exercise.brief),
            *(markdown(q.text) for q in paper),
            *map(maths, formulas),
        ]
        for found in re.findall(r'<code class="bad-maths">(.*?)</code>', "".join(pages), re.DOTALL):
            yield (
                f"The formula {found} is not LaTeX that can be typeset. Mend it, "
                "or write \\$ for a dollar."
            )
        widget(self.solutions, self.exercise)

    def frozen_cases(self) -> Iterator[str]:
        if read_frozen(self.solutions, self.exercise).drawn_from != fingerprint(
            self.solutions, self.exercise
        ):
            yield (
                f"{self.private('cases.json')} is not current with inputs.py. Run `grader freeze`."
            )

    def stub(self) -> Iterator[str]:
        path = self.course.public(self.exercise, self.exercise.file)
        source = clean_stub(self.course, self.exercise).encode()
        self.solutions.reference(self.exercise)
        ours, theirs = (
            _signatures(source),
            _signatures(self.private(self.exercise.file).read_bytes()),
        )
        for name in self.exercise.functions:
            if ours[name] != theirs.get(name, ours[name]):
                yield (
                    f"{path} has {name}({ours[name]}), and the reference {name}({theirs[name]}). "
                    "Make them agree."
                )
        for item in self.marked({self.exercise.id: source}).items:
            if item.status != "missing":
                yield (
                    f"{path} is '{item.status}' on check {item.id}, not 'missing'. "
                    "Make the check call the student's function."
                )

    def reference(self) -> Iterator[str]:
        lenders = [*self.course.foundations(self.exercise), self.exercise]
        sources = {
            name: text for each in lenders for name, text in self.solutions.sources(each).items()
        }
        sheet = self.marked(sources)
        failures = [
            f"It fails {item.id}: {item.summary}" for item in sheet.items if item.needs_work
        ]
        for trouble in [*(note.message for note in sheet.notes), *failures][:1]:
            yield (
                f"{self.private(self.exercise.file)} does not work as a student's code. {trouble} "
                "Does it import something that is not in 'needs' or 'packages'?"
            )
        calls: collections.Counter[str] = collections.Counter()

        def counted(name: str, packed: Sequence[bytes]) -> list[Outcome]:
            calls[name] += len(packed)
            return self.standing_in({})(name, packed)

        self.failed(counted)
        for name in self.exercise.functions:
            if calls[name] < FEWEST_HIDDEN_CASES and self.private("inputs.py").exists():
                yield (
                    f"{name} is tried on {calls[name]} hidden cases. "
                    f"Give it {FEWEST_HIDDEN_CASES}: "
                    f"raise `hidden` or widen a strategy in {self.private('inputs.py')}."
                )

    def constants(self) -> Iterator[str]:
        practice = self.rubric.practice(self.exercise)
        seen = [instance(probe.expected) for probes in practice.probes.values() for probe in probes]
        commonest = collections.Counter(map(repr, seen)).most_common(4)
        guesses = [next(value for value in seen if repr(value) == text) for text, _ in commonest]
        total = sum(check.weight for check in practice.checks)
        for guess in (Raises(ValueError), None, 0, 1, *guesses):
            functions = dict.fromkeys(self.exercise.functions, _always(guess))
            failed = self.failed(self.standing_in(functions))
            share = sum(check.weight for check in practice.checks if check.id not in failed) / total
            if share > MOST_FOR_A_CONSTANT + 1e-9:
                what = (
                    f"raising {guess.name}" if isinstance(guess, Raises) else f"returning {guess!r}"
                )
                yield (
                    f"{self.private('checks.py')}: always {what} earns {share:.0%}, and may earn "
                    f"{MOST_FOR_A_CONSTANT:.0%}. Lower the weight of the checks that it passes."
                )
                return

    def mistakes(self) -> Iterator[str]:
        catalogues: dict[str, Catalogue] = {}
        for mistake in self.solutions.mistakes(self.exercise):
            if mistake.of not in self.exercise.functions:
                continue
            caller = self.standing_in({mistake.of: mistake})
            if not (failed := self.failed(caller)):
                yield (
                    f"{self.named(mistake)} earns full marks. Add a family of inputs that shows it."
                )
                continue
            found = {
                each.id
                for each in Feedback(self.exercise, self.rubric, caller).diagnose(
                    failed, catalogues
                )
            }
            if not {each.id for each in mistake.diagnoses} <= found:
                yield (
                    f"{self.named(mistake)} is diagnosed as "
                    f"{', '.join(sorted(found)) or 'nothing'}. Add a practice "
                    "example that tells it from the right answer and from the other mistakes."
                )

    def named(self, mistake: Mistake) -> str:
        return f"{self.private('mistakes.py')}: {mistake.behaviour.__name__}"

    def standing_in(self, functions: dict[str, Function]) -> Caller:
        return in_process(vars(self.solutions.reference(self.exercise)) | functions)

    def failed(self, caller: Caller) -> list[str]:
        checks = self.rubric.checks(self.exercise)
        return [
            each.id
            for each in checks
            if self.rubric.judge(self.exercise, each, caller).status != "passed"
        ]

    def marked(self, sources: dict[str, bytes]) -> ExerciseResult:
        modules = {name: Source(f"{name}.py", (Cell(source),)) for name, source in sources.items()}
        submission = Submission(modules, {self.exercise.id: self.exercise.id})
        return self.marker.mark("", submission, [self.exercise], {})[0].exercises[0]


def _always(value: Any) -> Function:
    return lambda *arguments: value


def _squeezed(text: str) -> str:
    return re.sub(r"""[\s'"()]""", "", text)


def _signatures(source: bytes) -> dict[str, str]:
    """Each function's parameters and defaults, without their annotations."""
    functions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    for node in (part for function in functions for part in ast.walk(function.args)):
        if isinstance(node, ast.arg):
            node.annotation = None
    return {function.name: ast.unparse(function.args) for function in functions}
