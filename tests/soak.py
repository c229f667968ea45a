"""Random keys, clicks, resizes and lesson changes on a real window: python -m tests.soak EVENTS."""

import json
import os
import random
import sys
import tempfile

from visualizer.course.catalogue import find_lesson
from visualizer.course.classroom import Classroom
from visualizer.ui.display import opengl

KEYS = (
    "LEFT RIGHT LEFT RIGHT UP DOWN SPACE X RETURN P N N B T R PAGEDOWN PAGEDOWN PAGEDOWN PAGEUP "
    "TAB H M ESCAPE HOME END D O A L G F5 PERIOD"
).split()
SIZES = [(1024, 768), (1280, 720), (640, 360), (1366, 768), (1920, 1080), (700, 1000), (1900, 400)]


def act(window, rng):
    from pyglet.window import key, mouse

    width, height = window.get_size()
    x, y, dice = rng.randrange(width), rng.randrange(height), rng.random()
    if dice < 0.45:
        window.on_key_press(getattr(key, rng.choice(KEYS)), 0)
    elif dice < 0.7:
        window.on_key_release(getattr(key, rng.choice(KEYS[:8])), 0)
    elif dice < 0.85:
        window.on_mouse_press(x, rng.choice([y, rng.randrange(90)]), mouse.LEFT, 0)
        window.on_mouse_drag(rng.randrange(-50, width + 50), y, 0, 0, mouse.LEFT, 0)
        window.on_mouse_release(x, y, mouse.LEFT, 0)
    elif dice < 0.92:
        window.on_mouse_scroll(x, y, 0, rng.choice([-3, -1, 1, 3]))
    elif dice < 0.97:
        window.on_text(rng.choice("+-?."))
    elif dice < 0.98:
        window.on_deactivate()
    elif dice < 0.995:
        window.set_size(*rng.choice(SIZES))
    else:
        window.panels.view.open(rng.randrange(len(window.panels.view.menu())))
    window.dispatch_events()
    window.advance(rng.choice([1 / 60, 1 / 60, 0.1, 3]))


def gpu_objects(window):
    window.show()
    window.ctx.gc()
    stats = window.ctx.stats
    kinds = ("texture", "framebuffer", "buffer", "program", "vertex_array", "geometry")
    return sum(made - freed for made, freed in (getattr(stats, kind) for kind in kinds))


def soak(events, seed=0):
    room = Classroom(find_lesson([]))
    with opengl(on_screen=True):
        from visualizer.ui.window import Window

        window = Window(room, (1280, 720), "dark")
    rng, before = random.Random(seed), gpu_objects(window)
    for _ in range(events):
        act(window, rng)
    room.close()
    return {"before": before, "after": gpu_objects(window)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)  # A click may save a screenshot.
        print(json.dumps(soak(*map(int, sys.argv[1:]))))
        os.chdir("/")
