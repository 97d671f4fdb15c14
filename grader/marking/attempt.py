"""One attempt at marking one submission's code.

Workers are kept apart by what they have seen. The first loads the code and tries some practice
cases, and from the moment that it is given a hidden case, only statuses leave it. Follow-through
uses a second, which holds references. Any further feedback comes from a third, which sees neither.
"""

import functools
from collections.abc import Sequence
from contextlib import closing

from grader.core.outcome import LazyCaller
from grader.core.practice import Check
from grader.core.result import RIGHT, Evidence, ExerciseResult, Item, Location, Note
from grader.course.model import Exercise, Outline
from grader.diagnosis.describe import outcome_text
from grader.diagnosis.feedback import Feedback
from grader.diagnosis.misconceptions import Catalogue
from grader.marking.first_look import FirstLook
from grader.marking.follow_through import FollowThrough
from grader.marking.forbidden import forbidden_use
from grader.marking.investigation import Detail, Investigation
from grader.marking.prefetching import Prefetched
from grader.marking.rubric import Rubric, Verdict
from grader.marking.work import Work
from grader.runner.protocol import Program, Runner

Catalogues = dict[str, dict[str, Catalogue]]  # by exercise and function, kept between students

_MOST_NOTES = 5
_CANNOT_TELL = (
    "Your result is not the model answer's, and more than one may be right. Practice cannot "
    "tell, so this check is marked after you hand in."
)


