"""The WebAssembly sandbox keeps Linux's promises, and gives Linux's marks.

Each guard is tried on a file or a loopback listener that the test itself makes.
"""

import json
import socket
import subprocess

import pytest

from grader.core import codec
from grader.core.errors import GraderError
from grader.core.outcome import Batch
from grader.core.values import Call
from grader.runner import wasm_runtime
from grader.runner.launcher import Launcher
from grader.runner.protocol import Environment, Limits, Sources
from tests import synthetic
from tests.commands import test_ml_homework as ml
from tests.support import CORE, gradebook, grader, result_of, write

pytestmark = pytest.mark.xdist_group("wasm")
WASM = {"GRADER_ISOLATION": "wasm"}

IN_JAVASCRIPT = """import importlib
js = importlib.import_module("js")
def run(code):
    return str(js.eval(code))
"""
ATTEMPTS = {
    "read a file": "Deno.readTextFileSync(FOLDER + '/secret.txt')",
    "list a folder": "[...Deno.readDirSync(FOLDER)]",
    "write a file": "Deno.writeTextFileSync(FOLDER + '/new.txt', 'x')",
    "write in the runtime": "Deno.writeTextFileSync(Deno.args[0] + '/new.txt', 'x')",
    "read through Node": "process.getBuiltinModule('fs').readFileSync(FOLDER + '/secret.txt')",
    "require": "process.getBuiltinModule('module').createRequire(FOLDER + '/')('./secret')",
    "open a database": "new (process.getBuiltinModule('sqlite').DatabaseSync)(FOLDER + '/new.db')",
    "read the environment": "Deno.env.get('PATH')",
    "start a program": "new Deno.Command(Deno.execPath(), {args: ['--version']}).outputSync()",
    "listen": "Deno.listen({hostname: '127.0.0.1', port: 0})",
    "keep something": "localStorage.setItem('kept', 'x')",
    "open a key-value store": "Deno.openKv()",
}
LATER = """
const tried = [
  fetch(`http://127.0.0.1:PORT/`), Deno.connect({hostname: "127.0.0.1", port: PORT}),
  import(`http://127.0.0.1:PORT/a.js`),
  import("file://" + FOLDER + "/secret.json", {with: {type: "json"}}),
  (async () => (await caches.open("kept")).put("http://127.0.0.1/", new Response("x")))(),
];
Promise.allSettled(tried).then((all) => console.log(JSON.stringify(all.map((e) => e.status))));
"""


@pytest.fixture(scope="module")
def runner():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADER_ISOLATION", "wasm")
        limits = Limits(seconds_per_call=0.2, memory_mb=128)
        yield Launcher(Environment([], limits, {"data.txt": b"shipped"})).runner()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write(tmp_path_factory.mktemp("private"), {"secret.txt": "secret", "secret.json": "1"})


def outcomes(runner, source, *arguments):
    program = runner.open(Sources([("_work.m", source)], {"m": {"run": "_work.m"}}))
    try:
        return program.call("m", Batch("run", [codec.pack(Call(each)) for each in arguments]))
    finally:
        program.close()


def test_javascript_is_refused_everything(runner, folder):
    codes = [code.replace("FOLDER", json.dumps(str(folder))) for code in ATTEMPTS.values()]
    harmless, *tried = outcomes(runner, IN_JAVASCRIPT, "6 * 7", *codes)
    assert harmless.value == "42"
    assert [
        name for name, outcome in zip(ATTEMPTS, tried, strict=True) if not outcome.trouble
    ] == []
    assert sorted(path.name for path in folder.iterdir()) == ["secret.json", "secret.txt"]


def test_what_takes_a_promise_is_refused_too(folder, tmp_path):
    runtime = wasm_runtime.Runtime([])
    with socket.create_server(("127.0.0.1", 0)) as listener:
        code = LATER.replace("PORT", str(listener.getsockname()[1]))
        # Through eval, as a student's would be: Deno trusts a script's own static imports.
        code = code.replace("FOLDER", json.dumps(folder.as_posix()))
        write(tmp_path, {"try.js": f"eval({json.dumps(code)})"})
        command = [
            str(tmp_path / "try.js") if each.endswith("worker.js") else each
            for each in runtime.worker_command(None, 128)
        ]
        done = subprocess.run(command, env=runtime.environment(), capture_output=True, timeout=60)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert json.loads(done.stdout) == ["rejected"] * 5


def test_only_the_exercises_files_can_be_read_and_nothing_outlasts_a_worker(runner, folder):
    source = "def run(code): return eval(code)"
    read, snoop, spoil, _ = outcomes(
        runner,
        source,
        "open('data.txt').read()",
        f"open({str(folder / 'secret.txt')!r}).read()",
        "open('data.txt', 'w').write('x')",
        "open('/tmp/kept', 'w').write('x')",
    )
    assert (read.value, bool(snoop.trouble), bool(spoil.trouble)) == ("shipped", True, True)
    [again] = outcomes(runner, source, "open('/tmp/kept').read()")
    assert "FileNotFoundError" in again.trouble.types


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("for (;;) {}", "timeout"),
        ("Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60000)", "timeout"),
        ("globalThis.a = []; while (a.length < 150) a.push(new Uint8Array(1e7).fill(1))", "memory"),
        ("Deno.exit(3)", "died"),
    ],
)
def test_time_and_memory_are_bounded_from_outside(runner, code, kind):
    [outcome] = outcomes(runner, IN_JAVASCRIPT, code)
    assert outcome.trouble.kind == kind


def test_a_sandbox_that_lets_too_much_through_marks_nobody(monkeypatch, folder):
    allow = wasm_runtime._permission
    monkeypatch.setenv("GRADER_ISOLATION", "wasm")
    monkeypatch.setattr(wasm_runtime, "_permission", lambda kind, *at: allow(kind, *at, folder))
    with pytest.raises(GraderError, match="not safe here"):
        Launcher(Environment([], Limits()), [folder]).runner()


def test_a_class_gets_the_same_marks_and_diagnoses_as_elsewhere(tmp_path):
    synthetic.build_class(tmp_path / "my class é", 6)
    for out, env in (("usual", {}), ("wasm", WASM)):
        grader("grade", "my class é", "--out", out, "-j", 2, *CORE, cwd=tmp_path, env=env, expect=0)
    assert gradebook(tmp_path / "wasm") == gradebook(tmp_path / "usual")
    for student in gradebook(tmp_path / "usual"):
        ours, usual = (result_of(tmp_path / out, student) for out in ("wasm", "usual"))
        assert ours["isolation"] == "wasm"
        assert [e["diagnoses"] for e in ours["exercises"]] == [
            e["diagnoses"] for e in usual["exercises"]
        ]


def test_a_package_with_no_build_is_refused_by_name(tmp_path):
    write(tmp_path / "class/ada", ml.RIGHT)
    said = grader(
        "grade", "class", "--out", "out", "--course", ml.COURSE, cwd=tmp_path, env=WASM, expect=2
    ).said
    assert ("no WebAssembly build of pandas" in said, "--unconfined" in said) == (True, True)
    assert not (tmp_path / "out").exists()
