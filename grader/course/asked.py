"""A question as one student was asked it. Marking needs nothing else."""

import string
from typing import Any

from msgspec import Struct, structs

from grader.core.result import Diagnosis, Table, Working
from grader.core.text import counted


class Trap(Struct, frozen=True, array_like=True):
    """A wrong answer, and the ids of the misunderstandings that lead to it."""

    answer: float | str
    causes: tuple[str, ...]


class Key(Struct, omit_defaults=True):
    answer: float | str
    traps: list[Trap] = []
    diagnoses: dict[str, Diagnosis] = {}  # by id
    working: list[Working] = []
    given: dict[str, Any] = {}  # encoded

    def add_trap(self, answer: float | str, diagnoses: list[Diagnosis]) -> None:
        trap = Trap(answer, tuple(diagnosis.id for diagnosis in diagnoses))
        if trap not in self.traps:
            self.traps.append(trap)
            self.diagnoses |= {diagnosis.id: diagnosis for diagnosis in diagnoses}


class Asked(Struct, omit_defaults=True):
    id: str
    points: float
    text: str  # Markdown
    tables: list[Table] = []
    options: list[str] = []
    unit: str = ""
    decimals: int = 3
    key: Key | None = None  # never in a handout
    is_written: bool = False
    former_options: dict[str, str] = {}  # as they read before an amendment, and as they do now

    @property
    def tolerance(self) -> float:
        """Texts truncate and round along the way, which can move the last place by two."""
        return (2 if self.decimals >= 2 else 0.5) * 10.0**-self.decimals + 1e-12

    @property
    def letters(self) -> list[str]:
        """What the options are labelled with: nothing, if a label could be taken for an option."""
        letters = list(string.ascii_uppercase[: len(self.options)])
        clash = any(option.upper() in letters for option in self.options)
        return [] if clash or len(letters) < len(self.options) else letters

    @property
    def form(self) -> str:
        """How the answer is to be written."""
        if self.is_written:
            return "in your own words"
        if self.options:
            return "with a letter" if self.letters else "with one of the options"
        places = f"to {counted(self.decimals, 'decimal')}" if self.decimals else "as a whole number"
        return f"in {self.unit}, {places}" if self.unit else places

    def labelled(self, option: str) -> str:
        return f"{self.letters[self.options.index(option)]}. {option}" if self.letters else option

    def same(self, one: float | str, other: float | str, slack: float = 1) -> bool:
        if isinstance(one, str) or isinstance(other, str):
            return one == other
        return abs(one - other) <= self.tolerance * slack

    @property
    def right_answer(self) -> str:
        assert self.key
        if self.is_written:
            return "Marked by staff."
        if isinstance(self.key.answer, str):
            return self.labelled(self.key.answer)
        return f"{round(self.key.answer, self.decimals) + 0:.{self.decimals}f} {self.unit}".strip()


Paper = dict[str, list[Asked]]  # by exercise


def without_keys(paper: Paper) -> Paper:
    return {
        name: [structs.replace(asked, key=None) for asked in each] for name, each in paper.items()
    }
