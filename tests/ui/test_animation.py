"""What moves on the graph as a transition is played: exit, then the edge, then enter."""

from itertools import groupby

from visualizer.playback.steps import Cursor
from visualizer.ui.lesson_view import LessonView
from visualizer.ui.panels.diagram import rect_of
from visualizer.ui.screen import Screen


def moving_shapes(screen):
    """The graph's own layers are the still picture, what moves on it, and the tags."""
    layers = screen.layers(1280, 720)
    in_graph = (layer for layer in layers if screen.regions.graph.holds(*layer.clip.centre))
    (moving,) = (layer for layer in in_graph if any(target.press_at for target in layer.targets))
    return [shape.rect for shape in moving.shapes]


def test_a_ring_leaves_the_old_state_a_dot_travels_and_a_ring_closes_on_the_new(open_room):
    screen = Screen(LessonView(open_room("player", keys="wait:2 jump:1 wait:30")))
    playback = screen.view.room.playback
    playback.seek(Cursor(2))
    assert moving_shapes(screen) == []
    playback.forward("transition")
    (panel,) = screen.graph.shown.values()
    nodes = {node.name: rect_of(node) for node in panel.picture.nodes}

    frames = []
    assert playback.animations
    while playback.animations:
        screen.update(1 / 60)
        if shapes := moving_shapes(screen):
            shape = shapes[-1]
            around = [
                name
                for name, node in nodes.items()
                if shape.width > node.width and shape.holds(*node.centre)
            ]
            frames.append((around[0] if around else "dot", shape))
    parts = {what: [shape for _, shape in own] for what, own in groupby(frames, lambda f: f[0])}

    assert list(parts) == ["Idle", "dot", "Jump"]
    assert parts["Idle"][0].width < parts["Idle"][-1].width
    assert parts["Jump"][0].width > parts["Jump"][-1].width
    assert nodes["Idle"].grown(20).holds(*parts["dot"][0].centre)
    assert nodes["Jump"].grown(30).holds(*parts["dot"][-1].centre)
