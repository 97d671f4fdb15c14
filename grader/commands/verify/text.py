"""The half of `verify` about what students read: it gives nothing away, and asks fair questions."""

import ast
import re
from collections.abc import Callable, Iterator

from grader.bundles.lesson import widget
from grader.course.model import Exercise
from grader.course.questions import Examiner
from grader.course.scenarios import SCENARIOS_FILE
from grader.marking.hidden import HiddenRubric
from grader.marking.sound_variants import variants_of
from grader.reports.prose import markdown, maths

_PRIVATE_NAMES = ("cases.json", "key.yaml")
_LITERAL = re.compile(r"""\s*([-+.\d]+|'.*'|".*")\s*""")
_TELLING_LENGTH = 20  # a shorter line of a reference could be anyone's


class TextInspection:
    def __init__(self, exercise: Exercise, rubric: HiddenRubric, seeds: int) -> None:
        self.exercise, self.rubric, self.seeds = exercise, rubric, seeds
        self.solutions = rubric.solutions
        self.yaml = self.solutions.course.public(exercise, "exercise.yaml")
        self.private = self.solutions.course.private(exercise, "")

    def steps(self) -> list[Callable[[], Iterator[str]]]:
        return [self.privacy, self.leftovers, self.variants, self.typesetting]

    def privacy(self) -> Iterator[str]:
        self.solutions.reference(self.exercise)  # so that a broken one is reported as such
        source = self.solutions.sources(self.exercise).get(self.exercise.id, "")
        last_lines = [
            _squeezed(ast.unparse(node.body[-1]))
            for top in ast.parse(source).body
            if getattr(top, "name", "") in self.exercise.functions
            for node in ast.walk(top)
            if isinstance(node, ast.FunctionDef) and not node.name.startswith("__")
        ]
        for path in sorted(self.yaml.parent.rglob("*")):
            if not path.is_file() or "__pycache__" in path.parts:
                continue
            text = _squeezed(path.read_text("utf-8", "replace"))
            is_public = path.relative_to(self.yaml.parent).as_posix() in (
                self.exercise.file,
                SCENARIOS_FILE,
                *self.exercise.files,
            )
            if path.name in _PRIVATE_NAMES or (path.suffix == ".py" and not is_public):
                yield f"{path} is private, and students may see it. Move it to solutions/."
            elif any(len(line) > _TELLING_LENGTH and line in text for line in last_lines):
                yield f"{path} quotes the reference solution. Take that out."
        for question in self.exercise.questions:
            if _LITERAL.fullmatch(question.answer):
                yield (
                    f"{self.yaml}: question '{question.id}' gives its answer away. Compute it "
                    "with the reference, or put a choice's answer in key.yaml."
                )

    def leftovers(self) -> Iterator[str]:
        """Keys and mistakes that nothing uses, which is how a typo shows."""
        questions = self.exercise.questions
        for name in self.solutions.choice_keys(self.exercise):
            if name not in (question.id for question in questions):
                yield f"{self.private / 'key.yaml'}: there is no question '{name}'. Mend its id."
        examiner = Examiner(self.solutions, self.exercise)
        asked_for = {
            mistake.of for question in questions for mistake in examiner.mistakes(question)
        }
        for mistake in self.solutions.mistakes(self.exercise):
            if mistake.of not in {
                *asked_for,
                *self.exercise.functions,
                *self.solutions.scenarios(self.exercise).by_name,
            }:
                yield f"{self.private / 'mistakes.py'}: nothing asks for '{mistake.of}'. Mend `of`."

    def variants(self) -> Iterator[str]:
        variants = variants_of(self.rubric, self.exercise, {})
        for seed in range(self.seeds):
            variants.draw("verify", str(seed))  # raises if it finds no sound one
        return iter(())

    def typesetting(self) -> Iterator[str]:
        paper = Examiner(self.solutions, self.exercise).lesson()
        probes = self.rubric.probes(self.exercise).values() if self.exercise.code else []
        formulas = {probe.working.formula for each in probes for probe in each if probe.working}
        prose = [self.exercise.brief, *(asked.text for asked in paper)]
        page = "".join([*map(markdown, prose), *map(maths, formulas)])
        for latex in re.findall(r'<code class="bad-maths">(.*?)</code>', page, re.DOTALL):
            yield f"{self.yaml}: {latex} is not LaTeX. Mend it, or write \\$ for a dollar sign."
        widget(self.solutions, self.exercise)


def _squeezed(text: str) -> str:
    return re.sub(r"""[\s'"()]""", "", text)
