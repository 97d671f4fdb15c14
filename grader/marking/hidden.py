"""The rubric of a whole course: pytest checks, run on hidden cases, against the reference."""

import functools
from collections.abc import Callable, Sequence

from msgspec import structs

from grader.core.errors import CourseError, SandboxError
from grader.core.practice import Check, Practice, Probe
from grader.course.cases import Cases, Families, read_frozen
from grader.course.model import Course, Exercise
from grader.course.parts import Curve, Diagram, Family
from grader.course.solutions import Solutions
from grader.marking.checks import CollectedCheck, collect_checks
from grader.marking.recording import Recorder, practice_from
from grader.marking.rubric import Rubric, Verdict, status_of
from grader.marking.student import Caller, MismatchError, Student, in_process
from grader.runner.wire import Loan


class _Bench:
    """What one exercise's checks need, each part loaded when first used."""

    def __init__(
        self, solutions: Solutions, exercise: Exercise, collected: dict[str, CollectedCheck]
    ) -> None:
        self.solutions, self.exercise, self.collected = solutions, exercise, collected
        self.path = self.solutions.course.private(exercise, "checks.py")
        self.checks = [each.check for each in collected.values()]
        if not self.checks:
            raise CourseError(f"{self.path} has no checks. Add a function named test_something.")
        for name in {each.id for each in self.checks} & {each.id for each in exercise.questions}:
            raise CourseError(f"{self.path}: test_{name} has a question's id. Rename one of them.")
        self.reference = self.solutions.reference(exercise)
        self.frozen = read_frozen(self.solutions, exercise)
        self.hidden = Families(self.frozen, hidden=True)
        self.proven: set[str] = set()

    def run(self, check: Check, student: Student, cases: Families) -> BaseException | None:
        return self.collected[check.id].run(student=student, reference=self.reference, cases=cases)

    def run_on_reference(self, check: Check, student: Student, cases: Families) -> None:
        if failure := self.run(check, student, cases):
            said = self.solutions.fault(self.path, failure)
            raise CourseError(f"The reference does not pass test_{check.id}. {said}")

    def prove(self, check: Check) -> None:
        """Before a check counts against anybody in an unusual way, the reference must pass it."""
        if check.id not in self.proven:
            self.run_on_reference(check, Student(in_process(vars(self.reference))), self.hidden)
            self.proven.add(check.id)

    @functools.cached_property
    def recordings(self) -> dict[str, Recorder]:
        cases = Families(self.frozen, hidden=False)
        recordings = {check.id: Recorder(self.solutions, self.exercise) for check in self.checks}
        for check in self.checks:
            self.run_on_reference(check, recordings[check.id], cases)
        return recordings

    @functools.cached_property
    def probes(self) -> dict[str, list[Probe]]:
        return {check: recorder._probes for check, recorder in self.recordings.items()}

    @functools.cached_property
    def practice(self) -> Practice:
        with self.solutions.blamed(self.path):
            practice = practice_from(self.solutions, self.exercise, self.checks, self.probes)
        return structs.replace(practice, figures=self.figures)

    @functools.cached_property
    def figures(self) -> list[Curve | Diagram]:
        declared = functools.partial(self.solutions.declared, self.exercise, "working.py")
        return [*map(self._with_true_values, declared(Curve).values()), *declared(Diagram).values()]

    def _with_true_values(self, curve: Curve) -> Curve:
        cases = Cases(tuple(arguments) for _, arguments in curve.points)
        with self.solutions.blamed(self.path.with_name("working.py")):
            return structs.replace(curve, expected=cases.answers(getattr(self.reference, curve.of)))

    @functools.cached_property
    def loans(self) -> list[Loan]:
        sources = self.solutions.sources(*self.solutions.course.foundations(self.exercise))
        functions = self.solutions.course.functions
        return [(name, source, functions.get(name, [])) for name, source in sources.items()]


class HiddenRubric(Rubric):
    def __init__(self, course: Course, exercises: Sequence[Exercise]) -> None:
        self.solutions = Solutions(course)
        self._collected = collect_checks(self.solutions, exercises)
        self._benches: dict[str, _Bench] = {}

    def _bench(self, exercise: Exercise) -> _Bench:
        if exercise.id not in self._benches:
            self._benches[exercise.id] = _Bench(
                self.solutions, exercise, self._collected[exercise.id]
            )
        return self._benches[exercise.id]

    def prepare(self, exercises: Sequence[Exercise]) -> None:
        """Find a course's plainest faults now, and not once for each student."""
        for exercise in filter(self.covers, exercises):
            self._bench(exercise)

    def covers(self, exercise: Exercise) -> bool:
        return exercise.id in self._collected

    def checks(self, exercise: Exercise) -> list[Check]:
        return self._bench(exercise).checks

    def judge(self, exercise: Exercise, check: Check, caller: Caller) -> Verdict:
        bench, student = self._bench(exercise), Student(caller)
        failure = bench.run(check, student, bench.hidden)
        if failure is None:
            return Verdict("passed")
        if isinstance(failure, SandboxError):
            raise failure
        if not isinstance(failure, MismatchError):
            bench.prove(check)
        return Verdict(status_of(student._last, exercise), failure)

    def practice(self, exercise: Exercise) -> Practice:
        return self._bench(exercise).practice

    def probes(self, exercise: Exercise) -> dict[str, list[Probe]]:
        return self._bench(exercise).probes  # without the misconceptions, which are slow

    def figures(self, exercise: Exercise) -> list[Curve | Diagram]:
        return self._bench(exercise).figures

    def loans(self, exercise: Exercise) -> list[Loan]:
        return self._bench(exercise).loans

    def search(
        self, exercise: Exercise, check: Check, fails: Callable[[Probe], bool]
    ) -> Probe | None:
        from grader.course.strategies import smallest

        bench = self._bench(exercise)
        bench.prove(check)
        families = self.solutions.declared(exercise, "inputs.py", Family)
        for (_, family), probe_of in bench.recordings[check.id]._makers.items():
            if family in families and (found := smallest(families[family], probe_of, fails)):
                return found
        return None
