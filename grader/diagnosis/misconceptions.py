"""The first tier of diagnosis: the named misconceptions that behave as the student's code does."""

from collections.abc import Iterable, Sequence

from grader.core.expected import alternatives, as_outcome, satisfies
from grader.core.outcome import Outcome
from grader.core.practice import Probe, Symptoms
from grader.core.result import Diagnosis
from grader.core.values import Raises
from grader.diagnosis.patterns import ROUNDED, decimals_kept, widened

_EVIDENCE = 3  # wrong outcomes that each of two mistakes at once must account for


def is_refusal(probe: Probe) -> bool:
    return isinstance(probe.expected, Raises)


class Catalogue:
    """The known mistakes of one function.

    Refusing bad input is judged apart from computing, so that a missing guard hides no other
    mistake and a right guard excuses none.
    """

    def __init__(self, probes: Sequence[Probe], mistakes: Sequence[Symptoms]) -> None:
        self._probes = probes
        self._refusals = {index for index, probe in enumerate(probes) if is_refusal(probe)}
        self._mistakes = [(mistake, self._wrong_at(mistake)) for mistake in mistakes]

    def _wrong_at(self, mistake: Symptoms) -> set[int]:
        return {
            index
            for index, (probe, possible) in enumerate(
                zip(self._probes, mistake.outcomes, strict=True)
            )
            if not all(satisfies(as_outcome(one), probe.expected) for one in alternatives(possible))
        }

    def name(self, outcomes: Sequence[Outcome], *, refusals: bool) -> list[Diagnosis]:
        scope = {
            index for index in range(len(self._probes)) if (index in self._refusals) == refusals
        }
        wrong = {
            index for index in scope if not satisfies(outcomes[index], self._probes[index].expected)
        }
        known = [
            (m, at & scope) for m, at in self._mistakes if at and (at <= self._refusals) == refusals
        ]
        if not wrong:
            return []

        def fits(mistake: Symptoms, among: set[int], decimals: int | None) -> bool:
            return all(
                satisfies(outcomes[i], widened(mistake.outcomes[i], decimals)) for i in among
            )

        kept = decimals_kept([outcomes[index].value for index in scope])
        for decimals in (None, kept) if kept and kept >= 2 else (None,):
            # Rounding alone must not pass for a mistake that is nearly right.
            off = {
                i
                for i in wrong
                if not satisfies(outcomes[i], widened(self._probes[i].expected, decimals))
            }
            alone = (m.diagnoses for m, _ in known if off and fits(m, scope, decimals))
            # One mistake takes over its own inputs, say by crashing; another shows on the rest.
            paired = (
                general.diagnoses + local.diagnoses
                for local, at in known
                if len(off & at) >= _EVIDENCE <= len(off - at) and fits(local, at, decimals)
                for general, _ in known
                if general.diagnoses != local.diagnoses and fits(general, scope - at, decimals)
            )
            if found := simplest(alone) or simplest(paired):
                return found + ([ROUNDED] if decimals else [])
        return []


def simplest(explanations: Iterable[list[Diagnosis]]) -> list[Diagnosis]:
    """The explanation that all the others include. If they disagree, none: a guess misleads."""
    by_id = [{diagnosis.id: diagnosis for diagnosis in each} for each in explanations]
    for candidate in by_id:
        if all(candidate.keys() <= other.keys() for other in by_id):
            return list(candidate.values())
    return []
