"""The half of `verify` about the checks: they pass right code, and fail and name wrong code."""

import ast
import functools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from grader.core.expected import Raises, instance
from grader.core.result import ExerciseResult
from grader.course.cases import CASES_FILE, fingerprint, read_frozen
from grader.course.model import Exercise
from grader.course.parts import Function
from grader.course.stubs import clean_stub
from grader.diagnosis.feedback import Feedback
from grader.diagnosis.misconceptions import Catalogue
from grader.marking.hidden import HiddenRubric
from grader.marking.marker import Marker
from grader.marking.student import Caller, in_process
from grader.runner.replies import Outcome
from grader.submission.model import Cell, Source, Submission

MOST_FOR_A_CONSTANT = 0.15
FEWEST_HIDDEN_CASES = 100


class CodeInspection:
    def __init__(self, exercise: Exercise, rubric: HiddenRubric, marker: Marker) -> None:
        self.exercise, self.rubric, self.marker = exercise, rubric, marker
        self.solutions, self.course = rubric.solutions, rubric.solutions.course
        self.private = functools.partial(self.course.private, exercise)

    def steps(self) -> list[Callable[[], Iterator[str]]]:
        return [self.cases, self.stub, self.reference, self.constants, self.mistakes]

    def cases(self) -> Iterator[str]:
        current = fingerprint(self.solutions, self.exercise)
        if read_frozen(self.solutions, self.exercise).drawn_from != current:
            yield f"{self.private(CASES_FILE)} is not current with inputs.py. Run `grader freeze`."
        calls: Counter[str] = Counter()

        def counting(name: str, packed: Sequence[bytes]) -> list[Outcome]:
            calls[name] += len(packed)
            return self._standing_in({})(name, packed)

        self._failed(counting)
        for name in self.exercise.functions:
            if calls[name] < (FEWEST_HIDDEN_CASES if current else 1):
                yield (
                    f"{self.private('checks.py')}: {name} is tried on {calls[name]} hidden cases. "
                    f"Give it {FEWEST_HIDDEN_CASES}: in inputs.py, "
                    "raise `hidden` or widen a strategy."
                )

    def stub(self) -> Iterator[str]:
        path = self.course.public(self.exercise, self.exercise.file)
        source = clean_stub(self.course, self.exercise).encode()
        self.solutions.reference(self.exercise)  # so that a broken one is reported as such
        ours = _signatures(source)
        for name, theirs in _signatures(self.private(self.exercise.file).read_bytes()).items():
            if name in self.exercise.functions and ours[name] != theirs:
                yield (
                    f"{path} has {name}({ours[name]}), and the reference {name}({theirs}). "
                    "Make them agree."
                )
        # The import makes the grader run the stub, as it will once a student has touched it.
        for item in self._marked({self.exercise.id: source + b"\nimport sys\n"}).items:
            if item.status != "missing":
                yield (
                    f"{path} is '{item.status}' on check {item.id}, not 'missing'. "
                    "Make the check call the student's function."
                )

    def reference(self) -> Iterator[str]:
        sheet = self._marked(self.solutions.sources(*self.course.lineage(self.exercise)))
        troubles = [note.message for note in sheet.notes]
        troubles += [
            f"It fails {item.id}: {item.summary}" for item in sheet.items if item.needs_work
        ]
        if troubles:
            yield (
                f"{self.private(self.exercise.file)} does not work as a student's code. "
                f"{troubles[0]} "
                "Does it import something that is not in 'needs' or 'packages'?"
            )

    def constants(self) -> Iterator[str]:
        checks, probes = self.rubric.checks(self.exercise), self.rubric.probes(self.exercise)
        answers = [instance(probe.expected) for each in probes.values() for probe in each]
        by_text = {repr(answer): answer for answer in answers}
        commonest = [by_text[text] for text, _ in Counter(map(repr, answers)).most_common(4)]
        for guess in (Raises(ValueError), None, 0, 1, *commonest):
            failed = self._failed(
                self._standing_in(dict.fromkeys(self.exercise.functions, _always(guess)))
            )
            earned = sum(check.weight for check in checks if check.id not in failed)
            if (
                share := earned / sum(check.weight for check in checks)
            ) > MOST_FOR_A_CONSTANT + 1e-9:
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
            name = f"{self.private('mistakes.py')}: {mistake.behaviour.__name__}"
            caller = self._standing_in({mistake.of: mistake})
            failed = self._failed(caller)
            feedback = Feedback(self.exercise, self.rubric, caller)
            found = {each.id for each in feedback.diagnose(failed, catalogues)}
            if not failed:
                yield f"{name} earns full marks. Add a family of inputs that shows it."
            elif not found.issuperset(each.id for each in mistake.diagnoses):
                yield (
                    f"{name} is diagnosed as {', '.join(sorted(found)) or 'nothing'}. "
                    "Add a practice example that tells it from the right answer and the others."
                )

    def _standing_in(self, functions: dict[str, Function]) -> Caller:
        return in_process(vars(self.solutions.reference(self.exercise)) | functions)

    def _failed(self, caller: Caller) -> list[str]:
        judge = functools.partial(self.rubric.judge, self.exercise)
        checks = self.rubric.checks(self.exercise)
        return [check.id for check in checks if judge(check, caller).status != "passed"]

    def _marked(self, sources: dict[str, bytes]) -> ExerciseResult:
        modules = {name: Source(f"{name}.py", (Cell(source),)) for name, source in sources.items()}
        submission = Submission(modules, {self.exercise.id: self.exercise.id})
        return self.marker.mark("", submission, [self.exercise], {})[0].exercises[0]


def _always(value: Any) -> Function:
    return lambda *arguments: value


def _signatures(source: bytes) -> dict[str, str]:
    """Each function's parameters and defaults, without their annotations."""
    functions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    for node in (part for function in functions for part in ast.walk(function.args)):
        if isinstance(node, ast.arg):
            node.annotation = None
    return {function.name: ast.unparse(function.args) for function in functions}
