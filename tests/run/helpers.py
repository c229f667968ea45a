import sys
import textwrap
import time
from contextlib import closing, contextmanager

from tests.commands.running import run
from tests.helpers import ROOT, write
from visualizer.analysis.game_run import GameRun
from visualizer.course.open_game import OpenGame
from visualizer.hosts.game.process import GameCommand, RunPlan
from visualizer.ui.game_view import GameView
from visualizer.ui.screen import Screen
from visualizer.ui.shapes import Text

SCENES = ROOT / "tests/run/games/scenes.py"


def traced(game, keys=None, *more):
    return run("run", game, "--trace", "--json", *(["--keys", keys] if keys else []), *more)


def changes(result, machine=None):
    """As (tick, new state)."""
    assert result.status == 0, result.err
    rows = [row for row in result.rows if row["event"] == "change"]
    return [(row["tick"], row["to"]) for row in rows if machine in (row["machine"], None)]


def line_of(file, text):
    (number,) = [n for n, line in enumerate(file.read_text("utf-8").split("\n"), 1) if text in line]
    return number


def looped(folder, frame, before="pass", wait="clock.tick(60)"):
    """A pygame game with a global `state`, in which `frame` runs once a frame."""
    before, frame = (textwrap.dedent(text).strip("\n") for text in (before, frame))
    start = "pygame.init()\nscreen = pygame.display.set_mode((64, 48))\nclock = pygame.time.Clock()"
    body = f"events = pygame.event.get()\n{frame}\npygame.display.flip()\n{wait}"
    text = f"import random, time\nimport pygame\n{start}\nstate = 'a'\n{before}\nwhile True:\n"
    return write(folder, text + textwrap.indent(body, "    ") + "\n", "game.py")


def live(file, is_silent=True):
    """A game that has shown its first frame, and waits."""
    command = GameCommand(sys.executable, str(file)).afresh()
    game = OpenGame(GameRun(command, RunPlan(mode="pause", is_silent=is_silent)))
    game.run.await_frame()
    return game


class Played:
    def __init__(self, game):
        self.game, self.screen = game, Screen(GameView(game))
        self.playback = game.playback

    @property
    def tick(self):
        return self.playback.cursor.tick

    @property
    def changes(self):
        """The ticks of all changes."""
        run = self.game.run
        tracks = (track for one, track in run.history.tracks.items() if one.machine != "screen")
        return [tick for track in tracks for tick in track.ticks]

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, self.text
            self.screen.update(1 / 60)
            time.sleep(0.002)

    def press(self, *keys, hold=False):
        """Each key, and then a wait for a paused game to come to rest."""
        game, keyboard = self.game, self.screen.keyboard
        for key in keys:
            keyboard.press(key)
            hold or keyboard.release(key)
            self.screen.view.input.send()
            self.until(
                lambda: (
                    self.playback.playing or game.run.end or game.run.is_stopped and not game.replay
                )
            )

    def until_paused(self):
        self.until(lambda: not self.playback.playing)

    def play_for(self, ticks):
        end = self.tick + ticks
        self.until(lambda: self.tick >= end)

    @property
    def text(self):
        layers = self.screen.layers(1280, 720)
        texts = (s.text for layer in layers for s in layer.shapes if isinstance(s, Text))
        return " ".join(" ".join(texts).split())

    @property
    def corner(self):
        """Which of red, green and blue the picture is."""
        pixel = self.screen.view.frame().picture.image().getpixel((2, 2))
        return "rgb"[pixel.index(max(pixel))]


@contextmanager
def playing(file, is_silent=True):
    with closing(live(file, is_silent)) as game:
        game.playback.play()
        yield Played(game)
