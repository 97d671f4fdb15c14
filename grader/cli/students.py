"""The student's commands."""

import os
from pathlib import Path

import click

from grader.cli import common
from grader.cli.common import course_option, examples, only_option, reveal_option, say
from grader.core.errors import GraderError
from grader.core.files import write
from grader.core.outputs import require_replaceable
from grader.core.paths import HANDOUT_FILE
from grader.core.text import as_typed_in_a_shell
from grader.reports import terminal
from grader.reports.screen import show

path_argument = click.argument("path", type=common.EXISTING, required=False)
in_option = click.option(
    "--in", "path", type=common.EXISTING_FOLDER, help="The workspace, if you are not in it."
)


@click.command(
    epilog=examples("start work", "start work --only entropy,gini", "start . --student 007")
)
@click.argument("folder", type=common.NEW_FOLDER)
@click.option("--student", metavar="ID", help="In a class's handout: get your own questions.")
@course_option
@only_option
def start(folder: Path, student: str | None, course: Path | None, only: list[str]) -> None:
    """Make a folder to work in. Never overwrites your work."""
    from grader.commands.start import make_own, start

    if student is not None:
        for line in make_own(folder, student):
            say(line)
        return
    if kept := start(folder, course, only):
        say(f"Already there, and left as they are: {', '.join(kept)}")
    say(f"Your exercises are in {folder}. Next:\n")
    say(f"  cd {as_typed_in_a_shell(folder)}")
    say("  grader lesson    # writes lesson.html, to read in your browser")
    say("  grader watch     # marks your work each time that you save")


@click.command(
    epilog=examples("check", "check work --only entropy --all", "check hw1.zip --html report.html")
)
@path_argument
@click.option("--all", "everything", is_flag=True, help="Show every failure, not just the first.")
@click.option("--trace", is_flag=True, help="Show what your code does, step by step.")
@click.option("--json", type=common.NEW_FILE, help="Write the result as JSON; - prints it alone.")
@click.option("--html", type=common.NEW_FILE, help="Write a report with pictures.")
@click.option("--junit", type=common.NEW_FILE, help="Write JUnit XML.")
@click.option("--markdown", type=common.NEW_FILE, help="Write a Markdown summary.")
@click.option("--github", is_flag=True, help="Add annotations and a job summary in GitHub Actions.")
@click.option(
    "--pass-mark",
    type=click.FloatRange(0, 100),
    default=100,
    metavar="PERCENT",
    help="Exit with 0 from this score up. Default: 100.",
)
@common.set_option
@click.option("--student", help="With --set: whose variant this is. Default: the folder's name.")
@course_option
@only_option
@reveal_option
def check(
    path: Path | None,
    everything: bool,
    github: bool,
    pass_mark: float,
    problem_set: Path | None,
    student: str | None,
    course: Path | None,
    only: list[str],
    reveal: bool,
    trace: bool,
    **files: Path | None,
) -> int:
    """Mark one submission: a folder, zip or file."""
    from grader.commands.check import check, issued_workspace
    from grader.course.workspace import find_workspace
    from grader.marking.investigation import Detail
    from grader.reports import ci, formats

    require_replaceable(*files.values())
    workspace = (
        issued_workspace(path or Path(), problem_set, course, student, only)
        if problem_set
        else find_workspace(path, course, only)
    )
    result = check(workspace, Detail(search_when_named=True, always_trace=trace, reveal=reveal))
    for kind, file in files.items():
        if file:
            formats.save(result, kind, file)
    if Path("-") not in files.values():
        with common.inert_in_ci():
            show(
                terminal.report(
                    result, workspace.elsewhere, everything=everything or reveal, reveal=reveal
                )
            )
        if github:
            click.echo(ci.annotations(result, workspace.path), nl=False)
    if github and (summary := os.environ.get("GITHUB_STEP_SUMMARY")):
        with Path(summary).open("a", encoding="utf-8") as stream:
            stream.write(ci.markdown(result))
    if result.problem:
        return common.EXIT_FAULT
    return 0 if result.score * 100 >= pass_mark * result.max_score - 1e-9 else common.EXIT_SHORT


@click.command(epilog=examples("watch", "watch work"))
@click.argument("path", type=common.EXISTING_FOLDER, required=False)
@course_option
@only_option
@reveal_option
def watch(path: Path | None, course: Path | None, only: list[str], reveal: bool) -> None:
    """Mark again each time that you save. Press h for a hint, and q to quit."""
    from grader.commands.watch import watch
    from grader.course.workspace import find_workspace

    watch(find_workspace(path, course, only), reveal=reveal)


@click.command(epilog=examples("hint", "hint entropy"))
@click.argument("exercise", required=False)
@in_option
@course_option
def hint(exercise: str | None, path: Path | None, course: Path | None) -> None:
    """Show one more hint, by default for the exercise that you are on."""
    from grader.course.hints import next_hint
    from grader.course.workspace import find_workspace

    for line in next_hint(find_workspace(path, course, [], anywhere=True), exercise):
        say(line if line.startswith(" ") else click.wrap_text(line, subsequent_indent="   "))


@click.command("list", epilog=examples("list", "list work"))
@path_argument
@course_option
@only_option
def list_exercises(path: Path | None, course: Path | None, only: list[str]) -> None:
    """List the exercises, with your progress."""
    from grader.commands.check import check
    from grader.course.workspace import find_workspace
    from grader.marking.investigation import Detail

    workspace = find_workspace(path, course, only, anywhere=True)
    show(terminal.progress(check(workspace, Detail(search=False))))


@click.command(epilog=examples("reset entropy"))
@click.argument("exercise")
@in_option
@course_option
def reset(exercise: str, path: Path | None, course: Path | None) -> None:
    """Restore one exercise's stub, and keep a copy of your work."""
    from grader.commands.reset import reset
    from grader.course.workspace import find_workspace

    stub, copy = reset(find_workspace(path, course, []), exercise)
    say(f"{stub} is a fresh stub." + (f" Your work is kept in {copy}." if copy else ""))


@click.command(epilog=examples("lesson", "lesson --out week3.html --only entropy,gini"))
@click.option("--out", type=common.NEW_FILE, default="lesson.html", show_default=True)
@course_option
@only_option
@reveal_option
def lesson(out: Path, course: Path | None, only: list[str], reveal: bool) -> None:
    """Write the course as one page, to read offline."""
    from grader.commands.lesson import lesson_page
    from grader.course.workspace import find_workspace

    workspace = find_workspace(None, course, only, anywhere=True)
    require_replaceable(out)
    write(out, lesson_page(workspace.outline, workspace.exercises, reveal=reveal))
    say(f"Wrote {out}. Open it in your browser:\n{out.resolve().as_uri()}")


@click.command(epilog=examples("web", "web --only entropy,gini"))
@click.option("--port", type=click.IntRange(0, 65535), help="Default: 8314.")
@common.set_option
@course_option
@only_option
def web(port: int | None, problem_set: Path | None, course: Path | None, only: list[str]) -> None:
    """Work through the course in your browser."""
    from grader.commands.web import web
    from grader.course.assignment import find_assignment

    if Path(HANDOUT_FILE).is_file() and not (course or problem_set):
        raise GraderError(
            "A handout is for the terminal: use `grader lesson` and `grader watch`. "
            "To work in a browser, ask your instructor for the link."
        )
    web(find_assignment(course, problem_set, only), port, say)


COMMANDS = [web, start, check, watch, hint, list_exercises, reset, lesson]
