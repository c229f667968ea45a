"""A game in the real window under Xvfb, driven by real keys and clicks."""

import subprocess
from contextlib import contextmanager

from PIL import ImageGrab

from tests.helpers import STATELAB
from tests.run.helpers import SCENES, looped
from tests.ui.test_window import desktop, until, xdotool  # noqa: F401


@contextmanager
def window(env, folder, *arguments):
    """Gives the process, and a function that sends xdotool commands to its window."""
    command = [*STATELAB, "run", *map(str, arguments)]
    env = env | {"SDL_AUDIODRIVER": "dummy", "ALSOFT_DRIVERS": "null"}
    with subprocess.Popen(command, env=env, cwd=folder, stderr=subprocess.PIPE, text=True) as app:
        try:
            until(lambda: "statelab: " in xdotool(env, "getactivewindow getwindowname"))
            yield app, lambda command: xdotool(env, command)
        finally:
            app.kill()


def pixel(env, x, y):
    xdotool(env, f"getactivewindow mousemove --window %1 {x} {y}")
    place = [int(part[2:]) for part in xdotool(env, "getmouselocation").split()[:2]]
    return ImageGrab.grab(xdisplay=env["DISPLAY"]).getpixel(tuple(place))


def test_keys_and_clicks_reach_the_game_until_it_is_paused(desktop, tmp_path):  # noqa: F811
    def shows(color):
        return until(
            lambda: max(abs(a - b) for a, b in zip(pixel(desktop, 500, 70), color, strict=True)) < 8
        )

    menu, level = (0, 0, 200), (0, 160, 0)
    with window(desktop, tmp_path, SCENES) as (app, send):
        shows(menu)
        send("key Return")
        shows(level)
        send("key F8 Home")
        shows(menu)
        send("key x F8")  # X would crash the game.
        shows(level)
        send("getactivewindow mousemove --window %1 150 70 click 1")
        shows(menu)
        send("key alt+F4")
        assert (app.wait(60), app.stderr.read()) == (0, "goodbye\n")


def test_a_game_that_quits_closes_the_window(desktop, tmp_path):  # noqa: F811
    frame = "if any(e.type == pygame.KEYDOWN and e.unicode == 'Q' for e in events): break"
    with window(desktop, tmp_path, looped(tmp_path, frame)) as (app, send):
        send("key shift+q")
        assert (app.wait(60), app.stderr.read()) == (0, "")


def test_an_arcade_game_in_the_window(desktop, tmp_path):  # noqa: F811
    with window(desktop, tmp_path) as (app, send):
        until(lambda: pixel(desktop, 300, 385) == (44, 66, 104))
        send("key Return")
        until(lambda: pixel(desktop, 300, 385)[0] > 150)  # The earth is at the bottom.
        send("key alt+F4")
        assert (app.wait(60), app.stderr.read()) == (0, "")
