"""The instructor's commands."""

from pathlib import Path
from typing import Any

import click

from grader.classroom.request import GradeRequest
from grader.cli import common
from grader.cli.common import course_option, examples, jobs_option, only_option, say, set_option
from grader.reports.screen import show


def _a_percentage(
    context: click.Context, option: click.Parameter, value: float | None
) -> float | None:
    if value is not None and not 0 <= value <= 100:
        raise click.BadParameter("give a percentage from 0 to 100.")
    return value


roster_option = click.option(
    "--roster", type=common.EXISTING_FILE, help="A sheet with an id column, or an LMS's own."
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
    left = sum(each.has_left for each in manifest.students.values())
    say(f"{len(manifest.students) - left} students, {added} of them new.")
    if left:
        say(f"{left} more are no longer on the roster. Their questions are kept.")
    say(f"{out / 'handout.zip'}: the one download to give the whole class.")
    say(f"{out / 'private'}: the answer keys and all that grading needs. Keep it secret, and safe.")
    if options["course"] and len(manifest.students) > added:
        say("The set keeps the course as it was. To carry later edits into it, use `grader amend`.")


@click.command(epilog=examples("amend hw1 --course my-course"))
@click.argument("problem_set", metavar="SET", type=common.EXISTING_FOLDER)
@click.option("--course", type=common.EXISTING_FOLDER, required=True, help="The corrected course.")
@jobs_option
def amend(problem_set: Path, course: Path, jobs: int | None) -> None:
    """Carry corrected checks, keys, points and wording into a set."""
    from grader.commands.amend import amend

    with common.progress_bar("Amending") as advance:
        lines = amend(problem_set, course, jobs, advance)
    for line in lines:
        say(line)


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
    "--due", metavar="'YYYY-MM-DD HH:MM'", help="The deadline, or none. It is remembered."
)
@click.option(
    "--late-penalty",
    type=lambda text: float(text.removesuffix("%")),
    callback=_a_percentage,
    metavar="PERCENT",
    help="Of the mark earned, for each day begun. It is remembered.",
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
    from grader.commands.grade import grade

    with common.progress_bar("Marking") as advance:
        summary, has_faults = grade(GradeRequest(**options), advance)
    with common.inert_in_ci():
        show(summary)
    return common.EXIT_FAULT if has_faults else 0


@click.command(
    epilog=examples(
        "export site public --set hw1",
        "export gradescope autograder.zip --set hw1",
        "export github pipelines",
    )
)
@click.argument("platform", type=click.Choice(["site", "github", "gitlab", "gradescope"]))
@click.argument("out", type=click.Path(path_type=Path), required=False)
@set_option
@course_option
@only_option
def export(
    platform: str, out: Path | None, problem_set: Path | None, course: Path | None, only: list[str]
) -> None:
    """Write a static site, CI pipelines, or a Gradescope autograder."""
    from grader.commands import export
    from grader.course.assignment import find_assignment

    assignment = find_assignment(course, problem_set, only)
    if platform == "site":
        export.site(assignment, out := out or Path("site"))
        say(f"Wrote {out}. Put it on any static host; it does not work when opened as a file.")
        if not problem_set:
            say("It is for self-study, and holds its questions' answers. For marks, add --set.")
    elif platform == "gradescope":
        export.gradescope(assignment, out := out or Path("autograder.zip"))
        say(
            f"Wrote {out}. Upload it to Gradescope. It holds the solutions, "
            "so share it with nobody."
        )
        if any(q.kind == "written" for each in assignment.exercises for q in each.questions):
            say(
                "It leaves written answers out. Mark them by giving Gradescope's export to `grade`."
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


COMMANDS = [generate, amend, grade, export, run_gradescope]
