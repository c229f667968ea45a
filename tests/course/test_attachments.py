"""Pages that show a listing or an image."""

import base64
import io
import re

import pytest
from PIL import Image

from tests.commands.running import run
from tests.helpers import statelab
from tests.ui.test_svg import texts
from visualizer.course.catalogue import find_lesson
from visualizer.course.copying import copy_lesson
from visualizer.course.pages import slides_of
from visualizer.errors import InputError

LISTING, IMAGE = 'listing = "Controller.cs"\n', 'image = "art/sketch.png"\n'


@pytest.fixture
def lesson(tmp_path):
    """Writes a lesson with one page that has the given fields, and returns its folder."""
    copy_lesson("player", folder := tmp_path / "mine")
    (folder / "art").mkdir()
    sketch = Image.new("RGBA", (300, 200))
    sketch.paste("red", (0, 0, 150, 200))
    sketch.save(folder / "art/sketch.png")

    def write(fields):
        (folder / "lesson.toml").write_text(f'title = "t"\n[[page]]\ncaption = "c"\n{fields}')
        return folder

    return write


def drawn(folder):
    assert run("export", folder, "--page", 1, "-o", folder / "page.svg").status == 0
    return texts(folder / "page.svg")


def test_a_listing_takes_the_place_of_the_code_and_is_scrolled_by_text(lesson):
    words = drawn(lesson(LISTING + 'show = ["class Jump"]'))
    assert {"Controller.cs", "override", "Jump"} <= {*words}
    assert not {"pattern.py", "switch.py", "Walk"} & {*words}


def test_with_a_side_it_stands_beside_that_sides_code_and_both_are_marked(lesson):
    folder = lesson(LISTING + 'side = "pattern"\nmark = ["ust = ", "pattern: Walk.exit"]')
    marked = slides_of(find_lesson([str(folder)])).slide(1).marked
    assert {side: len(places) for side, places in marked.items()} == {"pattern": 3, "": 2}
    assert {"Controller.cs", "pattern.py"} <= {*drawn(folder)}


def test_a_listing_with_a_bom_and_windows_line_ends_is_the_same(lesson):
    folder = lesson(LISTING + 'show = ["class Walk"]')
    clean, file = drawn(folder), folder / "Controller.cs"
    file.write_text(file.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    assert drawn(folder) == clean


def test_an_image_is_on_white_in_the_window_and_in_the_handout(lesson, drawing):
    folder = lesson(IMAGE)
    statelab("export", folder, "--page", 1, "-o", folder / "page.png").check_returncode()
    with Image.open(folder / "page.png") as page:
        assert [page.getpixel((x, 300))[:3] for x in (500, 780)] == [(255, 0, 0), (255,) * 3]
    statelab("export", folder, "-o", folder / "page.html").check_returncode()
    data = re.search(r"image/jpeg;base64,([^\"]+)", (folder / "page.html").read_text("utf-8"))[1]
    left, right = (
        Image.open(io.BytesIO(base64.b64decode(data))).getpixel((x, 9)) for x in (9, 290)
    )
    assert left[1] < 9 and min(right) > 246


def test_a_copy_has_the_files_of_subfolders(lesson, tmp_path):
    assert "art/sketch.png" in copy_lesson(str(lesson(IMAGE)), tmp_path / "copy")
    assert find_lesson([str(tmp_path / "copy")]).attachments.images


def test_a_saved_listing_is_reloaded(lesson, open_room):
    room = open_room(folder := lesson(LISTING))
    assert room.reload() is None and folder / "Controller.cs" in room.lesson.files
    (folder / "Controller.cs").write_text("class A { }\n")
    room.switch_to(room.reload())
    assert room.lesson.attachments.listings["Controller.cs"].text == "class A { }\n"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ('listing = "Controler.cs"', "page 1, listing: There is no file .* mean 'Controller.cs'"),
        ('listing = "../mine/Controller.cs"', "outside the lesson's folder"),
        ('listing = "art/sketch.png"', "not UTF-8"),
        ('image = "Controller.cs"', "page 1, image: Controller.cs cannot be read as a picture"),
        (LISTING + IMAGE, "A page shows one of"),
        (LISTING + 'list = ["a"]', "A page shows one of"),
        (LISTING + 'mark = ["def update"]', "No line has 'def update'"),
        (LISTING + 'show = ["class Duck"]', "There is no line with 'class Duck'"),
    ],
)
def test_a_mistake_is_named(lesson, fields, message):
    with pytest.raises(InputError, match=message):
        slides_of(find_lesson([str(lesson(fields))])).slide(1)


@pytest.mark.parametrize("command", ["trace", "check", "graph", "run"])
def test_a_c_sharp_file_is_refused_plainly(lesson, command):
    result = statelab(command, lesson("") / "Controller.cs")
    assert result.returncode == 2
    assert "is C#, and statelab runs only Python." in result.stdout + result.stderr
