"""Shipped lessons and hunts as one HTML file, read as a student would, in two browsers."""

import pytest

from tests.helpers import statelab
from visualizer.course.catalogue import shipped

NAMES = ["player", "stack", "hunt-landing", "hunt-dead-machine", "hunt-stale-stack", "add-a-state"]
IN_VIEW = """element => {
    const { top, left, right } = element.getBoundingClientRect();
    return top > -2 && top < innerHeight - 20 && left >= 0 && right <= innerWidth;
}"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    for order, name in enumerate(NAMES):
        (own := folder / "term" / name).mkdir(parents=True)
        for file in filter(lambda path: path.is_file(), shipped()[name].folder.iterdir()):
            text = file.read_text(encoding="utf-8")
            placed = text.replace(f"order = {shipped()[name].file.order}\n", f"order = {order}\n")
            (own / file.name).write_text(placed, encoding="utf-8")
    statelab("export", "term", "-o", "term.html", cwd=folder).check_returncode()
    return (folder / "term.html").as_uri()


@pytest.fixture(
    scope="module", params=["browser-1280", "browser-390", "firefox-1280", "firefox-390"]
)
def tab(request):
    name, width = request.param.split("-")
    context = request.getfixturevalue(name).new_context(
        viewport={"width": int(width), "height": 720}
    )
    yield context.new_page()
    context.close()


@pytest.fixture
def read(tab, course):
    """Opens the course afresh by a link, as in `read("player", 5)`. Its script may not fail."""
    errors = []
    tab.on("pageerror", lambda said: errors.append(said))

    def read(name=None, place=None):
        tab.goto("about:blank")
        tab.goto(course + (f"#lesson{NAMES.index(name) + 1}-{place}" if name else ""))
        return tab

    yield read
    assert errors == []


def visible(page, selector):
    return page.locator(f"{selector}:visible").all_text_contents()


def address(page):
    return page.evaluate("location.hash")


def test_a_transition_plays_once_in_order_under_words_that_fit_each_step(read):
    page, said = read("player", 5), []
    captions = [p.caption for p in shipped()["player"].file.page]
    for _ in range(6):
        said += visible(page, f"{address(page)} :is(.caption, .told)")
        page.keyboard.press("ArrowRight")
    ending = "The tick is over, and Jump is current. Jump's enter hook has set color to red."
    assert said == [*captions[4:8], ending, f"Predict: {captions[8]}"]


def test_a_pages_steps_are_on_one_tick_and_never_repeat(read):
    ticks = read().evaluate(
        """[...document.querySelectorAll("#lesson1 .page:has(.steps)")].map(page =>
            [...page.querySelectorAll("figcaption")].map(it => it.textContent.split(" ")[1]))"""
    )
    assert ticks and all(len(set(own)) == 1 for own in ticks)
    assert len({own[0] for own in ticks}) == len(ticks)


def test_a_choice_is_judged_and_the_answer_comes_into_view(read):
    page = read("player", 4)
    assert visible(page, ".choices b") == []
    for choice, verdict in (("Idle", "✗ Wrong"), ("Jump", "✓ Right")):
        page.locator("#lesson1-4 .choices label", has_text=choice).click()
        assert visible(page, ".choices b") == [verdict]
    page.click("#lesson1-5-fold > summary")
    assert page.evaluate("document.activeElement.id") == "lesson1-5"
    assert page.locator("#lesson1-5 .solution").evaluate(IN_VIEW)
    assert not page.is_visible("#lesson1-5-fold > summary")


def test_the_address_follows_the_reader_and_a_reload_returns_there(read):
    page = read("player", 4)
    page.click("#lesson1-5-fold > summary")
    page.click("#lesson2-5-fold > summary")
    page.evaluate("document.getElementById('lesson2-6').scrollIntoView()")
    page.wait_for_url("**#lesson2-6")
    page.reload()
    assert page.locator("#lesson2-6 .caption").evaluate(IN_VIEW)
    assert address(page) == "#lesson2-6"
    assert page.is_visible("#lesson1-5") and not page.is_visible("#lesson1-10")


def test_a_link_from_the_contents_keeps_the_way_back_and_the_help_in_reach(read):
    page = read()
    page.locator("nav a").nth(1).click()
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    assert page.locator("#lesson2 h1").text_content().startswith("2. ")
    assert page.locator("#lesson2 header").evaluate(IN_VIEW)
    page.click("#lesson2 header button")
    assert "PageDown" in page.locator("#help:visible").text_content()
    page.keyboard.press("Escape")
    page.click("#lesson2 header a[href='#contents']")
    assert page.locator("nav").evaluate(IN_VIEW)


def test_a_hunt_shows_the_faulty_code_and_hides_the_fix(read):
    page = read("hunt-dead-machine", 2)
    assert [name.split()[0] for name in visible(page, "#lesson4-code .files summary")] == [
        "faulty:"
    ]
    text = page.locator("#lesson4-2").text_content()
    assert "faulty: pattern.py" in text and "right: pattern.py" not in text
    page.click("#lesson4-fix > summary")
    names = [name.split()[0] for name in visible(page, "#lesson4-code .files summary")]
    assert names == ["faulty:", "right:", "Change:"]


def test_a_changed_line_is_in_view_and_no_name_is_broken(read):
    page = read("hunt-landing", 4)
    if page.evaluate("innerWidth") < 900:
        assert page.locator("#lesson3-4 .excerpt .removed").evaluate(IN_VIEW)
    page.evaluate("document.querySelectorAll('#lesson3 details').forEach(fold => fold.open = true)")
    broken = page.evaluate(
        r"""() => [...document.querySelectorAll("#lesson3 code")].flatMap(code => {
            const texts = document.createTreeWalker(code, NodeFilter.SHOW_TEXT), found = [];
            while (texts.nextNode()) for (const name of texts.currentNode.data.matchAll(/\w+/g)) {
                const range = new Range();
                range.setStart(texts.currentNode, name.index);
                range.setEnd(texts.currentNode, name.index + name[0].length);
                if (range.getBoundingClientRect().height > 24) found.push(name[0]);
            }
            return found;
        })"""
    )
    assert broken == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_no_words_run_together_or_contradict_a_caption(read):
    page = read("add-a-state", 4)
    assert visible(page, "#lesson6-4 .solution") == ["Answer: Walk."]
    assert visible(page, "#lesson6-4 .caption")[0].startswith("Question: ")
    assert visible(page, "#lesson5-1 figcaption")[0].endswith("Agree so far")


def test_the_c_sharp_is_there_to_copy(read):
    listing = read("player", "code").locator("#lesson1-code .file", has_text="Controller.cs")
    source = (shipped()["player"].folder / "Controller.cs").read_text(encoding="utf-8")
    assert listing.locator("code").text_content() == source
    assert "override" in listing.locator("i.keyword").all_text_contents()
