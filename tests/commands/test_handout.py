"""statelab export -o FILE.html, read in a real browser."""

import re
import shutil
import sys

import pytest

from tests.helpers import ROOT, controller, statelab, write
from visualizer.course.catalogue import shipped

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
MARKUP = "</script></svg><img src=x> & <!-- \"歩く\" 'x'"
LESSON = f"""
    title = '''Taking off {MARKUP}.'''
    demo = "wait:5 right:20 right+jump:1 right:70"

    [[page]]
    at = "Idle -> Walk"
    caption = '''One {MARKUP}.'''

    [[page]]
    at = "Walk -> Jump"
    ask = "next-state"
    caption = "Which is next?"

    [[page]]
    at = "Walk -> Jump"
    phase = "exit"
    caption = "It exits first."

    [[page]]
    at = "Walk -> Jump"
    phase = "swap"
    zoom = "classes"
    choices = ["Few", '''Many {MARKUP}.''']
    answer = "Few"
    caption = "How many?"

    [[page]]
    zoom = "notes"
    table = [["Head", '''{MARKUP}.'''], ["a", "b"]]
    caption = "The end."
"""


def lesson_in(folder, text=LESSON):
    write(folder, text, "lesson.toml")
    for name in ("switch.py", "pattern.py"):
        shutil.copy(ROOT / "tests/released/player" / name, folder)
    return folder


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = lesson_in(tmp_path_factory.mktemp("home") / "第1 回")
    with (folder / "switch.py").open("a", encoding="utf-8") as file:
        file.write(f'\nif True:\n\tNOTE = """a\tb {MARKUP}"""\n')
    result = statelab("export", folder, "-o", folder / "out.html", PYTHONPROFILEIMPORTTIME="1")
    assert result.returncode == 0, result.stderr[-2000:]
    assert "pyglet" not in result.stderr
    return folder / "out.html"


@pytest.fixture
def read(browser):
    """Opens a file with no network. It may ask for nothing, and its script may not fail."""
    contexts, troubles = [], []

    def read(file, **options):
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("request", lambda r: r.url.startswith(file.as_uri()) or troubles.append(r.url))
        page.on("pageerror", lambda said: troubles.append(said))
        page.on("console", lambda said: troubles.append(said))
        page.goto(file.as_uri())
        return page

    yield read
    for context in contexts:
        context.close()
    assert troubles == []


def visible(page, selector):
    return page.locator(f"{selector}:visible").all_text_contents()


def step(page, number):
    return page.locator(f"#lesson1-{number} .steps label:has(:checked)").text_content()


def show_all_answers(page):
    page.get_by_role("button", name="Help").first.click()
    page.click("#answers")


def drawn(page, selector):
    """The words of the pictures in view, those that they share with others included."""
    return visible(page, f"{selector} .excerpt small") + page.locator(
        f"{selector} svg:visible"
    ).evaluate_all(
        """svgs => svgs.filter(svg => !svg.ownerSVGElement).flatMap(function words(node) {
            if (node.tagName == "text") return [node.textContent];
            const shared = node.tagName == "use" && document.querySelector(node.href.baseVal);
            return [...(shared || node).children].flatMap(words);
        })"""
    )


def test_japanese_and_korean_break_where_the_window_breaks_them(read, tmp_path):
    japanese, korean = "ちょっとしたチェック。" * 12, "마지막으로 호출됩니다 중요합니다 " * 8
    pages = "".join(f'[[page]]\ncaption = "{text}"\n' for text in (japanese, korean))
    folder = lesson_in(tmp_path, f'title = "はじめに"\n{pages}')
    assert statelab("export", folder, "-o", folder / "out.html").returncode == 0
    page = read(folder / "out.html", **PHONE)
    assert page.title() == "はじめに"
    starts = page.locator(".caption").evaluate_all(
        """captions => captions.map(caption => {
            const text = document.createTreeWalker(caption, NodeFilter.SHOW_TEXT).nextNode();
            const top = at => {
                const range = new Range();
                range.setStart(text, at);
                range.setEnd(text, at + 1);
                return range.getBoundingClientRect().top;
            };
            return [...text.data].map((_, at) => at).filter(
                at => at && text.data[at] != " " && top(at) > top(at - 1) + 10);
        })"""
    )
    assert starts[0] and not {japanese[at] for at in starts[0]} & set("ょっェッ。")
    assert {korean[at - 1] for at in starts[1]} == {" "}


