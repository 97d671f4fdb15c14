"""The commands for writing a course."""

from pathlib import Path

import click

from grader.cli import common
from grader.cli.common import course_option, examples, jobs_option, only_option, say


@click.command(epilog=examples("verify", "verify --only entropy --seeds 500"))
@click.option(
    "--seeds", type=click.IntRange(1), default=25, show_default=True, help="Variants to try."
)
@course_option
@only_option
@jobs_option
def verify(seeds: int, course: Path | None, only: list[str], jobs: int | None) -> int:
    """Prove a course sound."""
    from grader.commands.verify import verify

    findings = verify(course, only, seeds, jobs)
    for name, faults in findings.items():
        say(f"{'FAULT' if faults else 'ok':6}{name}")
        for fault in faults:
            say(f"      {fault}")
    count = sum(map(len, findings.values()))
    say(f"\nFaults found: {count}." if count else "\nThe course is sound.")
    return common.EXIT_SHORT if count else 0


@click.command(epilog=examples("freeze", "freeze --fresh --only entropy"))
@click.option("--fresh", is_flag=True, help="Draw new cases even where inputs.py is unchanged.")
@course_option
@only_option
@jobs_option
def freeze(fresh: bool, course: Path | None, only: list[str], jobs: int | None) -> None:
    """Draw each inputs.py into the cases.json that marks come from."""
    from grader.commands.freeze import freeze
    from grader.course.trust import own_course

    frozen = freeze(own_course(course), only, fresh=fresh, jobs=jobs)
    say(f"Froze {', '.join(frozen)}." if frozen else "The frozen cases are current.")


@click.group(epilog=examples("new course my-course", "new exercise median"))
def new() -> None:
    """Start a private course, or an exercise."""


@new.command("course")
@click.argument("folder", type=common.NEW_FOLDER)
@click.option("--empty", is_flag=True, help="Start with no exercises.")
def new_course(folder: Path, empty: bool) -> None:
    """Copy the bundled course, with hidden cases of its own."""
    from grader.commands.new import new_course

    new_course(folder, empty=empty)
    say(f"Made {folder}. Keep it private. In it, run `grader new exercise ID` or `grader verify`.")


@new.command("exercise")
@click.argument("name", metavar="ID")
@course_option
def new_exercise(name: str, course: Path | None) -> None:
    """Add a small working exercise to edit."""
    from grader.commands.new import new_exercise
    from grader.course.trust import own_course

    for file in new_exercise(own_course(course), name):
        say(f"Wrote {file}")
    say("Edit them, then run `grader freeze` and `grader verify`.")


COMMANDS = [verify, freeze, new]
