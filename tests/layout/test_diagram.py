"""The shapes that the window makes of a picture."""

from types import SimpleNamespace

from msgspec.structs import replace

from tests.layout.samples import MENUS, NESTED, PLATFORMER
from visualizer.layout import lay_out
from visualizer.ui.panels import diagram
from visualizer.ui.shapes import Box, Sprite
from visualizer.ui.theme import DARK

FRAME = SimpleNamespace(theme=DARK, color=lambda state: DARK.good)


def test_the_boxes_round_the_active_state_are_emphasised():
    picture = lay_out(NESTED, 640, 360)

    def emphasised(state):
        shapes = diagram.draw(FRAME, picture, state, {}, set()).shapes
        thick = [shape.rect for shape in shapes if isinstance(shape, Box) and shape.outline > 2]
        return [box.name for box in picture.boxes if diagram.rect_of(box) in thick]

    assert [emphasised(s) for s in ("Idle", "Hurt", "Dead")] == [
        ["Alive", "OnGround"],
        ["Alive"],
        [],
    ]


def test_of_labels_that_overlap_the_one_that_matters_most_is_drawn():
    roomy = lay_out(PLATFORMER, 640, 360)
    piled = (replace(arrow, label=roomy.arrows[0].label) for arrow in roomy.arrows)
    picture = replace(roomy, arrows=tuple(piled), crowded=True)

    def shown(*showing):
        [arrow] = diagram.labelled(picture, *showing)
        return arrow.edge

    stop, jump = PLATFORMER.edges[1], PLATFORMER.edges[4]
    assert shown("Dive", {}, set()).source == "InAir"
    assert shown("Dive", {stop: "false"}, set()) == stop
    assert shown("Dive", {stop: "false"}, {jump}) == jump


def test_a_push_has_two_arrowheads_and_a_way_back_has_none():
    picture = replace(lay_out(MENUS, 628, 253), start=None)
    shapes = diagram.draw(FRAME, picture, "Play", {}, set()).shapes
    assert sum(isinstance(shape, Sprite) for shape in shapes) == len(MENUS.edges) + 2 - 2