class Attempt:
    def __init__(
        self,
        work: Work,
        outline: Outline,
        rubric: Rubric,
        runner: Runner,
        catalogues: Catalogues,
        detail: Detail,
    ) -> None:
        self._work = work
        self._rubric, self._runner, self._catalogues = rubric, runner, catalogues
        self._verdicts: dict[str, dict[str, Verdict]] = {}
        self._follow_through = FollowThrough(work, outline, rubric, runner, self._verdicts)
        self.sheets: dict[str, ExerciseResult] = {}
        self.evidence = Evidence()
        self._investigation = Investigation(work, rubric, runner, detail, self.evidence)

    def mark(self, exercises: Sequence[Exercise]) -> None:
        self.sheets = {each.id: ExerciseResult(each.id, each.title, 0, 0, []) for each in exercises}
        coded = [each for each in exercises if each.code]
        started = [each for each in coded if self._work.has_started(each)]
        banned = {each.id: forbidden_use(each, self._work) for each in started}
        present = [each for each in started if not banned[each.id]]
        sources = self._work.sources
        sources.scenarios = {each.id: self._rubric.scenarios(each) for each in present}
        sources.imports = sorted({name for each in present for name in self._rubric.imports(each)})

        with closing(self._runner.open(sources)) as first:
            look = self._take_a_first_look(present, first)
            hidden = [(each.id, batch) for each in present for batch in self._rubric.batches(each)]
            ahead = Prefetched(first, hidden, look.look_wrong)
            for exercise in present:
                call = ahead.caller(exercise.id, functools.partial(first.call, exercise.id))
                self._verdicts[exercise.id] = self._judge(exercise, call)
        for exercise in coded:
            self._list_items(exercise, banned.get(exercise.id))
        with closing(self._runner.open(sources)) as clean:
            for exercise in present:
                sheet = self.sheets[exercise.id]
                inherited = self._follow_through.restore(exercise, self._failing(exercise), sheet)
                call = self._caller_for_feedback(exercise, look, clean, first.has_lost_a_worker)
                self._explain(exercise, call, clean, inherited)
        self._investigation.reveal()

    def _judge(self, exercise: Exercise, call: LazyCaller) -> dict[str, Verdict]:
        known = self._follow_through.without_waiting(exercise)
        return {
            check.id: known.get(check.id) or self._rubric.judge(exercise, check, call)
            for check in self._rubric.checks(exercise)
        }

    def _take_a_first_look(self, exercises: Sequence[Exercise], program: Program) -> FirstLook:
        """All that is shown of the first worker, taken before it has seen a hidden case."""
        program.load(*(each.id for each in exercises))
        look = FirstLook(exercises, self._rubric, program, self._follow_through.is_held_up)
        for name, pictures in look.pictures.items():
            self.sheets[name].pictures = pictures
        self._work.sources.fatal = dict(program.fatal)
        for trouble in program.skipped:
            owners = (each for each in exercises if self._work.owns(each, trouble.place))
            notes = self.sheets[next(owners, exercises[0]).id].notes
            preface = "" if trouble.kind == "syntax" else "This line was skipped. "
            if len(notes) < _MOST_NOTES:
                notes.append(Note(preface + trouble.message, self._work.locate(trouble.place)))
        return look

    def _list_items(self, exercise: Exercise, ban: tuple[str, Location | None] | None) -> None:
        checks, verdicts = self._rubric.checks(exercise), self._verdicts.get(exercise.id)
        summary, location = (RIGHT, None) if verdicts else ban or self._unstarted(exercise)
        shares = self._rubric.shares(exercise).values()
        for check, worth in zip(checks, shares, strict=True):
            status = verdicts[check.id].status if verdicts else "failed" if ban else "missing"
            score = worth if status == "passed" else 0.0
            item = Item(check.id, "check", status, score, worth, "", check.title, summary, location)
            if status == "ungraded":
                item.max_score, item.summary = 0.0, _CANNOT_TELL
                self.sheets[exercise.id].notes.append(Note(f'"{check.title}" {_CANNOT_TELL}'))
            self.sheets[exercise.id].items.append(item)

    def _unstarted(self, exercise: Exercise) -> tuple[str, Location | None]:
        if exercise.id not in self._work.homes:
            return f"No {exercise.file} was found.", None
        first = exercise.functions[0]
        return f"{first} is not written yet.", self._work.definition(exercise.id, first)

    def _failing(self, exercise: Exercise) -> list[tuple[Check, Item]]:
        pairs = zip(self._rubric.checks(exercise), self.sheets[exercise.id].items, strict=True)
        return [(check, item) for check, item in pairs if item.needs_work]

    def _caller_for_feedback(
        self, exercise: Exercise, look: FirstLook, clean: Program, has_crashed: bool
    ) -> LazyCaller:
        is_stuck = any(item.status == "timeout" for item in self.sheets[exercise.id].items)
        call = functools.partial(
            clean.call, exercise.id, one_by_one=has_crashed, short_wait=is_stuck
        )
        return look.practice.caller(exercise.id, call)

    def _explain(
        self, exercise: Exercise, call: LazyCaller, clean: Program, inherited: set[str]
    ) -> None:
        if not (failing := self._failing(exercise)):
            return
        sheet = self.sheets[exercise.id]
        feedback = Feedback(
            exercise.id,
            self._rubric.practice(exercise),
            call,
            self._work,
            self._follow_through.sound_functions(exercise),
        )
        wrong = [item for _, item in failing if item.status in ("failed", "error")]
        own = [item.id for item in wrong if item.id not in inherited]
        sheet.diagnoses = feedback.diagnose(own, self._catalogues.setdefault(exercise.id, {}))
        search = functools.partial(self._rubric.search, exercise)
        feedback.illustrate(failing, search)
        for item in wrong:
            if mismatch := self._verdicts[exercise.id][item.id].mismatch:
                seen = mismatch.case, outcome_text(mismatch.outcome)
                self.evidence.hidden_failures[exercise.id, item.id] = seen
        example = next((item.example for item in wrong if item.example), None)
        if example and not any(each.kind == "misconception" for each in sheet.diagnoses):
            gives = f"{example.call.splitlines()[-1]} gives {example.returned or 'an error'}"
            self.evidence.unexplained[exercise.id] = feedback.fingerprint(), gives
        waiting = self._follow_through.wait_for_earlier_work
        unexplained = [item.id for _, item in failing if (exercise.id, item.id) not in waiting]
        self._investigation.look_into(exercise, sheet, feedback, clean, unexplained)
        places = [d.location for d in sheet.diagnoses] + [item.location for _, item in failing]
        for listing in map(self._work.listing, dict.fromkeys(each for each in places if each)):
            if listing and listing not in sheet.listings:
                sheet.listings.append(listing)
