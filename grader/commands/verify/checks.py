"""The half of `verify` about the checks: they pass right code, and fail and name wrong code."""

import functools
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from grader.core import codec
from grader.core.expected import instance
from grader.core.outcome import Batch, Caller, Outcome
from grader.core.practice import Practice
from grader.core.result import ExerciseResult
from grader.core.values import Raises
from grader.course.cases import CASES_FILE, is_current, read_frozen
from grader.course.model import Exercise
from grader.course.parts import Function
from grader.course.stubs import clean_stub, signatures
from grader.diagnosis.describe import value_text
from grader.diagnosis.feedback import Feedback
from grader.diagnosis.misconceptions import Catalogue
from grader.marking.hidden import HiddenRubric
from grader.marking.marker import Marker
from grader.marking.rubric import PracticeRubric, Rubric
from grader.marking.stand_in import StandIn
from grader.runner.protocol import Runner
from grader.submission.choosing import submission_of

FEWEST_HIDDEN_CASES = 100
_OTHER_WAYS = ", give the other checks more weight, or raise `max_constant_percent` in course.yaml"


class CodeInspection:
    def __init__(self, exercise: Exercise, rubric: HiddenRubric, runner: Runner) -> None:
        self.exercise, self.rubric, self.runner = exercise, rubric, runner
        self.solutions, self.course = rubric.solutions, rubric.solutions.course
        self.private = functools.partial(self.course.private, exercise)

    def steps(self) -> list[Callable[[], Iterator[str]]]:
        return [self.frozen, self.checks]

    def frozen(self) -> Iterator[str]:
        if not is_current(
            read_frozen(self.solutions, self.exercise), self.solutions, self.exercise
        ):
            yield f"{self.private(CASES_FILE)} is not current with inputs.py. Run `grader freeze`."

    def checks(self) -> Iterator[str]:
        """A broken check would make every later finding wrong, so it is reported alone."""
        for check in self.rubric.checks(self.exercise):
            self.rubric.of(self.exercise).prove(check)
        if faults := list(self.stub()):
            yield from faults
            return
        for step in (self.counts, self.reference, self.constants, self.mistakes):
            yield from step()

    def counts(self) -> Iterator[str]:
        calls: Counter[str] = Counter()
        reference, scenarios = self._standing_in(), self.rubric.scenarios(self.exercise)

        def counting(batch: Batch) -> list[Outcome]:
            for name in scenarios.functions_behind(batch.function) or self.exercise.functions:
                calls[name] += len(batch.calls)
            return reference(batch)

        self._failed(counting)
        fewest = FEWEST_HIDDEN_CASES if self.private("inputs.py").is_file() else 1
        for name in self.exercise.functions:
            if calls[name] < fewest:
                yield (
                    f"{self.private('checks.py')}: {name} is tried on {calls[name]} hidden cases. "
                    f"Give it {FEWEST_HIDDEN_CASES}: in inputs.py, "
                    "raise `hidden` or widen a strategy."
                )

    def stub(self) -> Iterator[str]:
        path = self.course.public(self.exercise, self.exercise.file)
        source = clean_stub(self.course, self.exercise)
        ours = signatures(source)
        for name, theirs in signatures(self.private(self.exercise.file).read_bytes()).items():
            if (
                name.partition(".")[0] in self.exercise.functions
                and ours.get(name, theirs) != theirs
            ):
                yield (
                    f"{path} has {name}({ours[name]}), and the reference {name}({theirs}). "
                    "Make them agree."
                )
        # The import makes the grader run the stub, as it will once a student has touched it.
        touched = {self.exercise.id: source + "\nimport sys\n"}
        for item in self._marked(touched, self.rubric).items:
            if item.status != "missing":
                yield (
                    f"{path} is '{item.status}' on check {item.id}, not 'missing'. "
                    "Make the check call the student's function."
                )

    def reference(self) -> Iterator[str]:
        """As a student's code: with the hidden checks, and then in a handout."""
        sources = self.solutions.sources(*self.course.lineage(self.exercise))
        stored = msgspec.json.encode(self.rubric.practice(self.exercise).encoded())
        handout = PracticeRubric(
            {self.exercise.id: msgspec.json.decode(stored, type=Practice).decoded()}
        )
        advice = {
            self.rubric: "Mend it, or the exercise's 'needs' or 'packages', 'files' or 'forbid'.",
            handout: "That is in a handout. Does it give the same result every time?",
        }
        for rubric, fix in advice.items():
            sheet = self._marked(sources, rubric)
            troubles = [note.message for note in sheet.notes if note.location]
            troubles += [
                f"It fails {each.id}: {each.summary}" for each in sheet.items if each.needs_work
            ]
            if troubles:
                path = self.private(self.exercise.file)
                yield f"{path} does not work as a student's code. {troubles[0]} {fix}"
                return

    def constants(self) -> Iterator[str]:
        checks, probes = self.rubric.checks(self.exercise), self.rubric.probes(self.exercise)
        answers = Counter(
            codec.pack(instance(p.expected)) for each in probes.values() for p in each
        )
        commonest = [codec.unpack(packed) for packed, _ in answers.most_common(4)]
        names = self.rubric.of(self.exercise).reference.names
        for guess in (Raises(ValueError), None, 0, 1, *commonest):
            failed = self._failed(self._standing_in(**dict.fromkeys(names, _always(guess))))
            passed = [check for check in checks if check.id not in failed]
            percent = 100 * sum(c.weight for c in passed) / sum(c.weight for c in checks)
            if percent > self.course.max_constant_percent + 1e-7:
                what = (
                    f"raising {guess.name}"
                    if isinstance(guess, Raises)
                    else f"returning {value_text(guess, length=60)}"
                )
                yield (
                    f"{self.private('checks.py')}: always {what} passes "
                    f"{', '.join(f'test_{check.id}' for check in passed)}, and so earns "
                    f"{percent:.0f}%, where {self.course.max_constant_percent:g}% is allowed. "
                    f"Add cases with other answers{_OTHER_WAYS if failed else ''}."
                )
                return

    def mistakes(self) -> Iterator[str]:
        catalogues: dict[str, Catalogue] = {}
        for mistake in self.solutions.mistakes(self.exercise):
            if mistake.of not in self.rubric.of(self.exercise).reference.names:
                continue
            name = f"{self.private('mistakes.py')}: {mistake.behaviour.__name__}"
            caller = self._standing_in(**{mistake.of: mistake.behaviour})
            failed = self._failed(caller)
            feedback = Feedback(self.exercise.id, self.rubric.practice(self.exercise), caller)
            found = {each.id for each in feedback.diagnose(failed, catalogues)}
            if not failed:
                yield f"{name} earns full marks. Add a family of inputs that shows it."
            elif not found.issuperset(each.id for each in mistake.diagnoses):
                yield (
                    f"{name} is diagnosed as {', '.join(sorted(found)) or 'nothing'}. "
                    "Add a practice example that tells it from the right answer and the others."
                )

    def _standing_in(self, /, **replaced: Function) -> Caller:
        return StandIn(self.solutions, self.exercise, **replaced)

    def _failed(self, caller: Caller) -> list[str]:
        judge = functools.partial(self.rubric.judge, self.exercise)
        checks = self.rubric.checks(self.exercise)
        return [check.id for check in checks if judge(check, caller).status != "passed"]

    def _marked(self, sources: dict[str, str], rubric: Rubric) -> ExerciseResult:
        submission = submission_of(sources, self.course.functions)
        marker = Marker(self.course, rubric, self.runner)
        return marker.mark("", submission, [self.exercise], {})[0].exercises[0]


def _always(value: Any) -> Function:
    return lambda *arguments, **keywords: value
