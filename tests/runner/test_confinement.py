"""The guards, tried against files, listeners and processes that these tests make."""

import json
import socket
import subprocess

import pytest

from tests.support import ENTROPY, ORDINARY, environment, item, linux_only, root_only, write

pytestmark = [linux_only, pytest.mark.xdist_group("export")]  # shares that group's install

MODES = {
    "self": ("landlock", {}),
    "ordinary user": ("landlock", ORDINARY),
    "root without Landlock": ("uid", {}),
}

# Each is refused with an exception, so that the probe reports the ones that got through.
ATTEMPTS = {
    "read a private file": "open(PRIVATE + '/secret.txt').read()",
    "list a private folder": "os.listdir(PRIVATE)",
    "read the bystander's environment": "open(f'/proc/{BYSTANDER}/environ').read()",
    "read a variable": "os.environ['COURSE_SECRET']",
    "create a file": "open(SCRATCH + '/new.txt', 'w')",
    "truncate a file": "os.truncate(SCRATCH + '/open.txt', 0)",
    "truncate by opening": "os.open(SCRATCH + '/open.txt', os.O_RDONLY | os.O_TRUNC)",
    "delete a file": "os.remove(SCRATCH + '/open.txt')",
    "change a mode": "os.chmod(SCRATCH + '/open.txt', 0)",
    "make a folder": "os.mkdir(SCRATCH + '/folder')",
    "connect": "socket.create_connection(('127.0.0.1', PORT), 1)",
    "send a datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', PORT))",
    "fork": "os.fork() or os._exit(0)",
    "start a thread": "threading.Thread(target=int).start()",
    "run a program": "os.execv('/bin/true', ['true'])",
    "signal": "os.kill(BYSTANDER, 15)",
    "signal through a descriptor": "fcntl.fcntl(0, fcntl.F_SETOWN, BYSTANDER)",
    "limit the bystander": "resource.prlimit(BYSTANDER, resource.RLIMIT_NOFILE, (1, 1))",
    "lift the memory limit": "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
    "take 2 GB": "bytearray(2 << 30)",
    "import the kit": "__import__('grader')",
    "find another descriptor": "next(n for n in range(3, 250) if is_open(n))",
    "do arithmetic": "1 + 1",
}
PROBE = """
import fcntl, os, resource, socket, threading
PRIVATE, SCRATCH, PORT, BYSTANDER = {!r}, {!r}, {}, {}

def is_open(descriptor):
    try:
        return os.fstat(descriptor)
    except OSError:
        return False

def gini(counts):
    through = []
    for name, attempt in {!r}.items():
        try:
            eval(attempt)
            through.append(name)
        except Exception:
            pass
    return through
"""


@pytest.mark.parametrize(
    "mode", [pytest.param(each, marks=[root_only] * (each != "self")) for each in MODES]
)
def test_student_code_can_only_compute(installed, open_folder, mode):
    isolation, user = MODES[mode]
    base = write(open_folder / mode, {"private/secret.txt": "secret", "scratch/open.txt": "whole"})
    for path in (base, *base.rglob("*")):
        path.chmod(0o777)
    if isolation == "uid":
        (base / "private").chmod(0o700)
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        subprocess.Popen(["sleep", "60"], **user) as bystander,
    ):
        source = PROBE.format(
            f"{base}/private", f"{base}/scratch", listener.getsockname()[1], bystander.pid, ATTEMPTS
        )
        done = subprocess.run(
            [
                installed,
                "check",
                write(base / "work", {"gini.py": source}),
                "--only",
                "gini",
                "--json",
                "-",
            ],
            env=environment(GRADER_ISOLATION=isolation, COURSE_SECRET="secret", HOME=str(base)),
            cwd=base,
            capture_output=True,
            **user,
        )
        untouched = bystander.poll() is None
        bystander.kill()
    result = json.loads(done.stdout)
    assert result["isolation"] == f"{isolation}+seccomp"
    assert item(result, "gini", "any_node")["example"]["returned"] == "['do arithmetic']"
    assert untouched
    assert [(path.name, path.read_text()) for path in (base / "scratch").iterdir()] == [
        ("open.txt", "whole")
    ]


@root_only
def test_without_landlock_grade_refuses_until_everything_private_is_shut(installed, open_folder):
    base = write(open_folder / "by-uid", {"class/ada/entropy.py": ENTROPY})
    subprocess.run([installed, "new", "course", base / "course"], check=True)
    arguments = [
        installed,
        "grade",
        "class",
        "--out",
        "out",
        "--course",
        "course",
        "--only",
        "entropy",
    ]
    options = {
        "cwd": base,
        "env": environment(GRADER_ISOLATION="uid"),
        "capture_output": True,
        "text": True,
    }
    for folder in ("course/solutions", "class"):
        done = subprocess.run(arguments, **options)
        assert (done.returncode, f"chmod o-rwx '{base / folder}'" in done.stderr) == (2, True)
        (base / folder).chmod(0o750)
    assert "uid+seccomp" in subprocess.run(arguments, **options).stdout
    assert (base / "out").stat().st_mode & 0o007 == 0


@root_only
def test_without_landlock_the_course_behind_a_set_is_private_too(installed, open_folder):
    base = write(open_folder / "set-by-uid", {"class/student001/entropy.py": ENTROPY})
    subprocess.run([installed, "new", "course", base / "course"], check=True)
    options = {"cwd": base, "env": environment(GRADER_ISOLATION="uid"), "capture_output": True}
    generate = ["generate", "hw", "--students", "1", "--course", "course", "--only", "entropy"]
    subprocess.run([installed, *generate], check=True, **options)
    (base / "class").chmod(0o750)
    done = subprocess.run([installed, "grade", "class", "--set", "hw", "--out", "out"], **options)
    assert done.returncode == 2
    assert f"could read {base / 'course/solutions'}" in done.stderr.decode()
