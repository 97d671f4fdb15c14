"""Takes work back into the page, from anything that could be handed in."""

from pathlib import Path
from typing import Any

from grader.core.errors import GraderError
from grader.course.asked import Paper
from grader.course.handout import Handout
from grader.marking.answers import read_choice
from grader.marking.work import Work
from grader.submission.reading import read_submission
from grader.submission.source import Source, whole_text


def loaded(path: Path, handout: Handout, paper: Paper) -> dict[str, Any]:
    submission = read_submission(path, handout.functions)
    work, files = Work(submission, handout), {}
    for exercise in handout.exercises:
        if work.has_started(exercise):
            homes = list(dict.fromkeys(submission.homes[exercise.id].values()))
            files[exercise.id] = "\n\n".join(_text(submission.modules[each]) for each in homes)

    notes = [each.why for each in submission.unread]
    homes_and_stubs = {home for each in submission.homes.values() for home in each.values()}
    if others := [s.path for name, s in submission.modules.items() if name not in homes_and_stubs]:
        notes.append(f"Left out, as no exercise is in it: {', '.join(others[:5])}.")
    given = submission.answers.given
    if given and (submission.answers.set_id or "") != handout.set_id:
        notes.append("Its answers are for other questions, so they were left out.")
        given = {}
    answers = {
        f"{name}.{asked.id}": answer.prose
        if asked.is_written
        else read_choice(asked, answer.text) or answer.text
        for name, questions in paper.items()
        for asked in questions
        if (answer := given.get(name, {}).get(asked.id))
    }
    if not files and not answers:
        raise GraderError(" ".join([f"{path.name} holds no work on these exercises.", *notes]))
    return {"files": files, "answers": answers, "notes": notes}


def _text(source: Source) -> str:
    cells = dict.fromkeys(piece.cell for piece in source.pieces)
    return "\n\n".join(whole_text(p for p in source.pieces if p.cell == cell) for cell in cells)
