"""`grader watch`, through a real terminal."""

import pytest

from tests.support import (
    CORE,
    ENTROPY,
    NATS,
    RIGHT,
    command,
    environment,
    grader,
    linux_only,
    write,
)

pexpect = pytest.importorskip("pexpect")
pytestmark = linux_only


def spawn(work, *arguments, **env):
    program, *rest = command(*arguments)
    return pexpect.spawn(
        program, rest, cwd=work, env=environment(TERM="xterm", **env), encoding="utf-8", timeout=30
    )


def test_watch_walks_a_student_through(tmp_path, quick_course):
    grader("start", tmp_path, "--course", quick_course, *CORE, expect=0)
    with spawn(tmp_path, "watch", NO_COLOR="1") as terminal:
        terminal.expect("surprise is not written yet")
        terminal.send("h")
        terminal.expect("Hint 1 of 3 for surprise")

        write(tmp_path, {"surprise.py": "def surprise(p:\n"})
        terminal.expect("SyntaxError")
        write(tmp_path, {"surprise.py": "def surprise(p):\n    while True: pass\n"})
        terminal.expect("did not finish in time")

        write(tmp_path, {"answers.yaml": RIGHT["answers.yaml"]})
        terminal.expect("Score 17 / 48")
        write(tmp_path, {".surprise.swp": RIGHT["surprise.py"]})
        (tmp_path / ".surprise.swp").replace(tmp_path / "surprise.py")
        terminal.expect("surprise is done")
        terminal.expect("entropy is not written yet")

        write(tmp_path, {"entropy.py": NATS})
        terminal.expect("look like nats")
        terminal.expect("Line 8: is this the function")
        terminal.send("h")
        terminal.expect("Look at this part of entropy.py:8")
        terminal.send("t")
        terminal.expect("what it does")
        terminal.send("l")
        terminal.expect("first_split +in progress")
        write(tmp_path, RIGHT | {"entropy.py": ENTROPY})
        terminal.expect("Full marks")
        terminal.send("q")
        terminal.expect(pexpect.EOF)
    assert terminal.exitstatus == 0


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_in_a_terminal_unless_switched_off(tmp_path, no_color, coloured):
    with spawn(write(tmp_path, {"entropy.py": NATS}), "check", NO_COLOR=no_color) as terminal:
        assert ("\x1b[" in terminal.read()) == coloured


def test_long_commands_show_a_progress_bar(tmp_path):
    with spawn(tmp_path, "generate", "set", "--students", 4, *CORE) as terminal:
        assert "100%" in terminal.read()
