"""A source of ticks that is a real game: its process, and the pipes to the tracer in it."""

import json
import os
import secrets
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import Empty, Queue

from msgspec import Struct
from msgspec.structs import asdict, replace

from visualizer.errors import InputError
from visualizer.hosts.game import messages
from visualizer.hosts.game.messages import CurrentLine, FrameReport, GameEnd, SharedPicture
from visualizer.hosts.game.pictures import GamePicture
from visualizer.hosts.game.script import Input
from visualizer.hosts.game.source import GameSource
from visualizer.tracer import standalone
from visualizer.tracer.standalone.channel import GREETING
from visualizer.tracer.standalone.slots import PictureSlots
from visualizer.worker import temporary_folder

SCRIPT_EPOCH = 1_750_000_000.0
"""The start of `time.time()` under a key script, since games seed `random` with it."""
MOST_WAITING, MOST_PICTURES = 300, 2
"""The most reports, and pictures, that may be queued. Past that a game skips pictures or waits."""
PATIENCE = 0.01
"""Seconds that the window spends on reports in one frame."""

Report = tuple[FrameReport | GameEnd | CurrentLine, GamePicture | None]


class GameCommand(Struct, frozen=True):
    """The command that starts a game. Two runs of it on the same input go the same way."""

    python: str
    script: str | None = None
    module: str | None = None
    arguments: tuple[str, ...] = ()
    machines: tuple[str, ...] = ()
    """The machines that the user named."""
    seed: int = 0
    epoch: float = SCRIPT_EPOCH
    typed: list[str] = []
    """The lines that the game has read from the terminal, which a replay reads again."""

    def afresh(self) -> "GameCommand":
        """Copy the command for a fresh game, which gets a new seed and the real time of day.

        The game then behaves as it does without statelab. Lines typed earlier are forgotten.
        """
        return replace(self, seed=secrets.randbits(32), epoch=time.time(), typed=[])

    @property
    def name(self) -> str:
        return Path(self.script).name if self.script else str(self.module)


class RunPlan(Struct, frozen=True):
    """The settings of one run of a game: the input to replay, when to end, and what to output."""

    inputs: Mapping[int, Sequence[Input]] = {}
    replay_to: int = -1
    """The tick up to which the game runs as fast as it can."""
    mode: str = "play"
    end: int | None = None
    end_if_drawn: int | None = None
    """The last tick to run: `end` if the program has shown no frame, or else `end_if_drawn`."""
    has_pictures: bool = True
    picture_ticks: int | None = None
    is_silent: bool = False


