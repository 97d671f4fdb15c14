"""The rubric of a whole course: pytest checks, run on hidden cases, against the reference."""

import functools
from collections.abc import Callable, Sequence

from msgspec import structs

from grader.core import codec
from grader.core.errors import CourseError, SandboxError
from grader.core.outcome import Batch, LazyCaller
from grader.core.practice import Check, Curve, Diagram, Practice, Probe, Scenarios
from grader.core.values import Raises
from grader.course.cases import Cases, Families, read_frozen
from grader.course.model import Course, Exercise
from grader.course.parts import Family
from grader.course.slices import needed_for
from grader.course.solutions import Solutions
from grader.marking.checks import CollectedCheck, collect_checks
from grader.marking.recording import BatchCollector, Recorder, practice_from
from grader.marking.rubric import Loan, MismatchError, Rubric, Verdict, status_of
from grader.marking.stand_in import Reference, StandIn
from grader.marking.student import CheckRun, StudentCode


class ExerciseChecks:
    """One exercise's checks and what they need, each part worked out when first used."""

    def __init__(
        self, solutions: Solutions, exercise: Exercise, collected: dict[str, CollectedCheck]
    ) -> None:
        self.solutions, self.exercise, self._collected = solutions, exercise, collected
        self.path = solutions.course.private(exercise, "checks.py")
        self.checks = [each.check for each in collected.values()]
        if not self.checks:
            raise CourseError(f"{self.path} has no checks. Add a function named test_something.")
        if name := next((each.id for each in exercise.questions if each.id in collected), ""):
            raise CourseError(f"{self.path}: test_{name} has a question's id. Rename one of them.")
        self.reference = Reference(solutions, exercise)
        self.frozen = read_frozen(solutions, exercise)
        self.hidden = Families(self.frozen, hidden=True)
        self._stand_in = StandIn(solutions, exercise)
        self._proven: set[str] = set()

    def run(self, check: Check, run: CheckRun, cases: Families) -> BaseException | None:
        """Returns what the check raised."""
        values = {"student": StudentCode(run), "reference": self.reference.code, "cases": cases}
        with self.solutions.among_the_files():
            return self._collected[check.id].run(**values)

    def run_on_reference(self, check: Check, run: CheckRun, cases: Families) -> None:
        if not (failure := self.run(check, run, cases)):
            return
        was_to_raise = isinstance(failure, MismatchError) and isinstance(failure.expected, Raises)
        if run.last and run.last.trouble and not was_to_raise:
            failure = self._stand_in.last_error or failure  # it has the reference's own line
        said = self.solutions.fault(self.path, failure)
        raise CourseError(f"The reference does not pass test_{check.id}. {said}")

    def prove(self, check: Check) -> None:
        """Before a check counts against anybody in an unusual way, the reference must pass it."""
        if check.id not in self._proven:
            self.run_on_reference(check, CheckRun(self._stand_in, self.reference), self.hidden)
            self._proven.add(check.id)

    @functools.cached_property
    def batches(self) -> list[Batch]:
        collector = BatchCollector(self._stand_in, self.reference)
        for check in self.checks:
            self.run_on_reference(check, collector, self.hidden)
        return collector.batches

    @functools.cached_property
    def recorders(self) -> dict[str, Recorder]:
        cases = Families(self.frozen, hidden=False)
        workings = self.solutions.workings(self.exercise)
        recorders = {}
        for check in self.checks:
            recorders[check.id] = Recorder(self._stand_in, self.reference, workings)
            self.run_on_reference(check, recorders[check.id], cases)
        return recorders

    @functools.cached_property
    def probes(self) -> dict[str, list[Probe]]:
        return {
            check: recorder.finish(self._collected[check].function)
            for check, recorder in self.recorders.items()
        }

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
        with self.solutions.blamed(self.path.with_name("working.py")):
            heights, _ = Cases(curve.batch.calls).answers(getattr(self.reference.code, curve.of))
        return structs.replace(curve, expected=heights)