def test_a_teachers_text_stays_text(read, exported):
    page = read(exported, **PHONE)
    show_all_answers(page)
    assert page.title() == f"Taking off {MARKUP}."
    assert visible(page, ".caption")[0] == f"One {MARKUP}."
    assert visible(page, "#lesson1-4 .choices label > span") == ["Few", f"Many {MARKUP}."]
    assert visible(page, "th") == ["Head", f"{MARKUP}."]
    assert page.locator("img").count() == 0
    assert exported.parent.parent.name not in exported.read_text(encoding="utf-8")


@pytest.mark.parametrize("options", [{}, PHONE], ids=["laptop", "phone"])
def test_an_answer_is_hidden_until_it_is_asked_for(read, exported, options):
    page = read(exported, **options)
    assert visible(page, ".caption")[1:] == ["Predict: Which is next?"]
    assert page.locator("#lesson1-2 figure").count() == 1
    before = drawn(page, "#lesson1-2")
    assert "?" in before and not {"1 exit", "2 swap", "Walk.exit"} & set(before)
    page.click(".answer > summary")
    assert visible(page, ".solution") == ["Answer: Jump."]
    assert visible(page, ".caption")[2:] == ["It exits first.", "Question: How many?"]
    assert "Walk.exit" in drawn(page, "#lesson1-3")
    # The swap is the next page's.
    assert visible(page, "#lesson1-3 label") == ["condition", "exit"]
    page.click(".answer .answer > summary")
    assert visible(page, ".solution")[1] == "Answer: Few."


def test_the_keyboard_alone_steps_turns_answers_and_copies(read, exported):
    page = read(exported, permissions=["clipboard-read", "clipboard-write"])
    seen = []
    for _ in range(4):
        page.keyboard.press("ArrowRight")
        seen += visible(page, "#lesson1-1 .told")
    assert seen == [
        "The condition “moving” is met, which leads from Idle to Walk.",
        "Idle's exit hook starts, while Idle is current.",
        "The state changes from Idle to Walk.",
        "Walk's enter hook starts, while Walk is current.",
    ]
    assert "Walk.enter" in drawn(page, "#lesson1-1")
    page.keyboard.press("ArrowLeft")
    assert step(page, 1) == "swap"
    for _ in range(2):
        page.keyboard.press("PageDown")
    assert page.locator(":focus").text_content().startswith("Show the answer")
    assert not page.is_visible("#lesson1-3")
    page.keyboard.press("PageDown")
    assert (page.locator(":focus").get_attribute("id"), step(page, 3)) == ("lesson1-3", "exit")
    for key in ["PageDown"] * 4 + ["Tab", "Enter", "Tab", "Enter"]:
        page.keyboard.press(key)
    page.get_by_text("Copied").wait_for()
    copied = page.evaluate("navigator.clipboard.readText()").replace("\r\n", "\n")
    assert copied == (exported.parent / "switch.py").read_text(encoding="utf-8")
    assert "class" in visible(page, "i.keyword")


def test_a_phone_steps_with_a_tap_and_has_no_small_text(read, exported):
    page = read(exported, **PHONE)
    for phase in ("condition", "exit"):
        page.tap("#lesson1-1 figure:visible .half")
        assert step(page, 1) == phase
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    sizes = page.locator("main text:visible").evaluate_all(
        "texts => texts.map(t => parseFloat(getComputedStyle(t).fontSize) * t.getScreenCTM().a)"
    )
    assert len(sizes) > 20 and min(sizes) > 11.9
    assert {"switch.py", "pattern.py", "«interface»"} <= set(drawn(page, "#lesson1-4"))


def test_steps_and_answers_work_without_the_script(read, exported):
    page = read(exported, java_script_enabled=False)
    page.locator("#lesson1-2").get_by_label("Idle", exact=False).first.check()
    assert visible(page, ".choices b") == ["✗ Wrong"]
    page.click(".answer > summary")
    page.locator("#lesson1-3").get_by_label("condition").check()
    assert visible(page, "#lesson1-3 .caption") == []
    assert "“not grounded” is met" in visible(page, "#lesson1-3 .told")[0]


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_it_prints_a_page_to_a_sheet_and_then_the_code(read, exported, paper):
    def sheets():
        return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper, landscape=True)))

    page = read(exported)
    whole = sheets()
    assert not page.is_visible("#lesson1-3")
    page.add_style_tag(content=".code { display: none }")
    assert sheets() == 5 < whole


