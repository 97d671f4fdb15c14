"""Limits: each is paid once, by the function at fault, and only for time that it used."""

import os
from contextlib import closing

import pytest

from grader.core.codec import pack
from grader.core.outcome import Batch, Patch
from grader.runner.launcher import Launcher
from grader.runner.protocol import Environment, Limits, Sources
from tests.support import linux_only

SOURCE = """
import random, time

def burn(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass
    return "done"

def burn_too(seconds):
    return burn(seconds)

def count_to(end):
    done = 0
    while done != end:
        done += 1
    return done

def mutate(values):
    values.append(1)
    return values

def chance():
    return [random.random(), list({"a", "b", "c", "d", "e"})]
"""
FUNCTIONS = ["burn", "burn_too", "count_to", "mutate", "chance"]
SOURCES = Sources([("_work.m", SOURCE)], {"m": dict.fromkeys(FUNCTIONS, "_work.m")})


@pytest.fixture
def program():
    limits = Limits(seconds_per_call=0.5, seconds_per_function=1, seconds_per_submission=1.6)
    with (
        Launcher(Environment([], limits)) as launcher,
        closing(launcher.runner().open(SOURCES)) as made,
    ):
        yield made


def call(program, function, *calls):
    outcomes = program.call("m", Batch(function, [pack(arguments) for arguments in calls]))
    return [each.trouble.message if each.trouble else each.value for each in outcomes]


def test_a_stuck_function_is_not_run_again_and_costs_no_other(program):
    assert "did not finish" in call(program, "burn", [5], [0])[1]
    assert "did not finish" in call(program, "burn", [0])[0]
    assert call(program, "burn_too", [0]) == ["done"]


def test_many_slow_calls_meet_the_function_limit_and_then_the_submission_limit(program):
    first = call(program, "burn", *[[0.1]] * 20)
    assert (first[3], "too slow" in first[-1]) == ("done", True)
    assert "in all" in call(program, "burn_too", *[[0.1]] * 20)[-1]


@linux_only
def test_time_spent_waiting_for_a_core_is_not_charged(program):
    import subprocess
    import sys

    program.load("m")
    core = {min(os.sched_getaffinity(0))}
    os.sched_setaffinity(program._process.pid, core)
    rivals = [
        subprocess.Popen([sys.executable, "-c", "import time\nwhile time.process_time() < 1: pass"])
        for _ in range(3)
    ]
    for rival in rivals:
        os.sched_setaffinity(rival.pid, core)
    try:
        assert call(program, "burn", [0.3]) == ["done"]
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()


@pytest.mark.parametrize("ends", [range(-60, 0), range(6000, 6060)], ids=["endless", "long"])
def test_a_repairs_many_cases_do_not_add_up_to_a_stuck_call(program, ends):
    source = "def count_to(end):\n    for done in range(end):\n        pass\n    return end\n"
    batch = Batch("count_to", [pack([end]) for end in ends])
    [outcomes] = program.try_versions("m", batch, [[Patch("_work.m", "count_to", source)]])
    assert [each.trouble or each.value for each in outcomes] == list(ends)


def test_many_quick_calls_are_not_taken_for_a_later_ones_wait(program):
    assert [call(program, "burn", [0.02]) for _ in range(30)] == [["done"]] * 30
    assert call(program, "burn_too", [0.15]) == ["done"]


def test_quick_calls_count_against_their_own_function(program):
    said = [call(program, "burn", [0.02])[0] for _ in range(60)]
    assert (said[30], "too slow" in said[-1]) == ("done", True)
    assert call(program, "burn_too", [0.1]) == ["done"]


def ahead(program, *batches):
    requests = [("m", Batch(name, list(map(pack, calls)))) for name, *calls in batches]
    return [[each.value for each in outcomes] for outcomes in program.call_ahead(requests)]


def test_calls_made_ahead_come_back_by_batch(program):
    batches = ("count_to", [1], [2]), ("burn",), ("mutate", [[0]])
    assert ahead(program, *batches) == [[1, 2], [], [[0, 1]]]


def test_calls_made_ahead_stop_short_of_a_stuck_one_which_costs_its_function_nothing(program):
    batches = ("burn", [0.03]), ("burn_too", [0], [0.3]), ("count_to", [1])
    assert ahead(program, *batches) == [["done"]]
    assert call(program, "burn_too", [0.3]) == ["done"]
    assert call(program, "count_to", [1]) == [1]


def test_each_call_has_fresh_arguments(program):
    shared = [0]
    assert call(program, "mutate", [shared], [shared]) == [[0, 1], [0, 1]]


def test_chance_is_the_same_in_every_worker(program):
    first = call(program, "chance", [])
    program.close()
    with (
        Launcher(Environment([], Limits())) as launcher,
        closing(launcher.runner().open(SOURCES)) as other,
    ):
        assert call(other, "chance", []) == first
