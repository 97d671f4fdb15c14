"""What to run where student code cannot be confined."""

import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from grader.bundles.engine import requirements
from grader.core.paths import BUNDLED, PACKAGE


def refusal(why: str, paths: Sequence[Path]) -> str:
    """`paths` are those that the command needs, in case they lie outside the current folder."""
    kit = f"{PACKAGE}:/kit/grader" if BUNDLED.is_relative_to(PACKAGE) else f"{BUNDLED}:/kit"
    here = Path.cwd()
    outside = [
        path.resolve()
        for path in paths
        if not path.resolve().is_relative_to(here) and path != BUNDLED
    ]
    # Under their own names where they can be, so that the arguments need no change.
    mounts = [
        f"{here}:{'/work' if here.drive else here}",
        *(f"{path}:{path}" for path in outside if not path.drive),
    ]
    needs = " ".join(each.partition(";")[0].strip() for each in requirements())
    inside = ["sh", "-c", 'pip install -q $NEEDS && python -P -m grader "$@"', "sh", *sys.argv[1:]]
    command = ["docker", "run", "--rm", "-e", f"NEEDS={needs}", "-e", "PYTHONPATH=/kit"]
    command += ["-w", mounts[0].rpartition(":")[2]]
    for mount in (f"{kit}:ro", *mounts):
        command += ["-v", mount]
    return (
        f"Students' code cannot be confined here: {why}. Nothing was marked. "
        "Run it in a Linux container:\n\n  "
        f"{shlex.join([*command, 'python:3.13', *inside])}\n\n"
        "Or add --unconfined, if you trust this code with the solutions and with your own files."
    )
