"""Run the game as Python would, with probes in its files and its library on the game's clock."""

from __future__ import annotations

import atexit
import builtins
import gc
import importlib.util
import os
import random
import signal
import sys
import sysconfig
import threading
import traceback
from collections.abc import Callable
from functools import partial
from importlib.machinery import PathFinder, SourceFileLoader
from itertools import count
from types import CodeType, ModuleType
from typing import Any

from .changes import VariableLog
from .channel import Channel
from .for_arcade import ArcadeLibrary, prepare_pyglet
from .for_pygame import PygameLibrary, patch_renderer
from .for_tkinter import REFUSAL, patch_tkinter
from .frames import Frames
from .labels import own_modules
from .probes import GameProbes
from .rewriter import compile_with_probes

_MACHINE_LIBRARIES = ("transitions.core", "statemachine.statemachine", "statemachine.configuration")
_REAL_WAITS = {"concurrent", "multiprocessing", "queue", "selectors", "socketserver", "subprocess"}
"""The standard modules that work out deadlines for waits that the system makes, in real time."""
_TRACER = os.path.dirname(os.path.abspath(__file__))


def launch(loaded: set[str]) -> None:
    """Run the game. `loaded` are the modules that Python had before the tracer's own imports."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C ends statelab, and that ends the game.
    _Launch(Channel()).run(loaded)


class _Launch:
    def __init__(self, channel: Channel) -> None:
        self._channel, self._setup = channel, channel.setup
        self._changes = VariableLog(sweeps=self._setup["folder"] is not None)
        self._probes = GameProbes(self._changes)
        self._frames = Frames(channel, self._changes, self._setup)
        self._thread = threading.get_ident()
        self._libraries = [_folder(sysconfig.get_path("stdlib")), _folder(_TRACER)]
        self._is_zero = False
        """Whether the main file needs Pygame Zero's `pgzrun` command to run it."""
        self._home = ""
        """The main file's folder, whose files are the game's even among installed packages."""

    def run(self, loaded: set[str]) -> None:
        self._channel.listen(self._obey)
        self._frames.clock.replace_time(self._setup["epoch"])
        script = self._setup["script"]
        first = os.path.dirname(os.path.realpath(script)) if script else os.getcwd()
        near = (_folder(first), _folder(os.getcwd()))
        self._libraries += [path for path in map(_folder, sys.path) if not path.startswith(near)]
        self._home = _folder(first)
        sys.path.insert(0, first)
        for name in set(sys.modules) - loaded:
            shadow = "." not in name and PathFinder.find_spec(name, sys.path[:1])
            if shadow and shadow.loader and name not in sys.builtin_module_names:
                del sys.modules[name]  # The game has a queue.py of its own.
        requests, replacements = self._changes.requests, self._changes.replacements
        probes = {"probes": self._probes, "requests": requests, "replacements": replacements}
        probes.update(rows=requests.rows, guards=requests.guards)
        for name, probe in probes.items():
            vars(builtins)[f"@{name}"] = probe
        _seed_random(self._setup["seed"])
        self._hook_imports()
        failure = None
        try:
            self._run_main(script)
        except SystemExit as ended:
            if ended.code and not isinstance(ended.code, int):
                message = REFUSAL if ended.code is REFUSAL else f"SystemExit: {ended.code}"
                failure = [*self._where(ended), message, None]
        except BaseException as error:
            failure = self._describe(error)
        if not failure:
            for thread in threading.enumerate():
                if not thread.daemon and thread.ident != self._thread:
                    thread.join()
        atexit._run_exitfuncs()
        self._frames.finish(failure)

    def _run_main(self, script: str | None) -> None:
        main, name = ModuleType("__main__"), self._setup["module"]
        if script:
            file, name = os.path.abspath(script), os.path.splitext(os.path.basename(script))[0]
            main.__loader__ = SourceFileLoader("__main__", file)
        else:
            spec = importlib.util.find_spec(name)
            if spec and spec.submodule_search_locations is not None:
                spec = importlib.util.find_spec(name := f"{name}.__main__")
            if not spec or not spec.origin:
                raise ModuleNotFoundError(f"No module named {name!r}", name=name)
            file = spec.origin
            vars(main).update(__spec__=spec, __package__=spec.parent, __loader__=spec.loader)
        self._home = _folder(os.path.dirname(file))
        vars(main).update(__file__=file, __builtins__=builtins, __cached__=None)
        sys.argv[:] = [script or file, *self._setup["arguments"]]
        self._launcher = sys.modules["__main__"]  # Its globals would be cleared without this.
        sys.modules["__main__"], own_modules["__main__"] = main, file
        code = self._with_probes(name, file, is_main=True)
        runner = importlib.import_module("pgzero.runner") if self._is_zero else None
        if runner:
            vars(sys)["_pgzrun"] = True
            runner.prepare_mod(main)
        exec(code, vars(main))  # type: ignore[arg-type]
        if runner:
            runner.run_mod(main)

    def _note_zero(self, module: ModuleType) -> None:
        """Count Pygame Zero's builtins as the game's, since its main module takes their name."""
        own_modules[module.__name__] = own_modules["__main__"]

    def _hook_imports(self) -> None:
        """Patch imports to put probes into the game's files, and to patch libraries as they load.

        The loader's class is patched, so that a file loaded by its path gets probes too.
        """
        get_code, exec_module = SourceFileLoader.get_code, SourceFileLoader.exec_module
        frames = self._frames
        patches: dict[str, Callable[[Any], object]] = {
            "pygame": lambda pygame: PygameLibrary(pygame, frames, self._setup["video_driver"]),
            "pygame._sdl2": lambda sdl2: patch_renderer(sdl2.video, frames),
            "pgzero.builtins": self._note_zero,
            "tkinter": lambda tkinter: patch_tkinter(tkinter, frames, bool(self._setup["folder"])),
            "pygame.sprite": self._forget_killed("Sprite", "kill"),
            "pyglet": prepare_pyglet,
            "arcade": lambda arcade: ArcadeLibrary(arcade, frames, self._changes),
            "arcade.sprite.base": self._forget_killed("BasicSprite", "remove_from_sprite_lists"),
            **dict.fromkeys(_MACHINE_LIBRARIES, self._probe_library),
            "asyncio": frames.clock.patch_asyncio,
            "numpy.random": lambda module: module.seed(self._setup["seed"] % 2**32),
        }

        def get_probed_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            code = self._is_own(loader.path) and self._with_probes(name, loader.path)
            return code or get_code(loader, name)

        def exec_and_patch(loader: SourceFileLoader, module: ModuleType) -> None:
            exec_module(loader, module)
            if (
                module.__name__.partition(".")[0] in _REAL_WAITS
                and module.__name__ not in own_modules
            ):
                frames.clock.exempt(module)
            if module.__name__ in patches and module.__name__ not in own_modules:
                patches[module.__name__](module)
                gc.freeze()  # A library's objects stay, and would slow every collection.

        SourceFileLoader.get_code = get_probed_code  # type: ignore[assignment, method-assign]
        SourceFileLoader.exec_module = exec_and_patch  # type: ignore[assignment, method-assign]

    def _forget_killed(self, sprite: str, method: str) -> Callable[[Any], None]:
        def patch(module: Any) -> None:
            remove = getattr(getattr(module, sprite, None), method, None)

            def remove_and_forget(killed: Any) -> Any:
                self._changes.set_aside(killed)
                return remove(killed)  # type: ignore[misc]

            if remove:
                setattr(getattr(module, sprite), method, remove_and_forget)

        return patch

    def _probe_library(self, module: Any) -> None:
        """Put a probe on `setattr` in a state-machine library, which sets states for the game."""
        module.setattr = partial(self._probes.setattr, setattr)

    def _is_own(self, file: str) -> bool:
        path = _folder(file)
        is_inside = any(path.startswith(f) for f in self._libraries if f.startswith(self._home))
        if path.startswith(self._home) and not is_inside:
            path = path[len(self._home) :]
        elif path.startswith(tuple(self._libraries)):
            return False
        return not {"site-packages", "dist-packages"}.intersection(path.split(os.sep))

    def _with_probes(self, name: str, file: str, is_main: bool = False) -> CodeType | None:
        roots = [entry or os.getcwd() for entry in map(str, sys.path)]
        roots = [os.path.abspath(root) for root in roots if self._is_own(root)]
        plan = self._channel.ask("file", name, os.path.abspath(file), roots, is_main)
        if plan is None:
            return None
        self._changes.files[file], own_modules[name] = plan["file"], file
        self._is_zero |= is_main and plan["is_zero"]
        self._changes.follow(plan)
        self._changes.screens.loops.update({(file, f): own for f, own in plan["loops"].items()})
        self._changes.default_lines.update((file, line) for line in plan["defaults"])
        with open(file, "rb") as source:
            return compile_with_probes(source.read(), file, plan)

    def _obey(self, kind: str, *arguments: Any) -> None:
        if kind == "where":
            frame = sys._current_frames()[self._thread]
            self._channel.send("where", *self._innermost(traceback.walk_stack(frame)))
        else:
            self._frames.obey(kind, *arguments)

    def _innermost(self, calls: Any) -> list[Any]:
        own = ((frame.f_code.co_filename, line) for frame, line in calls)
        files = self._changes.files
        return next(([files[file], line] for file, line in own if file in files), [None, 1])

    def _where(self, error: BaseException) -> list[Any]:
        if isinstance(error, SyntaxError) and error.filename in self._changes.files:
            return [self._changes.files[error.filename], error.lineno or 1]
        return self._innermost(reversed(list(traceback.walk_tb(error.__traceback__))))

    def _describe(self, error: BaseException) -> list[Any]:
        """Return the file, line and message of `error`, and the name of any missing module.

        Unless a module is missing, also print the traceback without the tracer's own frames.
        """
        missing = error.name if isinstance(error, ModuleNotFoundError) else None
        if missing and "." in missing and self._changes.files:
            missing = None  # The library is there, in another version.
        text = error.msg if isinstance(error, SyntaxError) else str(error)
        if not missing:
            shown = traceback.TracebackException.from_exception(error)
            shown.stack[:] = [
                entry
                for entry in shown.stack
                if not entry.filename.startswith((_TRACER, "<frozen"))
            ]
            print("".join(shown.format()), end="", file=sys.__stderr__)
        message = f"{type(error).__name__}: {text}" if text else type(error).__name__
        return [*self._where(error), message[:300], missing]


def _folder(path: str) -> str:
    return os.path.join(os.path.normcase(os.path.realpath(path)), "")


def _seed_random(first: int) -> None:
    """Seed `random`, and make default seeds come from a fixed series that starts at `first`."""
    seeds, seed = count(first, 1 << 32), random.Random.seed

    def repeatable(generator: random.Random, a: Any = None, version: int = 2) -> None:
        seed(generator, next(seeds) if a is None else a, version)

    random.Random.seed = repeatable  # type: ignore[assignment, method-assign]
    random.seed = random._inst.seed
    random.seed()
