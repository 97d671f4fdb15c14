"""A small course and work on it, shared by the tests of this package."""

import json

from hypothesis import HealthCheck, settings

from grader.submission.model import Submission

WANTED = {"entropy": ["entropy"], "gain": ["gain"], "gain_ratio": ["gain_ratio"], "quiz": []}
STUB = b'import math\ndef entropy(c):\n    """Bits."""\n    raise NotImplementedError\n'
WORK = b"def entropy(c):\n    return 1\n"
OTHER_WORK = b"def entropy(c):\n    return 2\n"
GAIN = b"def gain(a, b):\n    return 0\n"
ANSWERS = b"entropy:\n  cricket: 0.940\n"

quick = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=120,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)


def notebook(*sources: str) -> bytes:
    """A heading, and then a code cell for each source."""
    cells = [{"cell_type": "code", "source": text.splitlines(keepends=True)} for text in sources]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Work"}, *cells]}).encode()


def marked(submission: Submission, exercise: str = "entropy") -> bytes:
    source = submission.modules[submission.homes[exercise][exercise]]
    return "".join(piece.text for piece in source.pieces).encode()
