"""Arguments and exit codes. Each command imports its workflow only when it runs."""

import io
import sys
from typing import NoReturn

import click

from grader.cli import authors, instructors, students
from grader.cli.common import EXIT_FAULT, EXIT_INTERRUPTED, say
from grader.core.errors import GraderError

_EXAMPLES = """\b
Students:
  grader web                       do the course in your browser
  grader start work && cd work     get the exercises
  grader watch                     mark each time that you save
  grader check --html report.html  mark once, with pictures

\b
Instructors:
  grader generate hw1 --roster class.csv
  grader grade submissions.zip --set hw1 --out marks
"""


@click.group(epilog=_EXAMPLES, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="impurity-lab")
def grader() -> None:
    """Exercises, and a grader that says what you misunderstood."""


for _module in (students, instructors, authors):
    for _command in _module.COMMANDS:
        grader.add_command(_command)


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    sys.exit(_run())


def _run() -> int:
    try:
        return int(grader.main(prog_name="grader", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
    except click.Abort:
        say("Stopped. Nothing is half-written: run the command again to finish.", error=True)
        return EXIT_INTERRUPTED
    except (GraderError, OSError) as error:
        say(f"Error: {error}", error=True)
    except Exception:
        sys.excepthook(*sys.exc_info())
        say("Error: this is a fault in the grader, and not in anyone's work.", error=True)
    return EXIT_FAULT