def test_a_folder_of_lessons_is_a_course_in_order_with_progress(read, tmp_path):
    for name, order in (("a", 2), ("b", 1)):
        text = f'title = "Week {name}"\norder = {order}\n[[page]]\ncaption = "In {name}."'
        lesson_in(tmp_path / "term" / name, text)
    result = statelab("export", "term", "-o", "term.html", cwd=tmp_path)
    assert result.stderr.splitlines() == ["1 of 2: Week b", "2 of 2: Week a"]
    page = read(tmp_path / "term.html")
    assert (page.title(), visible(page, "nav a")) == ("term", ["Week b", "Week a"])
    assert visible(page, ".caption") == ["In b.", "In a."]
    assert "Idle" in drawn(page, "#lesson2-1")


def test_the_shipped_course_is_whole_and_small_enough_to_mail(read, tmp_path):
    file = tmp_path / "course.html"
    assert statelab("export", "--all", "-o", file).returncode == 0
    assert file.stat().st_size < 15e6
    page = read(file, **PHONE)
    captions = [" ".join(p.caption.split()) for e in shipped().values() for p in e.file.page]
    written = page.locator(".caption").all_text_contents()
    assert [c for c, text in zip(captions, written, strict=True) if not text.endswith(c)] == []
    text = page.locator("main").text_content().partition("turn the pages")[2]
    assert re.findall(r"PageDown|[Pp]ress Enter|[Cc]lick (?:one|on|a)\b", text) == []
    assert page.locator("nav a").last.text_content() == list(shipped().values())[-1].file.title
    page.locator("nav a").last.click()
    is_drawn = """within => [...document.querySelectorAll(`${within} use`)].every(
        use => document.getElementById(use.href.baseVal.slice(1)))"""
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done, 200)))")
    assert page.evaluate(is_drawn, "article:last-of-type")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate(is_drawn, "body")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_phone_shows_every_machine_and_steps_through_each(read, tmp_path):
    update = """
        if self.player.keys.held('right'):
            self.legs = 'run'
            self.hands = 'aim'
    """
    both = "    @property\n    def state(self):\n"
    both += "        return {'legs': self.legs, 'hands': self.hands}\n"
    source = controller(update).replace("self.state = 'idle'", "self.legs = 'stand'")
    write(tmp_path, source.replace("pass", "self.hands = 'rest'") + both)
    statelab("export", "c.py", "--keys", "wait:2 right:2", "-o", "c.html", cwd=tmp_path)
    page = read(tmp_path / "c.html", **PHONE)
    assert page.locator("#lesson1-2 label", has_text="swap").count() == 2
    assert drawn(page, "#lesson1-2").count("not reached") == 2  # Each graph has its legend.


def test_a_hunt_hides_its_clues_and_its_fix(read, tmp_path):
    statelab("export", "hunt-first-enter", "-o", tmp_path / "hunt.html")
    page = read(tmp_path / "hunt.html")
    assert len(visible(page, ".page")) == 1 < page.locator(".page").count() - 1
    assert drawn(page, ".page") and "the fix" not in drawn(page, ".page")
    show_all_answers(page)
    assert "the fix" in drawn(page, ".page")


def test_a_students_file_has_a_page_for_each_transition_and_for_its_crash(read, tmp_path):
    update = """
        if self.state == 'idle' and self.player.keys.held('right'):
            self.state = 'walk'
        elif self.state == 'walk' and not self.player.keys.held('right'):
            self.state = 'idle'
        assert not self.player.keys.held('down'), 'no ducking'
    """
    write(tmp_path, controller(update))
    keys = "right:3 wait:3 right:3 wait:3 down:1"
    result = statelab("export", "c.py", "--keys", keys, "-o", "c.html", cwd=tmp_path)
    assert result.returncode == 2 and "no ducking" in result.stderr
    start, there, back, crash = visible(read(tmp_path / "c.html"), ".caption")
    assert (start, there[:11], back[:11]) == ("The start.", "Idle → Walk", "Walk → Idle")
    assert crash.startswith("c.py, line 11:") and "no ducking" in crash


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["player", "--page", "2"], "--page is for one picture"),
        (["player", "--tick", "0"], "--tick is for one picture"),
        (["player", "--all"], "no TARGET"),
        (["playr"], "Did you mean 'player'?"),
        (["broken"], "page 1, at"),
    ],
)
def test_bad_input_is_named_and_leaves_the_old_file(tmp_path, arguments, message):
    lesson_in(tmp_path / "broken", LESSON.replace("Idle -> Walk", "Idle -> Swim"))
    old = write(tmp_path, "old", "out.html")
    result = statelab("export", *arguments, "-o", old, cwd=tmp_path)
    assert result.returncode == 2 and message in result.stderr
    assert old.read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["broken", "out.html"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without a display")
def test_with_no_display_bare_statelab_names_this_export():
    result = statelab()
    assert result.returncode == 2
    assert "`statelab export --all -o course.html`" in result.stderr
