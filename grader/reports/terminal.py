"""A Result in the terminal: the score, then the one most useful thing to fix."""

import shutil
import sys
from collections.abc import Sequence

from grader.core.result import WRONG_VALUE, Example, ExerciseResult, Item, Location, Result, out_of
from grader.core.text import counted, plain_prose
from grader.reports.screen import Screen

_MOST_NOTES = 3


def report(
    result: Result, elsewhere: str, *, everything: bool = False, reveal: bool = False
) -> str:
    """`elsewhere` is the path to add to a suggested command."""

    def laid_out(working: bool) -> str:
        page = _Report(result, result.next_exercise, elsewhere, working)
        if everything:
            page.every_failure(reveal)
        elif page.item and page.item.status != "missing":
            page.first_failure()
        else:
            page.exercises()
        page.notes(everything)
        page.next_step()
        page.ways_on(everything)
        page.practice_reminder()
        return str(page.screen)

    text = laid_out(working=True)
    return text if everything or _fits(text) else laid_out(working=False)


def watching(result: Result, current: str, elsewhere: str, news: str, hints: Sequence[str]) -> str:
    focus = next((each for each in result.exercises if each.id == current), result.next_exercise)

    def laid_out(working: bool) -> str:
        page = _Report(result, focus, elsewhere, working)
        if news:
            page.screen.marked("done", news, bold=True)
            page.screen.blank()
        if not page.item:
            page.exercises()
        elif page.item.status != "missing":
            page.first_failure()
        page.notes(everything=False)
        if focus and page.item and page.item.status == "missing":
            page.screen.text(f"{focus.id}: {focus.title}", bold=True)
            page.screen.blank()
        page.next_step()
        page.practice_reminder()
        return with_keys(str(page.screen), hints)

    text = laid_out(working=not hints)
    return text if _fits(text) else laid_out(working=False)


def with_keys(body: str, messages: Sequence[str]) -> str:
    screen = Screen()
    screen.blank()
    for message in messages:
        (screen.code if message.startswith(" ") else screen.text)(message, fg="cyan")
    screen.text(
        "Save to mark again.  h hint  t trace  n next  l list  Enter back  q quit", dim=True
    )
    return body + str(screen)


def progress(result: Result) -> str:
    page = _Report(result, None, "", working=False)
    page.exercises()
    return str(page.screen)


def _fits(text: str) -> bool:
    return not sys.stdout.isatty() or text.count("\n") + 2 <= shutil.get_terminal_size().lines


