"""The site, in a real browser, under a sub-path of a plain host."""

import json
import shutil
import subprocess
import urllib.request
import zipfile

import pytest
from playwright.sync_api import expect

from grader.course.loader import load_course
from grader.course.manifest import read_manifest
from grader.course.solutions import Solutions
from grader.marking.hidden import HiddenRubric
from grader.marking.investigation import Detail
from grader.marking.marker import Marker
from grader.marking.rubric import PracticeRubric
from grader.runner.launcher import Launcher
from grader.submission.choosing import submission_of
from tests.browsing import check_code, hosted, type_code
from tests.commands import test_ml_homework as ml
from tests.curriculum.sample_marking import SAMPLES, files_of
from tests.support import (
    CORE,
    FULL,
    NATS,
    RIGHT,
    RIGHT_WITH_NUMPY,
    ROOT,
    command,
    edit,
    environment,
    gradebook,
    grader,
    write,
)

pytestmark = pytest.mark.xdist_group("pages")
expect.set_options(timeout=60_000)
CODE = {name[:-3]: text for name, text in RIGHT.items() if name.endswith(".py")}


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    base = write(
        tmp_path_factory.mktemp("sites"), {"roster.csv": "id,name\n0071,Ada Roe\n0072,Bo Poe\n"}
    )
    grader(
        "generate", "hw", "--roster", "roster.csv", "--seed", "hush-hush", *CORE, cwd=base, expect=0
    )
    grader("export", "site", "host/ml/study", cwd=base, expect=0)
    grader("export", "site", "host/ml/hw", "--set", "hw", cwd=base, expect=0)
    return base


@pytest.fixture(scope="module")
def host(base):
    with hosted(base / "host") as address:
        yield address


@pytest.fixture
def visit(browser, host):
    context, requests, errors = browser.new_context(), [], []
    context.on("request", lambda request: requests.append(request.url))
    context.on("weberror", lambda error: errors.append(error.error))

    def opened(name):
        page = context.new_page()
        page.goto(f"{host}ml/{name}/index.html")
        return page

    opened.context, opened.requests = context, requests
    yield opened
    context.close()
    assert errors == []
    assert [url for url in requests if not url.removeprefix("blob:").startswith(host)] == []


def give_id(page, student):
    page.fill("#site-student", student)
    page.keyboard.press("Enter")


def shown_code(page, exercise):
    return page.locator(f"#{exercise} .cm-content")


def test_from_the_link_to_full_marks_and_the_same_under_grade(visit, base, tmp_path):
    page = visit("hw")
    give_id(page, "71")
    expect(page.locator("#site-gate")).to_contain_text("no questions for '71'")
    give_id(page, "0071")
    for exercise, questions in read_manifest(base / "hw").paper("0071").items():
        assert "Every check passes" in check_code(page, exercise, CODE[exercise])
        for asked in questions:
            field = page.locator(f'[name="{exercise}.{asked.id}"]')
            if asked.options:
                field.nth(asked.options.index(asked.key.answer)).check()
            else:
                field.fill(f"{asked.key.answer:.3f}")
    expect(page.locator("#site-progress")).to_have_text("4 of 4 done")
    assert "is right" not in page.inner_text("#first_split .questions").replace("it is right", "")

    with page.expect_download() as download:
        page.get_by_role("button", name="Download my work").click()
    download.value.save_as(saved := tmp_path / "class" / download.value.suggested_filename)
    grader("grade", "class", "--set", base / "hw", "--out", "marks", cwd=tmp_path, expect=0)
    assert gradebook(tmp_path / "marks")["0071"]["score"] == str(FULL)
    assert not [url for url in visit.requests if "numpy" in url]

    page.evaluate("localStorage.clear()")
    page.reload()
    give_id(page, "0071")
    expect(page.locator("#site-progress")).to_have_text("0 of 4 done")
    page.set_input_files("#site-file", saved)
    expect(page.locator("#site-message")).to_contain_text("first_split.py, 12 answers.")
    expect(page.locator("#first_split .questions input:checked")).to_have_count(1)
    with page.expect_navigation():
        page.get_by_role("button", name="Not you?").click()
    give_id(page, "0072")
    expect(shown_code(page, "first_split")).to_contain_text("NotImplementedError")


