"""The instructor's commands."""

from datetime import datetime
from pathlib import Path
from typing import Any

import click

from grader.cli import common
from grader.cli.common import course_option, examples, jobs_option, only_option, say, set_option
from grader.reports.screen import show

roster_option = click.option(
    "--roster", type=common.EXISTING_FILE, help="A CSV with an id column, or an LMS's own."
)


@click.command(
    epilog=examples(
        "generate hw1 --roster class.csv", "generate quiz --students 30 --only entropy,gini"
    )
)
@click.argument("out", type=common.NEW_FOLDER)
@roster_option
@click.option("--students", type=click.IntRange(1, 100_000), help="A count, in place of a roster.")
@click.option("--seed", help="The secret that the draws come from. Default: a random one.")
@click.option(
    "--table", "tables", multiple=True, metavar="[ID=]CSV", help="Your own table for a question."
)
@course_option
@only_option
@jobs_option
def generate(out: Path, roster: Path | None, students: int | None, **options: Any) -> None:
    """Make a problem set with each student's own numbers. Run it again to add students."""
    if (roster is None) == (students is None):
        raise click.UsageError("Give either --roster FILE or --students N.")
    from grader.commands.generate import generate

    with common.progress_bar("Generating") as advance:
        added, manifest = generate(out, roster or students or 0, advance=advance, **options)
    for exercise, given in manifest.tables.items():
        for table in given.values():
            say(
                f"{exercise}: "
                f"your table predicts {table['target']} from {', '.join(table['features'])}."
            )
    total = len(manifest.students)
    say(f"{out / 'handouts'}: {total} handouts, {added} of them new. Give each student their own.")
    say(f"{out / 'private'}: the answer keys and all that grading needs. Keep it secret, and safe.")


@click.command(
    epilog=examples(
        "grade submissions --out marks", "grade canvas.zip --set hw1 --sheet grades.csv --out marks"
    )
)
@click.argument("submissions", type=common.EXISTING)
@click.option("--out", type=common.NEW_FOLDER, required=True, help="Where to put the marks.")
@set_option
@roster_option
@click.option("--sheet", type=common.EXISTING_FILE, help="A Canvas or Moodle sheet to fill in.")
@click.option("--column", help="Which of the sheet's columns to fill, if it has several.")
@click.option("--overrides", type=common.EXISTING_FILE, help="Default: OUT/overrides.csv.")
@click.option(
    "--due",
    type=datetime.fromisoformat,
    metavar="'YYYY-MM-DD HH:MM'",
    help="List later submissions as late.",
)
@click.option("--junit", type=common.NEW_FILE, help="Also write the class as JUnit XML.")
@click.option("--markdown", type=common.NEW_FILE, help="Also write a Markdown summary.")
@click.option("--unconfined", is_flag=True, help="Run students' code even with no sandbox.")
@course_option
@only_option
@common.reveal_option
@jobs_option
def grade(**options: Any) -> int:
    """Mark a class: a folder of submissions, or an LMS's download."""
    from grader.commands.grade import Request, grade

    with common.progress_bar("Marking") as advance:
        report = grade(Request(**options), advance)

    with common.inert_in_ci():
        show(report.summary(options["out"]))
    return common.EXIT_FAULT if report.faults else 0


@click.command(
    epilog=examples("export gradescope autograder.zip --set hw1", "export github pipelines")
)
@click.argument("platform", type=click.Choice(["github", "gitlab", "gradescope"]))
@click.argument("out", type=click.Path(path_type=Path), required=False)
@set_option
@course_option
@only_option
def export(
    platform: str, out: Path | None, problem_set: Path | None, course: Path | None, only: list[str]
) -> None:
    """Write CI pipelines, or a Gradescope autograder."""
    from grader.commands import export
    from grader.course.assignment import find_assignment

    assignment = find_assignment(course, problem_set, only)
    if platform == "gradescope":
        export.gradescope(assignment, out := out or Path("autograder.zip"))
        say(
            f"Wrote {out}. Upload it to Gradescope. It holds the solutions, "
            "so share it with nobody."
        )
    else:
        export.pipelines(assignment, platform, out := out or Path(platform))
        say(f"{out / 'student'}: practice checks, for each student's repository.")
        say(f"{out / 'staff'}: hidden checks, for a private repository. Its README has the steps.")


@click.command("run-gradescope", hidden=True)
@click.argument("root", type=common.EXISTING_FOLDER)
@only_option
def run_gradescope(root: Path, only: list[str]) -> None:
    """Mark the submission in Gradescope's folder layout."""
    from grader.commands.run_gradescope import run

    run(root, only)


COMMANDS = [generate, grade, export, run_gradescope]
