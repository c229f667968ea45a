"""Real OpenGL, off screen. Arcade is set up once for a process, so these share one."""

import subprocess
from unittest.mock import Mock

import pytest
from PIL import Image, ImageChops

from tests.helpers import need, pass_frames, statelab
from visualizer.course.catalogue import shipped
from visualizer.ui.display import opengl
from visualizer.ui.lesson_view import LessonView
from visualizer.ui.render import art
from visualizer.ui.shapes import Layer, Rect, Sprite
from visualizer.ui.theme import WHITE


@pytest.fixture
def open_camera(drawing, open_room):
    def open_camera(name, size=(1280, 720)):
        with opengl(on_screen=False):
            from visualizer.ui.export import Camera

            return Camera(LessonView(open_room(name)), size)

    return open_camera


@pytest.mark.parametrize("name", shipped())
def test_every_page_draws_a_picture_of_its_own(open_camera, name):
    camera, pictures = open_camera(name), set()
    room = camera.screen.view.room
    for number in range(len(room.lesson.pages)):
        room.show_page(number + 1)
        pictures.add(camera.picture().tobytes())
    assert len(pictures) == len(room.lesson.pages)


@pytest.mark.parametrize(
    ("name", "size"), [("player", (1280, 720)), ("async", (1366, 768)), ("player", (1920, 1080))]
)
def test_redrawing_only_the_changes_gives_the_same_picture(open_camera, name, size):
    camera = open_camera(name, size)
    for key in ("", "", "", "P", "N", "H", "ESCAPE", "TAB", "L", "PAGEDOWN"):
        camera.screen.keyboard.press(key)
        for _ in range(4):
            pass_frames(camera.screen, 9)
            patched = camera.picture()
        camera.renderer.forget()
        # A stage that is copied, and one that is shaded in its place, may round apart.
        extrema = ImageChops.difference(patched, camera.picture()).getextrema()
        assert max(most for _, most in extrema) <= 2


def test_sprites_stay_as_they_were_when_the_atlas_grows(open_camera):
    renderer, layer = open_camera("player").renderer, Layer(Rect(0, 0, 400, 500), (0, 0, 0, 255))
    walks = (f"{kind}/{kind}_walk{n}" for kind in ("robot", "zombie") for n in range(8))
    layer.shapes = [
        Sprite(f"animated_characters/{walk}#{part}", layer.clip, WHITE)
        for walk in walks
        for part in ("body", "face")
    ]
    top = Layer(layer.clip, layer.background, shapes=layer.shapes[-2:])
    renderer.draw([top], (400, 500), 1)
    alone = renderer.image()
    renderer.draw([layer, top], (400, 500), 1)
    assert alone.getbbox()
    assert max(most for _, most in ImageChops.difference(alone, renderer.image()).getextrema()) <= 2


def test_an_enlarged_sprite_has_sharp_edges():
    def soft(image):
        return sum(image.getchannel("a").histogram()[24:232])

    name = "animated_characters/robot/robot_idle#body"
    large = art.sprite(name, 448)
    stretched = art.sprite(name, 128).resize(large.size, Image.Resampling.BILINEAR)
    assert large.height == 448
    assert soft(large) < 0.6 * soft(stretched)


def test_larger_text_can_be_exported(open_camera, tmp_path):
    statelab("export", "player", "--page", 4, "--large-text", "-o", tmp_path / "a.png")
    camera = open_camera("player")
    camera.screen.view.room.show_page(4)
    camera.screen.view.large_text = True
    with Image.open(tmp_path / "a.png") as image:
        assert ImageChops.difference(image, camera.picture()).getbbox() is None


@pytest.mark.parametrize(("language", "characters"), [("ja", "待機"), ("ko", "대기")])
def test_japanese_and_korean_draw_with_a_system_font(needs, language, characters):
    needs("fc-list")
    need(subprocess.check_output(["fc-list", f":lang={language}"]), f"needs a font for {language}")
    assert len({art.glyph(character, "mono", 20, 0)[0].tobytes() for character in characters}) == 2


def test_a_box_that_grows_or_shrinks_is_repainted_only_at_its_end(open_camera, monkeypatch):
    renderer = open_camera("player").renderer
    monkeypatch.setattr(renderer, "_repaint", repaint := Mock(wraps=renderer._repaint))

    def drawn(width):
        layer = Layer(Rect(0, 0, 400, 40), (0, 0, 0, 255))
        layer.box(Rect(5, 5, width, 20), WHITE, 8)
        renderer.draw([layer], (400, 40), 1)
        return renderer.image()

    whole = drawn(300)
    drawn(330)
    assert max(most for _, most in ImageChops.difference(whole, drawn(300)).getextrema()) <= 2
    areas = [area for call in repaint.call_args_list[1:] for area in call.args[0]]
    assert [right - left for left, _, right, _ in areas] == [53, 53]
