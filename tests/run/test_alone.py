"""Small programs print the same under `statelab run` as they do alone."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from tests.helpers import statelab, virtual_display, write
from tests.run.helpers import changes, traced
from visualizer.analysis.game_run import GameRun
from visualizer.hosts.game.process import GameCommand, RunPlan
from visualizer.tracer.standalone.older_syntax import older

START = """\
import pygame, threading, time
pygame.init()
screen, clock = pygame.display.set_mode((64, 48)), pygame.time.Clock()
def frames(count):
    for _ in range(count):
        pygame.event.get()
        pygame.display.flip()
        clock.tick(60)
"""
PROGRAMS = {
    "ticks before the first frame": "pygame.time.wait(2); print(pygame.time.get_ticks() > 0)",
    "a timer that was started while loading": """
        pygame.time.set_timer(pygame.USEREVENT, 50, 1)
        seen = 0
        for _ in range(30):
            seen += len(pygame.event.get(pygame.USEREVENT)); pygame.display.flip(); clock.tick(60)
        print(seen)""",
    "timers in order, and one cancelled": """
        frames(1)
        for seconds in (0.6, 0.1):
            threading.Timer(seconds, print, [seconds]).start()
        late = threading.Timer(0.5, print, ["cancelled"]); late.start()
        frames(15); late.cancel(); frames(60); print("end")""",
    "a join of a thread that sleeps": """
        frames(2)
        thread = threading.Thread(target=lambda: time.sleep(0.05) or print("woke"))
        thread.start(); thread.join(); print("joined")""",
    "an event that ends a wait": """
        stop = threading.Event()
        thread = threading.Thread(target=lambda: print(stop.wait(60))); thread.start()
        frames(3); stop.set(); thread.join()""",
    "waits with a deadline": """
        import concurrent.futures, multiprocessing, queue
        frames(1)
        for waiting in (queue.Queue(), multiprocessing.Queue()):
            try: waiting.get(timeout=0.02)
            except queue.Empty: print("empty")
        print(concurrent.futures.wait([concurrent.futures.Future()], 0.02).done)""",
    "a guard's truth is asked for once": """
        class Asked:
            def __bool__(self): print("asked"); return True
        state = "a"
        for _ in range(3):
            if state == "a":
                if Asked(): state = "b"
            elif state == "b": state = "a"
            frames(1)""",
    "the size of the screen": """
        pygame.display.quit(); pygame.display.init()
        print(pygame.display.Info().current_w, pygame.display.get_desktop_sizes())
        print(pygame.display.set_mode((0, 0), pygame.FULLSCREEN).get_size())""",
}


def game(folder, body):
    return write(folder, START + textwrap.dedent(body).strip("\n") + "\n", "game.py")


@pytest.fixture(scope="module")
def display(needs):
    needs("Xvfb")
    with virtual_display() as name:
        yield {"DISPLAY": name, "SDL_AUDIODRIVER": "dummy", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_prints_what_it_prints_alone(tmp_path, display, name):
    path = game(tmp_path, PROGRAMS[name])
    alone = subprocess.check_output([sys.executable, path], env=os.environ | display, text=True)
    under = statelab("run", path, "--trace", **display).stderr
    assert alone and under.partition("No machine was found")[0] == alone


def test_a_timer_and_a_sleep_in_a_thread_last_as_many_frames_as_their_seconds(tmp_path):
    body = """
        state = "wait"
        def change(new):
            global state
            state = new
        def sleep_and_change():
            for _ in range(100):
                time.sleep(0.01)
            change("slept")
        frames(10)
        threading.Timer(0.5, change, ["rang"]).start()
        threading.Thread(target=sleep_and_change).start()
        frames(100)"""
    assert changes(traced(game(tmp_path, body)), "state")[1:] == [(40, "Rang"), (70, "Slept")]


def printed(tmp_path, capfd, body, inputs, before=""):
    """What a game prints, in 100 frames of `body` on `inputs` by tick."""
    loop = textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
    text = f"{before}\nfor tick in range(100):\n{loop}\n    pygame.display.flip(); clock.tick(60)"
    command = GameCommand(sys.executable, str(game(tmp_path, text)))
    run = GameRun(command, RunPlan(inputs, 999, has_pictures=False, is_silent=True))
    list(run.finish())
    run.close()
    assert run.failure is None
    return capfd.readouterr().err.split("\n")[:-1]


def test_a_game_that_recentres_the_mouse_gets_each_move_whole(tmp_path, capfd):
    body = "pygame.event.pump()\nprint(pygame.mouse.get_rel()[0])\npygame.mouse.set_pos(32, 24)"
    inputs = {tick: [("move", 5 * tick, 0)] for tick in range(1, 11)}
    assert sum(map(int, printed(tmp_path, capfd, body, inputs))) == 50


def test_a_held_key_repeats_after_another_is_released(tmp_path, capfd):
    body = """
        for event in pygame.event.get((pygame.KEYDOWN, pygame.KEYUP)):
            print(pygame.event.event_name(event.type), event.unicode)"""
    inputs = {1: [("key", "a", True, "a")], 2: [("key", "b", True, "b")]}
    inputs |= {3: [("key", "a", False, "")], 62: [("key", "b", False, "")]}
    lines = printed(tmp_path, capfd, body, inputs, "pygame.key.set_repeat(100, 100)")
    assert (lines.count("KeyDown b"), lines.count("KeyUp a")) == (10, 1)


def test_clicks_are_counted_and_a_cleared_queue_still_has_its_presses(tmp_path, capfd):
    body = """
        for event in pygame.event.get(pygame.MOUSEBUTTONDOWN) if tick < 20 else ():
            print(event.clicks)
        if tick >= 20:
            pygame.event.clear()
            if pygame.key.get_just_pressed()[pygame.K_a]: print("a")"""
    inputs = {tick: [("button", 1, tick % 2 == 1)] for tick in range(1, 5)}
    inputs[30] = [("key", "a", True, "a")]
    assert printed(tmp_path, capfd, body, inputs) == ["1", "2", "a"]


def test_arcade_gets_home_repeats_and_the_mouse_entering(tmp_path, drawing):
    text = """
        import arcade
        class Game(arcade.Window):
            def on_text_motion(self, motion): print(motion == arcade.key.MOTION_BEGINNING_OF_LINE)
            def on_mouse_enter(self, x, y): print("entered")
        Game(64, 48).run()"""
    ran = statelab("run", write(tmp_path, text), "--trace", "--keys", "home:60 click@1x1:2 wait:9")
    assert (ran.stderr.count("True"), ran.stderr.count("entered")) == (16, 1)


@pytest.mark.parametrize("ends", [("", ""), ("import pgzrun", "pgzrun.go()")])
def test_a_pygame_zero_game_runs_as_it_is_written(tmp_path, ends):
    text = """
        class Menu:
            def key(self, key): return Play() if key == keys.SPACE else self
        class Play:
            def key(self, key): return self
        state = Menu()
        def on_key_down(key):
            global state
            state = state.key(key)
        def draw():
            screen.fill("green")
        """
    path = write(tmp_path, ends[0] + textwrap.dedent(text) + ends[1])
    assert changes(traced(path, "wait:5 space:2 wait:5")) == [(0, "Menu"), (6, "Play")]


def test_a_renderers_frames_are_shown(tmp_path, drawing):
    text = """
        import pygame
        from pygame._sdl2.video import Renderer, Window
        pygame.init()
        renderer = Renderer(Window("game", (64, 48)))
        while True:
            pygame.event.get(); renderer.clear(); renderer.present()"""
    ran = statelab("run", write(tmp_path, text), "--keys", "wait:5", "-o", tmp_path / "a.png")
    assert ran.returncode == 0, ran.stderr


def test_tkinter_is_refused_at_once_but_can_be_traced(tmp_path, display):
    pytest.importorskip("tkinter")
    text = """
        import tkinter
        root, state = tkinter.Tk(), "red"
        def change():
            global state
            state = "green"
        root.after(500, change)
        root.mainloop()"""
    path = write(tmp_path, text)
    assert "Only --trace can follow" in statelab("run", path, **display).stderr
    assert (
        "30  wait         state: change Red -> Green"
        in statelab("run", path, "--trace", **display).stdout
    )


def test_blanking_newer_syntax_keeps_every_other_position():
    source = 'a = f"""é{1}\n""" + b\nc = (f"x"\n  "y"), d\n'.encode()
    assert older(source) == b"a = (_       \n  ) + b\nc = ((_  \n    )), d\n"


def test_a_game_in_a_newer_python_has_its_labels(tmp_path):
    newer = [sys.executable] * (sys.version_info >= (3, 12))
    found = (path for folder in os.get_exec_path() for path in Path(folder).glob("python3.1[2-9]"))
    newer += [p for p in found if not subprocess.run([p, "-V"], capture_output=True).returncode]
    if not newer:
        pytest.skip("needs Python 3.12 or newer")
    text = """
        type Name = str
        def shown[T](scores: T): return f"{scores["best"]}"
        state = "menu"
        for key in "ab":
            if state == "menu" and key == "a":
                state = "play"
            elif state == "play":
                shown({"best": 1})"""
    assert traced(write(tmp_path, text), None, "--python", newer[0]).rows[1]["label"] == "a"