class GameProcess:
    """A running game's process. A thread reads the tracer's messages, and answers its questions."""

    def __init__(self, command: GameCommand, plan: RunPlan) -> None:
        self.source = GameSource(command.python, command.machines)
        self.is_answering = False
        """Whether the game waits for statelab, or for a line to be typed."""
        self._command = command
        self._lines = 0
        self._cleanup = ExitStack()
        self._folder = str(self._cleanup.enter_context(temporary_folder()))
        self._slots: dict[tuple[int, int], PictureSlots] = {}
        self._reports: Queue[Report | Exception] = Queue(MOST_WAITING)
        self._writing, self._copying = threading.Lock(), threading.Lock()
        self._room = threading.Semaphore(MOST_PICTURES)
        self._is_closed = False
        self._is_set_up = threading.Event()
        environment = os.environ | {"SDL_VIDEODRIVER": "dummy", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
        environment |= {"PYTHONHASHSEED": str(command.seed % 2**32)}
        # These are settings of statelab's own window.
        for name in ("ARCADE_HEADLESS", "PYGLET_AUDIO", "PYGLET_DEBUG_GL", "PYGLET_SHADOW_WINDOW"):
            environment.pop(name, None)
        if plan.is_silent:
            environment |= {"SDL_AUDIODRIVER": "dummy", "PYGLET_AUDIO": "silent"}
        start = Path(standalone.__file__).with_name("start.py")
        try:
            self._process = subprocess.Popen(
                [command.python, "-B", str(start)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=environment,
            )
        except OSError as error:
            raise InputError(f"Cannot run {command.python}: {error.strerror}.") from None
        folder = self._folder if plan.has_pictures else None
        setup = asdict(command) | asdict(plan) | {"folder": folder}
        setup["video_driver"] = os.environ.get("SDL_VIDEODRIVER")
        threading.Thread(target=self._read, args=[setup], daemon=True).start()

    def send(self, *message: object) -> None:
        self._is_set_up.wait()
        self._write(message)

    def reports(self, seconds: float = 0) -> Iterator[Report]:
        """Yield the game's reports, waiting up to `seconds` for more unless it pauses or ends."""
        began = time.monotonic()
        with suppress(Empty):
            while (spent := time.monotonic() - began) < max(seconds, PATIENCE):
                report = self._reports.get(timeout=max(seconds - spent, 0))
                if isinstance(report, Exception):
                    raise report
                if report[1]:
                    self._room.release()
                if not isinstance(report[0], FrameReport) or report[0].stopped is not None:
                    seconds = 0
                yield report

    def close(self, grace: float = 0) -> None:
        self._is_closed = True
        # Or the thread might wait for room, and the game for the thread.
        self._room.release()
        with suppress(Empty):
            self._reports.get_nowait()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(grace)
        assert self._process.stdin
        # On Windows an environment's python.exe only starts the real one, which this ends.
        with self._writing, suppress(OSError):
            self._process.stdin.close()
        self._process.kill()
        self._process.wait()
        self._remove_folder()

    def _remove_folder(self) -> None:
        with self._copying:
            for slots in self._slots.values():
                slots.close()
            self._slots.clear()
            self._cleanup.close()

    def _write(self, message: object) -> None:
        assert self._process.stdin
        with self._writing, suppress(OSError, ValueError):  # Its end shows in its reports.
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()

    def _read(self, setup: dict[str, object]) -> None:
        assert self._process.stdout
        self._write(setup)
        self._is_set_up.set()
        with self._process.stdout as pipe:
            if GREETING not in pipe:
                python = self._command.python
                self._put(
                    InputError(f"{python} could not start: a game needs Python 3.9 or newer.")
                )
                return
            try:
                has_ended = sum(self._take(line) for line in pipe if line.endswith(b"\n"))
            except Exception as error:
                self._put(error)
                return
        if not has_ended:
            status = self._process.wait()
            failure = (None, 1, f"the game's process ended with status {status}.", None)
            self._put((GameEnd(failure if status else None, bool(self._slots)), None))
        # The window stays after a crash, and Cmd+Q on a Mac ends it with no chance to tidy up.
        self._remove_folder()

    def _take(self, line: bytes) -> bool:
        """Handle one line from the tracer, and return whether that line reports the game's end."""
        message = messages.decode(line)
        if isinstance(message, messages.PlanWanted):
            file, roots = Path(message.file), list(map(Path, message.roots))
            self._answer(lambda: self.source.plan(message.module, file, roots, message.is_main))
        elif isinstance(message, messages.LineWanted):
            self._answer(self._typed_line)
        elif isinstance(message, FrameReport) and message.picture:
            self._put((message, self._copy(message.tick, message.picture)))
        else:
            self._put((message, None))
        return isinstance(message, GameEnd)

    def _put(self, report: Report | Exception) -> None:
        if not self._is_closed:
            self._reports.put(report)

    def _answer(self, find: Callable[[], object]) -> None:
        self.is_answering = True
        self.send("answer", find())
        self.is_answering = False

    def _typed_line(self) -> str:
        typed = self._command.typed
        if self._lines == len(typed):
            typed.append(sys.stdin.readline() if sys.stdin else "")
        self._lines += 1
        return typed[self._lines - 1]

    def _copy(self, tick: int, shared: SharedPicture) -> GamePicture | None:
        size = (shared.width, shared.height)
        if not self._is_closed:
            self._room.acquire()
        with self._copying:
            if self._is_closed and self._process.returncode is not None:
                return None
            if size not in self._slots:
                self._slots[size] = PictureSlots(self._folder, *size)
            pixels = self._slots[size].take(shared.slot)
        game_size = (shared.game_width, shared.game_height)
        return GamePicture(tick, size, game_size, pixels, shared.layout, shared.rows)