def test_a_sets_site_holds_nothing_private(base):
    site = base / "host/ml/hw"
    with zipfile.ZipFile(next(site.glob("app-*/course.zip"))) as course:
        text = "".join(course.read(n).decode() for n in course.namelist() if n.endswith(".json"))
    with zipfile.ZipFile(next(site.glob("app-*/engine.zip"))) as engine:
        assert not [name for name in engine.namelist() if "solutions/" in name]
    text += (site / "index.html").read_text("utf-8")
    hidden = json.loads((ROOT / "solutions/gini/cases.json").read_text())["families"][
        "many_classes"
    ]
    secrets = ["hush-hush", "Ada Roe", '"0071"', '"key"', "p * surprise(p)", "why_not"]
    secrets += [json.dumps(case[0], separators=",:") for case in hidden["hidden"]]
    assert [each for each in secrets if each in text] == []
    assert sum(path.stat().st_size for path in site.rglob("*")) < 30_000_000


def test_self_study_marks_the_line_the_answers_and_what_is_printed(visit):
    page = visit("study")
    feedback = check_code(page, "entropy", NATS + "print('<b>', entropy([1, 1]))")
    assert ("look like nats" in feedback, "<b> 0.693" in feedback) == (True, True)
    expect(page.locator(".faulty-line")).to_contain_text("return -sum")
    expect(page.locator("#entropy .feedback svg")).to_be_visible()
    for shown in (".faulty-part:text-is('log')", "#entropy .hints li >> nth=0"):
        expect(page.locator(shown)).to_be_hidden()
        page.get_by_role("button", name="Give me a hint").click()
        expect(page.locator(shown.replace(":text-is('log')", ""))).to_be_visible()
    page.get_by_role("button", name="Step through").click()
    expect(page.locator("#entropy .trace")).to_contain_text("total = ")

    page.fill('[name="entropy.cricket"]', "0,652")
    expect(page.locator("#entropy .questions")).to_contain_text("look like nats")
    assert "Every check passes" in check_code(page, "gini", RIGHT_WITH_NUMPY["gini.py"])
    assert "yaml is not allowed" in check_code(page, "gini", "import yaml\n" + CODE["gini"])


def test_work_survives_tabs_reloads_resets_and_another_set(visit, base, tmp_path):
    first, second = visit("study"), visit("study")
    type_code(first, "gini", "one = 1")
    first.fill('[name="gini.cricket"]', "0.4")
    type_code(second, "entropy", "two = 2")
    second.click("nav a[href='#gini']")
    expect(shown_code(second, "gini")).to_have_text("one = 1")
    first.close()
    second.get_by_role("button", name="Start again").click()
    second.close()

    other = visit("hw")
    give_id(other, "0071")
    type_code(other, "entropy", "three = 3")
    other.close()
    grader("export", "site", "host/ml/again", "--only", "entropy,gini", cwd=base, expect=0)
    page = visit("again")
    expect(shown_code(page, "gini")).to_contain_text("NotImplementedError")
    page.get_by_role("button", name="Undo").click()
    expect(shown_code(page, "gini")).to_have_text("one = 1")
    expect(page.locator('[name="gini.cricket"]')).to_have_value("0.4")
    page.click("nav a[href='#entropy']")
    expect(shown_code(page, "entropy")).to_have_text("two = 2")

    write(tmp_path, {"mine (1).py": ("# Zoë\n" + NATS).encode("utf-16"), "empty.py": "x = 1"})
    page.set_input_files("#site-file", tmp_path / "empty.py")
    expect(page.locator("#site-message")).to_contain_text("empty.py")
    page.set_input_files("#site-file", tmp_path / "mine (1).py")
    expect(shown_code(page, "entropy")).to_contain_text("# Zoë")


def test_a_browser_that_cannot_store_says_so_and_still_downloads(visit):
    visit.context.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    page = visit("study")
    type_code(page, "gini", "mine = 1")
    expect(page.get_by_role("alert")).to_contain_text("not keeping your work")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my work").click()
    assert zipfile.ZipFile(download.value.path()).read("gini.py") == b"mine = 1"