class HiddenRubric(Rubric):
    def __init__(self, course: Course, exercises: Sequence[Exercise]) -> None:
        super().__init__()
        self.solutions = Solutions(course)
        with self.solutions.among_the_files():
            self._collected = collect_checks(self.solutions, exercises)
        self._references: dict[tuple[Loan, ...], list[tuple[str, str]]] = {}
        self._loaded: dict[str, ExerciseChecks] = {}

    def of(self, exercise: Exercise) -> ExerciseChecks:
        if exercise.id not in self._loaded:
            collected = self._collected[exercise.id]
            self._loaded[exercise.id] = ExerciseChecks(self.solutions, exercise, collected)
        return self._loaded[exercise.id]

    def covers(self, exercise: Exercise) -> bool:
        return exercise.id in self._collected

    def checks(self, exercise: Exercise) -> list[Check]:
        return self.of(exercise).checks

    def judge(self, exercise: Exercise, check: Check, caller: LazyCaller) -> Verdict:
        checks = self.of(exercise)
        run = CheckRun(caller, checks.reference)
        failure = checks.run(check, run, checks.hidden)
        if failure is None:
            return Verdict("passed", None, run.called)
        if isinstance(failure, SandboxError):
            raise failure
        status = status_of(run.last, exercise)
        if isinstance(failure, MismatchError):
            # Its traceback would keep all of this student's work in memory.
            return Verdict(status, failure.with_traceback(None), run.called)
        checks.prove(check)
        return Verdict(status, None, run.called)

    def practice(self, exercise: Exercise) -> Practice:
        return self.of(exercise).practice

    def probes(self, exercise: Exercise) -> dict[str, list[Probe]]:
        return self.of(exercise).probes  # without the misconceptions, which are slow

    def batches(self, exercise: Exercise) -> list[Batch]:
        return self.of(exercise).batches

    def scenarios(self, exercise: Exercise) -> Scenarios:
        return self.solutions.scenarios(exercise)

    def figures(self, exercise: Exercise) -> list[Curve | Diagram]:
        return self.of(exercise).figures

    def imports(self, exercise: Exercise) -> set[str]:
        imports = super().imports(exercise)
        if "pandas" in imports and "pandas" not in self.solutions.course.packages:
            raise CourseError(
                f"{self.of(exercise).path} passes a Series or a DataFrame. "
                "Add pandas to 'packages' in course.yaml."
            )
        return imports

    def references(self, loans: tuple[Loan, ...]) -> list[tuple[str, str]]:
        """Only the statements that the loans need: student code can read all that is sent."""
        if loans not in self._references:
            course = self.solutions.course
            lenders = {
                e.id for loan in loans for e in course.lineage(course.exercise(loan.exercise))
            }
            sources = self.solutions.sources(*course.select(sorted(lenders)))
            needed = needed_for((loan.function for loan in loans), sources)
            self._references[loans] = [
                (name, "\n".join(each.text for each in needed if each.module == name))
                for name in sources
            ]
        return self._references[loans]

    def search(
        self, exercise: Exercise, check: Check, fails: Callable[[Probe], bool]
    ) -> Probe | None:
        from grader.course.strategies import smallest  # Hypothesis is slow to import

        checks = self.of(exercise)
        checks.prove(check)
        families = self.solutions.declared(exercise, "inputs.py", Family)

        def may_be_shown(probe: Probe) -> bool:
            return probe.packed not in self._hidden_calls and fails(probe)

        with self.solutions.among_the_files():
            for (_, name), probe_of in checks.recorders[check.id].makers.items():
                if name in families and (found := smallest(families[name], probe_of, may_be_shown)):
                    return found
        return None

    @functools.cached_property
    def _hidden_calls(self) -> set[bytes]:
        """Of the whole course, since exercises share their inputs."""
        return {
            codec.pack(codec.unpack_call(bytes(case)))
            for exercise in self.solutions.course.exercises
            for family in read_frozen(self.solutions, exercise).families.values()
            for case in family.hidden
        }
