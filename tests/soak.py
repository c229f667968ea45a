"""Random keys, clicks, sizes and lessons on a real window: python -m tests.soak N [SEED]."""

import json
import mmap
import os
import random
import sys
import tempfile
import time
from pathlib import Path

from PIL import ImageChops

from visualizer.course.catalogue import find_lesson
from visualizer.course.classroom import Classroom
from visualizer.ui.display import opengl
from visualizer.ui.lesson_view import LessonView
from visualizer.ui.regions import scale_for

KEYS = (
    "LEFT RIGHT LEFT RIGHT UP DOWN SPACE X RETURN P N N B T R PAGEDOWN PAGEDOWN PAGEDOWN PAGEUP "
    "TAB H M ESCAPE HOME END D O A L G F5 PERIOD U U V I"
).split()
SIZES = [(1024, 768), (1280, 720), (640, 360), (1366, 768), (1920, 1080), (700, 1000), (1900, 400)]
INPUTS_A_FRAME = 3
"""On average. On a slow computer, inputs arrive before the last ones have been drawn."""
CHECK_EVERY = 150
SAMPLES, STATM = 10, Path("/proc/self/statm")
"""Of the resident size, on Linux."""


def on_a_target(window, rng):
    """A point of some button, node, class or choice that is on screen, in the window's pixels."""
    width, height = window.get_size()
    scale = scale_for((width, height), 1, window.panels.view.large_text)
    layers = window.panels.layers(width / scale, height / scale)
    rect = rng.choice(rng.choice([layer.targets for layer in layers if layer.targets])).rect
    x, y = rect.x + rng.random() * rect.width, rect.y + rng.random() * rect.height
    return round(x * scale), round(height - y * scale)


def click(window, x, y):
    from pyglet.window import mouse

    window.on_mouse_press(x, y, mouse.LEFT, 0)
    window.on_mouse_release(x, y, mouse.LEFT, 0)


def is_picture_true(window):
    """Whether all the partial repaints have added up to what one full repaint gives."""
    size = window.get_framebuffer_size()
    scale = scale_for(size, 1, window.panels.view.large_text)
    layers, pictures = window.panels.layers(size[0] / scale, size[1] / scale), []
    for _ in range(2):
        window.renderer.draw(layers, size, scale)
        pictures.append(window.renderer.image())
        window.renderer.forget()
    return max(most for _, most in ImageChops.difference(*pictures).getextrema()) <= 2


def act(window, rng):
    from pyglet.window import key, mouse

    width, height = window.get_size()
    x, y, dice = rng.randrange(width), rng.randrange(height), rng.random()
    if dice < 0.45:
        window.on_key_press(getattr(key, rng.choice(KEYS)), 0)
    elif dice < 0.7:
        window.on_key_release(getattr(key, rng.choice(KEYS[:8])), 0)
    elif dice < 0.77:
        click(window, *on_a_target(window, rng))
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
        window.set_fullscreen(False)  # A click in the help may have turned it on.
        window.set_size(*rng.choice(SIZES))
    else:
        view = window.panels.view
        view.toggle("menu")
        view.open(rng.randrange(len(view.menu.entries)))
    window.dispatch_events()
    if rng.random() < 1 / INPUTS_A_FRAME:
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

        room.limit_waits()
        window = Window(LessonView(room), (1280, 720))
    rng, before = random.Random(seed), gpu_objects(window)
    lessons, began, megabytes = set(), time.perf_counter(), []
    for number in range(1, events + 1):
        act(window, rng)
        lessons.add(room.lesson.title)
        assert number % CHECK_EVERY or is_picture_true(window), f"stale pixels at input {number}"
        if number % (events // SAMPLES) == 0 and STATM.exists():
            megabytes.append(int(STATM.read_text().split()[1]) * mmap.PAGESIZE // 10**6)
            print(f"{number:,} inputs, {megabytes[-1]} MB", file=sys.stderr)
    result = {"before": before, "after": gpu_objects(window), "lessons": len(lessons)}
    room.close()
    return result | {"seconds": time.perf_counter() - began, "megabytes": megabytes}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)  # A click may save a screenshot.
        os.environ["VISUAL"] = "true"  # Or start an editor.
        print(json.dumps(soak(*map(int, sys.argv[1:]))))
        os.chdir("/")
