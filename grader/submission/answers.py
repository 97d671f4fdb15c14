"""An answers file: `exercise id -> question id -> answer`, and the id of its problem set."""

from collections.abc import Collection, Sequence

from grader.core.errors import SubmissionError
from grader.core.paths import ANSWERS_FILE
from grader.core.text import as_text
from grader.submission.answer_lines import AnswerLine, read_lines
from grader.submission.choosing import ambiguity
from grader.submission.model import Answer, Answers, Submission

_MOST_NOTES = 10


def read_answers(data: bytes, path: str, exercises: Collection[str]) -> tuple[Answers, list[str]]:
    """The answers, and notes on the lines to mend. Raises SubmissionError if none can be read."""
    return answers_in(as_text(data), path, exercises)


def answers_in(
    text: str | None, path: str, exercises: Collection[str]
) -> tuple[Answers, list[str]]:
    try:
        if text is None or "\0" in text:
            raise SubmissionError("it is not plain text. Save it as UTF-8 in a text editor")
        lines = read_lines(text)
    except SubmissionError as error:
        raise SubmissionError(f"{path} was not read: {error}.") from None

    known = {exercise.lower() for exercise in exercises}
    margin = lines[0].indent if lines else 0
    answers = Answers(path)
    notes = []
    exercise = None
    for line, below in zip(lines, [*lines[1:], None], strict=False):
        at_margin = line.indent <= margin
        opens_block = below is not None and below.indent > line.indent
        fix = line.slip
        if line.key == "set" and at_margin:
            answers.set_id = answers.set_id or (None if line.problem else line.value or None)
            fix = line.problem or fix
        elif _is_heading(line, line.key in known, at_margin, opens_block):
            exercise = line.key
            fix = "put each answer beside its question, below" if line.value else line.problem
        elif exercise is None or not line.key:
            fix = line.problem or "put it below the name of its exercise"
        elif line.value:
            _record(answers.given.setdefault(exercise, {}), line, path)
            fix = "" if line.problem else "indent it by two spaces" if at_margin else fix
        if fix:
            notes.append(f"{path}, line {line.number}: {fix}.")
    return answers, notes[:_MOST_NOTES]


def choose_answers(readings: Sequence[tuple[Answers, list[str]]], submission: Submission) -> None:
    """A blank file never wins; else `answers.yaml` itself does. The others fill its gaps."""

    def is_exact(answers: Answers) -> bool:
        return answers.path.rpartition("/")[2] == ANSWERS_FILE

    if not readings:
        return
    (best, notes), *others = sorted(
        readings, key=lambda each: (not each[0].given, not is_exact(each[0]))
    )
    rivals = []
    for other, _ in others:
        same_set = other.set_id in (None, best.set_id)
        for exercise, given in other.given.items():
            for question, answer in given.items():
                if not same_set:
                    rivals.append(other.path)
                    continue
                kept = best.given.setdefault(exercise, {}).setdefault(question, answer)
                if kept.text != answer.text:
                    rivals.append(other.path)
    submission.answers = best
    submission.notes += notes
    if rivals:
        submission.file_notes.append(ambiguity("answers", best.path, list(dict.fromkeys(rivals))))
    elif not is_exact(best):
        submission.notes.append(f"{best.path} was read as {ANSWERS_FILE}.")


def _is_heading(line: AnswerLine, known: bool, at_margin: bool, opens_block: bool) -> bool:
    """Two signs of three will do, so that one slip in a heading loses no answer below it."""
    if line.value:
        return known and at_margin and opens_block
    return bool(line.key) and known + at_margin + opens_block >= 2


def _record(given: dict[str, Answer], line: AnswerLine, path: str) -> None:
    problem, prose = line.problem, line.prose or line.value
    earlier = given.get(line.key)
    if earlier and (earlier.problem or earlier.text != line.value):
        problem = f"`{line.key}` is also answered on line {earlier.line}; keep only one answer"
        prose = f"{earlier.prose}\n{prose}"
    given[line.key] = Answer(
        line.value, line.number, problem and f"{path}, line {line.number}: {problem}.", path, prose
    )