def test_runaway_code_is_stopped_and_the_page_goes_on(visit):
    page = visit("study")
    flood = (
        "def gini(counts):\n    while True:\n        try: print('x' * 999)\n        except: pass"
    )
    assert "did not finish in time" in check_code(page, "gini", flood)
    assert "too much memory" in check_code(page, "gini", "def gini(c): return [0] * 2_000_000_000")
    page.clock.install()
    type_code(page, "gini", "def gini(counts): return 9 ** 9 ** 9")
    page.keyboard.press("Control+Enter")
    while "Your work is safe" not in page.inner_text("#gini .feedback"):
        page.clock.fast_forward(5000)
    assert "Every check passes" in check_code(page, "gini", CODE["gini"])


def test_it_fits_a_phone_and_works_by_keyboard_alone(visit):
    page = visit("study")
    page.set_viewport_size({"width": 390, "height": 800})
    for link in page.locator("nav a").all():
        link.press("Enter")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        expect(page.locator("h2:visible")).to_be_focused()
    page.focus("#tree .cm-content")
    for key in ("Escape", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#tree .feedback [role=status]")).to_have_text("Nothing to check yet.")


def test_the_sample_answers_get_the_diagnoses_that_a_handout_gives(visit):
    course = load_course(ROOT)
    solutions, rubric = Solutions(course), HiddenRubric(course, course.exercises)
    practice = PracticeRubric({e.id: rubric.practice(e) for e in course.exercises if e.code})
    requests = [
        {
            "exercise": each.exercise,
            "files": files_of(each, solutions),
            "search": False,
            "trace": False,
        }
        for each in SAMPLES
    ]
    page = visit("study")
    in_the_page = page.evaluate(
        """async (requests) => {
            const main = document.querySelector("script[type=module]").src;
            const { Engine } = await import(new URL("engine.js", main));
            const engine = new Engine();
            return Promise.all(requests.map((each) => engine.ask("code", each)));
        }""",
        requests,
    )
    with Launcher(course.environment) as launcher:
        marker = Marker(course, practice, launcher.runner(), detail=Detail(search=False))
        for sample, request, reply in zip(SAMPLES, requests, in_the_page, strict=True):
            submission = submission_of(request["files"], course.functions)
            [sheet] = marker.mark("", submission, course.select([sample.exercise]), {})[0].exercises
            assert (reply["state"], reply["diagnoses"]) == (
                sheet.state,
                [d.id for d in sheet.diagnoses],
            ), str(sample)


def test_arrays_and_classes_work_and_a_package_with_no_build_is_refused(visit, base, tmp_path):
    course = shutil.copytree(ml.COURSE, tmp_path / "course")
    export = ["export", "site", base / "host/ml/arrays", "--course", course]
    assert "no WebAssembly build of pandas" in grader(*export, expect=2).said
    assert not (base / "host/ml/arrays").exists()
    edit(course / "exercises/course.yaml", ", pandas", "")
    grader(*export, "--only", "neighbours,stump", expect=0)
    page = visit("arrays")
    assert "Every check passes" in check_code(page, "neighbours", ml.RIGHT["neighbours.py"])
    assert "opposite class" in check_code(page, "stump", ml.work("swapped")["stump.py"])


def test_with_no_network_and_no_cache_the_message_gives_the_fix(tmp_path):
    offline = {"XDG_CACHE_HOME": str(tmp_path), "PIP_INDEX_URL": (tmp_path / "none").as_uri()}
    said = grader("export", "site", tmp_path / "site", "--only", "gini", env=offline, expect=2).said
    assert "Connect to the internet" in said


def test_web_serves_on_loopback(base):
    arguments = command("web", "--port", 0, "--only", "gini")
    with subprocess.Popen(
        arguments, env=environment(BROWSER="true"), stdout=subprocess.PIPE, text=True
    ) as web:
        try:
            [address] = (
                word
                for word in web.stdout.readline().split()
                if word.startswith("http://127.0.0.1:")
            )
            with urllib.request.urlopen(address) as response:
                assert b"Gini impurity" in response.read()
        finally:
            web.terminate()
