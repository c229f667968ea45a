import re

import pytest

from tests.helpers import ROOT, recorded, write
from visualizer.course.catalogue import find_lesson, shipped
from visualizer.course.copying import copy_lesson
from visualizer.course.pages import slides_of
from visualizer.errors import InputError

PAGE = '[[page]]\ncaption = "c"\n'
HUNT = '[hunt]\nlesson = "player"\n[[hunt.patch]]\nnew = ""\n'


def load(folder, text):
    copy_lesson("player", folder)
    (folder / "lesson.toml").write_bytes(text)
    lesson = find_lesson([str(folder)])
    if problem := slides_of(lesson).problem:
        raise InputError(problem)
    return lesson


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sumary = ''", "There is no field 'sumary'. Did you mean 'summary'?"),
        (PAGE + "zom = 'code'", "page 1: There is no field 'zom'. Did you mean 'zoom'?"),
        (PAGE * 2 + "zoom = 'cod'", "page 2, zoom: There is no value 'cod'. Did you mean 'code'?"),
        (PAGE + "nth = 'x'", "page 1, nth: Expected `int`, got `str`."),
        ("[[page]]\nat = 'end'", "page 1: It lacks the required field `caption`."),
        (
            PAGE + "at = 'Walk -> Jmup'",
            "page 1, at: There is no state 'Jmup'. Did you mean 'Jump'?",
        ),
        (
            PAGE + "at = 'Walk.exti'",
            "page 1, at: Nothing called 'Walk.exti' runs on these keys. Did you mean 'Walk.exit'?",
        ),
        (PAGE + "at = 'Idle to Walk'\nkeys = 'wait:9'", "page 1, at: Idle to Walk happens 0 times"),
        (PAGE + "at = 'difference'", "page 1, at: The sides never differ"),
        (
            PAGE + "show = ['Wlak']",
            "page 1, show: There is no class, function or file 'Wlak'. Did you mean 'Walk'?",
        ),
        (
            PAGE + "side = 'patern'",
            "page 1, side: There is no side 'patern'. Did you mean 'pattern'?",
        ),
        (PAGE + "ask = 'enters'", "page 1, ask: Add a page after it"),
        ("scene = 'enmy'", "scene: There is no scene 'enmy'. Did you mean 'enemy'?"),
        ("demo = 'rigth:4'", "demo: Bad key script"),
        ("sides = ['swich.py']", "sides: There is no file 'swich.py'. Did you mean 'switch.py'?"),
        ("[watch.pattern]\na = '1 +'", "watch.pattern, a: This is no Python expression."),
        ("[change.a]\nform = 'player'", "change: There is no field 'form'. Did you mean 'from'?"),
        (
            HUNT + "old = 'self.player.dust = Flase'",
            "hunt: patch 1, old: pattern.py has no 'self.player.dust = Flase'. "
            "Did you mean 'self.player.dust = False'?",
        ),
        (HUNT + "old = 'pass'", "hunt: patch 1, old: This text stands 2 times"),
        ("[watch.pattern]\na = 'player.vxx'", "watch.pattern, a: AttributeError"),
        (
            HUNT + "old = 'class Walk(State):'\n[[hunt.patch]]\nold = 'SPEED = 5'\nnew = '('",
            "hunt: patch: With it",
        ),
        ("title = ", "This is not valid TOML"),
    ],
)
def test_a_mistake_names_the_file_the_field_and_the_nearest_name(tmp_path, text, message):
    with pytest.raises(InputError) as error:
        load(tmp_path, f'title = "t"\n{text}'.encode())
    assert str(error.value).startswith(f"{tmp_path / 'lesson.toml'}: {message}")


def test_a_lesson_file_from_notepad(tmp_path):
    text = 'title = "状態"\n[hunt]\nlesson = "player"\n[[hunt.patch]]\n'
    text += 'old = """\n"blue"\n"""\nnew = """\n"red"\n"""\n'
    lesson = load(tmp_path, text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert (lesson.title, '"blue"' in lesson.programs["faulty"].main.text) == ("状態", False)


def test_the_documented_lesson_opens(tmp_path):
    guide = (ROOT / "docs/writing-a-lesson.md").read_text(encoding="utf-8")
    examples = re.findall(r"```toml\n(title.*?)```", guide, re.DOTALL)
    # The one with a scene of its own needs its other files, and turnstile.py writes those.
    for number, text in enumerate(text for text in examples if "scene.py" not in text):
        assert load(tmp_path / str(number), text.encode()).pages
    assert number == 1


@pytest.mark.parametrize("name", shipped())
def test_a_copy_behaves_like_its_original(tmp_path, name):
    copy_lesson(name, tmp_path)
    with recorded(name) as original, recorded(tmp_path) as copy:
        assert (copy.failure, copy.difference, copy.last) == (
            None,
            original.difference,
            original.last,
        )


def test_a_copy_never_overwrites(tmp_path):
    mine = write(tmp_path, "mine", "pattern.py")
    with pytest.raises(InputError, match="already exists"):
        copy_lesson("player", tmp_path)
    assert (list(tmp_path.iterdir()), mine.read_text("utf-8")) == ([mine], "mine")
