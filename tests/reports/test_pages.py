"""Every page, in a real browser."""

import pytest

from tests.commands.awkward import MARKUP
from tests.support import NATS, RIGHT, ROOT, grader, write

pytestmark = pytest.mark.xdist_group("pages")
PAGES = [
    "lesson.html",
    "marks/index.html",
    "marks/students/ada/report.html",
    "set/handouts/student001/sheet.html",
    "set/private/keys/student001.html",
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    base = tmp_path_factory.mktemp("site")
    files = {
        "entropy.py": NATS,
        "gini.py": f"def gini(counts):\n    raise OSError({MARKUP!r})\n",
        "first_split.py": RIGHT["first_split.py"].replace(
            "g.total() / len(rows)", "1 / len(groups)"
        ),
        "tree.py": (ROOT / "solutions/tree/tree.py")
        .read_text()
        .replace("import Rows, ", "import "),
    }
    write(base / "class/ada", RIGHT | files)
    for arguments in (
        ["lesson"],
        ["grade", "class", "--out", "marks"],
        ["generate", "set", "--students", 1],
    ):
        grader(*arguments, cwd=base, expect=0)
    grader("lesson", cwd=base / "set/handouts/student001", expect=0)
    return base


@pytest.fixture
def visit(browser, site):
    events = []
    page = browser.new_page(viewport={"width": 375, "height": 700})
    page.on(
        "request", lambda request: request.is_navigation_request() or events.append(request.url)
    )
    for trouble in ("console", "pageerror", "dialog"):
        page.on(trouble, lambda event: events.append(event))

    def opened(name):
        page.goto((site / name).as_uri())
        return page

    yield opened
    page.close()
    assert events == []


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_offline_fits_a_phone_and_follows_the_colour_scheme(visit, name):
    page = visit(name)
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.locator(".bad-maths").count() == 0
    backgrounds = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2


def test_the_slider_starts_at_the_cricket_node_and_stays_true_after_back(visit):
    page = visit("lesson.html")
    assert page.inner_text("#entropy #mixer-bits") == "0.940"
    for days, bits in [("7", "1.000"), ("14", "0.000"), ("3", "0.750")]:
        page.fill("#mixer-share", days)
        assert page.inner_text("#mixer-bits") == bits
    page.get_by_label("Weather").check()
    visit("marks/index.html").go_back()
    assert page.inner_text("#mixer-node").startswith(page.input_value("#mixer-share") + " Yes")
    shown = page.locator("#splitter [data-feature]:visible").get_attribute("data-feature")
    assert page.get_by_label(shown).is_checked()


@pytest.mark.parametrize("name", ["lesson.html", "set/handouts/student001/lesson.html"])
def test_every_lesson_has_its_widgets_and_examples_in_sight_on_a_phone(visit, name):
    page = visit(name)
    assert "0.940 bits" in page.locator("#entropy .question").first.text_content()
    assert "0.459" in page.inner_text("#beside")
    for wide in page.locator("#splitter .scroll, math[display=block]:visible").all():
        assert wide.evaluate("each => each.scrollWidth - each.clientWidth") <= 1, wide.inner_text()


def test_choosing_a_feature_shows_its_children(visit):
    page = visit("lesson.html")
    page.get_by_label("Weather").check()
    shown = page.locator("#splitter [data-feature]:visible").inner_text()
    assert "Overcast: 4/0" in shown
    assert "a gain of 0.247 bits" in shown


def test_a_prediction_is_hidden_until_revealed(visit):
    prediction = visit("lesson.html").locator("#surprise .predict")
    assert "one for each coin" not in prediction.inner_text()
    prediction.get_by_text("Reveal").click()
    assert "one for each coin" in prediction.inner_text()
    assert prediction.locator("math").is_visible()


def test_the_lesson_works_its_own_numbers_and_keeps_the_fixed_answers(visit):
    page = visit("lesson.html")
    assert "0.940 bits" in page.locator("#entropy .question").first.text_content()
    assert "It falls from 1 bit to 0" not in page.content()


def test_the_report_has_its_pictures_and_shows_markup_as_text(visit):
    page = visit("marks/students/ada/report.html")
    true, yours = (
        page.locator(f"#entropy path.{name}").bounding_box() for name in ("expected", "yours")
    )
    assert yours["y"] > true["y"] + 30
    assert page.locator("#first_split .bars").first.is_visible()
    assert "Weather" in page.locator("#tree svg").text_content()
    assert "<script>alert(1)</script>" in page.locator("#gini").inner_text()


def test_the_class_page_links_to_each_report(visit):
    page = visit("marks/index.html")
    page.locator("table.wide").get_by_text("ada").click()
    assert page.title().startswith("ada")


def test_the_class_can_be_searched_and_sorted(browser, tmp_path):
    long_id = "x" * 90
    names = {"s1": "Zoë Roe", "s2": "Ann Poe", long_id: "Bo Doe"}
    roster = "id,name\n" + "".join(f"{each},{name}\n" for each, name in names.items())
    for student, files in zip(
        names, [RIGHT, RIGHT | {"entropy.py": NATS}, {"gini.py": "x = 1"}], strict=True
    ):
        write(tmp_path / "class" / student, files)
    write(tmp_path, {"roster.csv": roster})
    grader("grade", "class", "--out", "marks", "--roster", "roster.csv", cwd=tmp_path, expect=0)
    page = browser.new_page(viewport={"width": 390, "height": 800})
    page.goto((tmp_path / "marks/index.html").as_uri())

    def listed():
        return page.locator("#class tbody tr:visible a").all_inner_texts()

    page.get_by_role("button", name="Score").click()
    assert listed() == ["Bo Doe", "Ann Poe", "Zoë Roe"]
    page.get_by_role("button", name="Score").click()
    assert listed() == ["Zoë Roe", "Ann Poe", "Bo Doe"]
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.get_by_role("searchbox").fill("zoe")
    assert listed() == ["Zoë Roe"]


def test_a_wide_tree_is_drawn_whole_and_stays_legible(browser, tmp_path):
    source = """def build_tree(rows, features, target):
    return {"feature": "Day", "default": "Yes", "branches": {f"D{n}": "No" for n in range(14)}}
"""
    write(tmp_path, {"tree.py": source})
    grader("check", "--only", "tree", "--html", "report.html", cwd=tmp_path, expect=1)
    page = browser.new_page(viewport={"width": 390, "height": 800})
    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator(".tree rect.leaf").count() == 14
    assert page.locator(".tree text", has_text="default: Yes").bounding_box()["height"] > 12
    assert page.evaluate("document.documentElement.scrollWidth") == 390