class _Report:
    """Each method adds one part."""

    def __init__(
        self, result: Result, focus: ExerciseResult | None, elsewhere: str, working: bool
    ) -> None:
        self.result, self.focus, self.working = result, focus, working
        self.item = focus.next_item if focus else None
        self.at = f" {elsewhere}" if elsewhere else ""
        self.screen = screen = Screen()
        if result.problem:
            screen.text(result.problem, fg="yellow", bold=True)
        else:
            done = sum(each.state == "done" for each in result.exercises)
            screen.text(
                f"{'Practice score' if result.practice else 'Score'} {out_of(result)}  "
                f"{screen.bar(result.score / (result.max_score or 1))}  "
                f"{done} of {counted(len(result.exercises), 'exercise')} done",
                bold=True,
            )
        if result.part:
            screen.text(result.part)
        screen.blank()

    def exercises(self) -> None:
        width = max((len(each.id) for each in self.result.exercises), default=0)
        for each in self.result.exercises:
            waits = self.result.problem and any(i.status == "ungraded" for i in each.items)
            state, score = ("not marked", "") if waits else (each.state, out_of(each))
            cells = [each.id.ljust(width), state.ljust(11), score.rjust(8), each.title]
            self.screen.row("not started" if waits else each.state, cells)
        self.screen.blank()

    def first_failure(self) -> None:
        assert self.focus and self.item
        self._failure(self.focus, self.item)

    def every_failure(self, reveal: bool) -> None:
        self.exercises()
        for exercise in self.result.exercises:
            for item in exercise.items:
                is_wrong = item.needs_work and item.status != "missing"
                if is_wrong or (reveal and item.kind == "question"):
                    self._failure(exercise, item)

    def _failure(self, exercise: ExerciseResult, item: Item) -> None:
        screen = self.screen
        if item.kind == "question":
            heading = f"{exercise.id}, question {item.id}: {plain_prose(item.title)}"
        else:
            heading = f'{exercise.id} fails the check "{item.title.rstrip(".")}"'
        state = "not started" if item.status == "missing" else "in progress"
        screen.marked(state if item.needs_work else "done", heading, bold=True)
        diagnoses = exercise.diagnoses_of(item)
        repairs = [each for each in diagnoses if each.location]
        for diagnosis in diagnoses:
            if not diagnosis.location:
                screen.text(diagnosis.message, 2, fg="yellow")
        if not (diagnoses and item.summary == WRONG_VALUE):
            screen.text(item.summary, 2)
        if item.location and not any(_same_line(item.location, d.location) for d in repairs):
            self._line(item.location)
        for repair in repairs:
            assert repair.location
            screen.text(repair.message, 2, fg="yellow")
            self._line(repair.location)
            for line in repair.changes or []:
                screen.code(line, 4, fg={"+": "green", "-": "red"}.get(line[0]))
        if item.example:
            self._example(item.example)
        if item.trace:
            screen.blank()
            screen.table(item.trace.table)
            for remark in item.trace.remarks:
                screen.text(remark, 4, fg="yellow")
        if self.working:
            for steps in item.working:
                screen.blank()
                if steps.table:
                    screen.table(steps.table)
                screen.text(steps.conclusion, 4)
        screen.blank()

    def _line(self, where: Location) -> None:
        self.screen.text(f"{where}  {where.text}", 2, fg="cyan")

    def _example(self, example: Example) -> None:
        screen = self.screen
        screen.blank()
        for number, line in enumerate(example.call.splitlines()):
            screen.text(line, 4, ("" if number else "call").ljust(10))
        printed = example.printed if len(example.printed) <= 67 else f"{example.printed[:67]}..."
        results = {"printed": printed, "returned": example.returned, "expected": example.expected}
        for label, text in results.items():
            if text:
                screen.text(text, 4, label.ljust(10))
        for table in (*example.inputs, *example.outputs):
            screen.text(f"{table.title}:", 4)
            screen.table(table, 6)

    def notes(self, everything: bool) -> None:
        shown_at = self.item.location if self.item else None
        notes = self.result.notes + [
            f"{note.location or exercise.id}: {note.message}"
            for exercise in sorted(self.result.exercises, key=lambda each: each is not self.focus)
            for note in exercise.notes
            if not note.location or note.location != shown_at
        ]
        for note in notes if everything else notes[:_MOST_NOTES]:
            self.screen.text(note, label="Note: ")
        if notes[_MOST_NOTES:] and not everything:
            self.screen.text(f"More notes: grader check{self.at} --all")

    def next_step(self) -> None:
        item, result = self.item, self.result
        if not item or not self.focus:
            if not result.problem:
                self.screen.text(_praise(result), fg="green", bold=True)
        elif item.status == "missing" and item.kind == "check":
            where = f" Fill it in at {item.location}." if item.location else ""
            self.screen.text(item.summary + where, label="Next: ")
        elif item.status == "missing":
            step = f"answer question '{item.id}' of {self.focus.id} in answers.yaml."
            self.screen.text(f"{step} {plain_prose(item.title)}", label="Next: ")

    def ways_on(self, everything: bool) -> None:
        if not self.item or not self.focus:
            return
        others = [
            e.id for e in self.result.exercises if e.state == "in progress" and e is not self.focus
        ]
        if others and self.item.status != "missing" and not everything:
            names = f"{', '.join(others)} (add --all to see everything)"
            self.screen.text(names, label="Also in progress: ")
        where = f" --in{self.at}" if self.at else ""
        self.screen.text(f"grader hint {self.focus.id}{where}", label="Stuck? ", dim=True)

    def practice_reminder(self) -> None:
        if self.result.practice:
            self.screen.text(
                "Practice is not your final mark: that uses hidden cases, and marks your answers."
            )


def _praise(result: Result) -> str:
    if result.part:
        return "Full marks on this part."
    items = (item for each in result.exercises for item in each.items)
    if any(item.kind == "check" and item.status == "ungraded" for item in items):
        return "No practice check fails."
    return "Every practice check passes." if result.practice else "Full marks. Well done!"


def _same_line(one: Location, other: object) -> bool:
    return str(one) == str(other)
