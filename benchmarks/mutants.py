"""Mutation testing of a course's references: `python -m benchmarks.mutants [--course DIR]`.

Each mutant is a reference with one small change, marked by the real grader as a student's work.
One that keeps full marks is then tried on a large random sample that owes nothing to the course's
own inputs. If it is right on all of that it is equivalent; otherwise the checks have a hole.
"""

import ast
import copy
import importlib
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import click

from grader.core import codec
from grader.core.expected import satisfies
from grader.core.outcome import Batch
from grader.core.values import Call
from grader.course.model import Exercise
from grader.course.solutions import Solutions
from grader.course.trust import find_course
from grader.diagnosis.describe import call_text
from grader.marking.hidden import HiddenRubric
from grader.marking.investigation import Detail
from grader.marking.marker import Marker
from grader.marking.stand_in import behaviour
from grader.marking.work import Work
from grader.runner.launcher import Launcher
from grader.submission.choosing import submission_of
from grader.submission.model import Submission

SAMPLE_SIZE = 2000

_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Pow)
_COMPARISONS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
_CONFUSED_NAMES = {
    "max": ["min"],
    "sum": ["len", "max"],
    "len": ["sum"],
    "sorted": ["list"],
    "set": ["list"],
    "ValueError": ["TypeError"],
}


class Mutant(NamedTuple):
    change: str
    source: str


def _expression(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def _with(node: ast.AST, **fields: Any) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _wrapped(node: ast.expr, *patterns: str) -> list[ast.expr]:
    return [_expression(pattern.format(f"({ast.unparse(node)})")) for pattern in patterns]


def _slips(node: ast.AST, variables: set[str]) -> Iterator[ast.AST]:
    """What might have been written in place of this node."""
    match node:
        case ast.BinOp(left, _, right):
            yield from (_with(node, op=other()) for other in _OPERATORS)
            yield from (left, right, _with(node, left=right, right=left))
            yield from _wrapped(node, "abs({})", "int({})", "round({}, 3)")
        case ast.AugAssign(target, _, value):
            yield from (_with(node, op=other()) for other in _OPERATORS)
            yield ast.Assign([target], value, lineno=0)
        case ast.Compare(_, ops):
            for at in range(len(ops)):
                for other in _COMPARISONS:
                    yield _with(node, ops=[*ops[:at], other(), *ops[at + 1 :]])
        case ast.BoolOp(op, values):
            yield from (*values, _with(node, op=ast.Or() if type(op) is ast.And else ast.And()))
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield from (ast.Constant(value + step) for step in (-1, 0.5, 1))
        case ast.Constant(None):
            yield ast.Constant(0)
        case ast.Constant(str(text)):
            yield ast.Constant(text.upper())
        case ast.Name(name, ast.Load()):
            others = sorted(variables) if name in variables else _CONFUSED_NAMES.get(name, [])
            yield from map(_expression, others)
        case ast.Attribute(_, "log2"):
            yield from (_with(node, attr=other) for other in ("log", "log10"))
        case ast.Call(_, [first, *_]):
            yield first
        case ast.If(test) | ast.IfExp(test) | ast.While(test):
            yield from (
                _with(node, test=each) for each in _wrapped(test, "not {}", "True", "False")
            )
        case ast.For(iter=items) | ast.comprehension(iter=items):
            fewer = _wrapped(items, "[*{}][1:]", "[*{}][:-1]", "[*{}][:2]", "[*{}][:4]")
            yield from (_with(node, iter=each) for each in fewer)
            yield _with(node, ifs=[])
        case ast.Return(ast.expr() as value):
            bent = _wrapped(value, "-{}", "min({}, 1)", "max({}, 0)", "{} or None", "round({}, 5)")
            yield from map(ast.Return, bent)
    if isinstance(node, ast.stmt):
        yield ast.Pass()


class _Swap(ast.NodeTransformer):
    def __init__(self, old: ast.AST, new: ast.AST) -> None:
        self.old, self.new = old, new

    def visit(self, node: ast.AST) -> Any:
        return self.new if node is self.old else self.generic_visit(node)


def _body_nodes(function: ast.FunctionDef) -> Iterator[ast.AST]:
    return (node for statement in function.body for node in ast.walk(statement))


def _variables(function: ast.FunctionDef) -> set[str]:
    return {argument.arg for argument in function.args.args} | {
        node.id
        for node in _body_nodes(function)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }


def _graded_and_helpers(solutions: Solutions, exercise: Exercise) -> list[ast.FunctionDef]:
    """An earlier exercise's graded functions are left out: they are mutated as its own."""
    defined = {
        node.name: node
        for each in solutions.course.lineage(exercise)
        for node in ast.parse(solutions.sources(each)[each.id]).body
        if isinstance(node, ast.FunctionDef)
        and (each is exercise or node.name not in each.functions)
    }
    reached = [defined.pop(name) for name in exercise.functions]
    for function in reached:
        names = {node.id for node in _body_nodes(function) if isinstance(node, ast.Name)}
        reached += map(defined.pop, sorted(names & defined.keys() - _variables(function)))
    return reached


def mutants_of(solutions: Solutions, exercise: Exercise) -> Iterator[Mutant]:
    """The changed function is defined after the reference, and so takes the original's place."""
    reference = solutions.sources(exercise)[exercise.id]
    for function in _graded_and_helpers(solutions, exercise):
        variables, seen = _variables(function), {ast.unparse(function)}
        for node in _body_nodes(function):
            for slip in _slips(node, variables):
                clone, old = copy.deepcopy((function, node))
                if (text := ast.unparse(_Swap(old, slip).visit(clone))) not in seen:
                    seen.add(text)
                    was, now = (ast.unparse(each).strip().split("\n")[0] for each in (node, slip))
                    yield Mutant(f"{function.name}: {was}  ->  {now}", f"{reference}\n\n{text}\n")


def _count(rng: Random) -> float:
    return rng.choice([0, 1, rng.randint(1, 9), rng.randint(1, 500), rng.uniform(0.01, 2)])


def _node(rng: Random) -> list[float]:
    return [_count(rng) for _ in range(rng.randint(1, 8))]


def _labels(rng: Random, size: int) -> list[str]:
    return rng.choices("abcdef"[: rng.randint(1, 6)], k=size)


def _values(rng: Random, fewest: int) -> list[float]:
    pool = [rng.choice([-1, 1]) * _count(rng) for _ in range(rng.randint(1, 12))]
    return rng.choices(pool, k=rng.randint(fewest, 12))


def _split(rng: Random) -> tuple[list[float], list[list[float]]]:
    first = [*_node(rng)[:4], _count(rng) or 1]
    children = [first, *([_count(rng) for _ in first] for _ in range(rng.randint(0, 6)))]
    rng.shuffle(children)
    return [sum(column) for column in zip(*children, strict=True)], children


def _table(rng: Random) -> tuple[list[dict[str, str]], list[str], str]:
    size, features = rng.randint(1, 16), list("ABCDEF"[: rng.randint(1, 6)])
    columns = {name: _labels(rng, size) for name in (*features, "Spare", "Target")}
    return [{name: columns[name][i] for name in columns} for i in range(size)], features, "Target"


def _tree(rng: Random, features: str) -> object:
    if not features or rng.random() < 0.2:
        return rng.choice("xyz")
    branches = {value: _tree(rng, features[1:]) for value in rng.sample("abc", 2)}
    return {"feature": features[0], "branches": branches, "default": rng.choice("xyz")}


def _weighted(rng: Random) -> tuple[object, ...]:
    labels = _labels(rng, rng.randint(1, 12))
    by_sample, by_class = [_count(rng) for _ in labels], {label: _count(rng) for label in labels}
    return labels, rng.choice([by_sample, None]), rng.choice([by_class, None])


_ARGUMENTS: dict[str, Callable[[Random], tuple[object, ...]]] = {
    "class_counts": lambda rng: (_labels(rng, rng.randint(1, 30)),),
    "proportions": lambda rng: (_node(rng),),
    "surprise": lambda rng: (rng.randint(-50, 200) / 100,),
    "entropy": lambda rng: (_node(rng),),
    "entropy_in_base": lambda rng: (_node(rng), rng.uniform(1.1, 12)),
    "gini": lambda rng: (_node(rng),),
    "weighted_counts": _weighted,
    "information_gain": _split,
    "gini_gain": _split,
    "best_split": _table,
    "gain_ratio": _split,
    "variance": lambda rng: (_values(rng, 0),),
    "variance_reduction": lambda rng: (
        [_values(rng, 1), *(_values(rng, 0) for _ in range(rng.randint(0, 6)))],
    ),
    "best_threshold": lambda rng: (values := _values(rng, 1), _labels(rng, len(values))),
    "build_tree": _table,
    "predict": lambda rng: (_tree(rng, "ABCDE"), {name: rng.choice("abc") for name in "ABCDE"}),
}
# Where several answers are right, the course's function that lists them all.
_ALL_RIGHT_ANSWERS = {
    "best_split": ("split_rivals", "best_splits"),
    "best_threshold": ("cuts", "best_thresholds"),
    "build_tree": ("right_trees", "right_trees"),
}


class Trial:
    """Judges the mutants of one exercise."""

    def __init__(
        self, marker: Marker, solutions: Solutions, exercise: Exercise, verbose: bool
    ) -> None:
        self.marker, self.exercise, self.verbose = marker, exercise, verbose
        self.earlier = solutions.sources(*solutions.course.foundations(exercise))
        self.sample = {name: self._sample(name) for name in exercise.functions}

    def _sample(self, function: str) -> dict[bytes, Any]:
        module, name = _ALL_RIGHT_ANSWERS.get(function, (self.exercise.id, function))
        right, rng = getattr(importlib.import_module(module), name), Random(function)
        calls = [codec.pack(Call(*_ARGUMENTS[function](rng))) for _ in range(SAMPLE_SIZE)]
        return {call: behaviour(right, call) for call in calls}

    def verdict(self, mutant: Mutant) -> str:
        sources = self.earlier | {self.exercise.id: mutant.source}
        submission = submission_of(sources, self.marker.outline.functions)
        result, _ = self.marker.mark("", submission, [self.exercise], {})
        if result.score < result.max_score:
            return "lost marks"
        if call := self._counterexample(submission):
            print(f"WRONG with full marks: {mutant.change}\n    on {call:.200}")
            return "WRONG"
        if self.verbose:
            print(f"equivalent: {mutant.change}")
        return "equivalent"

    def _counterexample(self, submission: Submission) -> str:
        with closing(
            self.marker.runner.open(Work(submission, self.marker.outline).sources)
        ) as program:
            for function, answers in self.sample.items():
                outcomes = program.call(self.exercise.id, Batch(function, list(answers)))
                for (call, answer), outcome in zip(answers.items(), outcomes, strict=True):
                    if not satisfies(outcome, answer):
                        return call_text(function, codec.unpack_call(call))
        return ""


def _report(name: str, verdicts: Counter[str]) -> None:
    print(
        f"{name:17}{verdicts.total():5} mutants {verdicts['lost marks']:5} lost marks"
        f"{verdicts['equivalent']:4} equivalent {verdicts['WRONG']:3} wrong with full marks"
    )


@click.command(help=__doc__)
@click.option("--course", "root", type=click.Path(path_type=Path), help="A copy of the course.")
@click.option("--verbose", is_flag=True, help="List the equivalent mutants too.")
@click.argument("only", nargs=-1)
def main(root: Path | None, verbose: bool, only: tuple[str, ...]) -> None:
    course = find_course(root)
    exercises = [each for each in course.select(only) if each.code]

    rubric, total = HiddenRubric(course, exercises), Counter[str]()
    with Launcher(course.environment) as launcher:
        marker = Marker(course, rubric, launcher.runner(), detail=Detail(search=False))
        for exercise in exercises:
            trial = Trial(marker, rubric.solutions, exercise, verbose)
            verdicts = Counter(map(trial.verdict, mutants_of(rubric.solutions, exercise)))
            _report(exercise.id, verdicts)
            total += verdicts
    _report("all", total)
    sys.exit(total["WRONG"] > 0)


if __name__ == "__main__":
    main()
