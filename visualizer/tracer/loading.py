"""Compile a program's text into fresh modules that nothing else can see."""

import builtins
import importlib
import itertools
import random
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import lru_cache
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any, NoReturn, cast

from visualizer.sources import Program, Source

if TYPE_CHECKING:
    from importlib.abc import Loader

_serials = itertools.count()
_discarded: list[object] = []
"""Streams that programs made, kept alive because freeing one would close the worker's output."""


@contextmanager
def disposable_streams() -> Iterator[None]:
    """Give a program its own stdout and stderr, which it may wrap or close without harm."""
    spare = [open(2, "w", 1, sys.stderr.encoding, "replace", closefd=False) for _ in range(2)]
    with redirect_stdout(spare[0]), redirect_stderr(spare[1]):
        try:
            yield
        finally:
            for stream in (sys.stdout, sys.stderr):
                with suppress(Exception):  # It may be closed, or no stream at all.
                    stream.flush()
            _discarded.extend(s for s in (sys.stdout, sys.stderr) if s not in spare)


@lru_cache(maxsize=16)
def compiled(source: Source) -> CodeType:
    """Compile `source` without probes."""
    return compile(source.parse(), source.file, "exec", dont_inherit=True)


class Modules:
    """One load of a program, as a private package with a seeded `random` of its own.

    `rewrite` compiles a file with probes in it, and `probes` are the objects that those call.
    """

    def __init__(
        self, program: Program, rewrite: Callable[[Source], CodeType], probes: Mapping[str, object]
    ) -> None:
        self.program = program
        self._rewrite = rewrite
        generator = _repeatable(program.seed)
        self.random = generator()
        self.loaded: list[ModuleType] = []
        self._shared: dict[str, ModuleType] = {}
        self._root = f"_statelab{next(_serials)}"
        self._sources = {f"{self._root}.{source.module}": source for source in program.sources}
        self._builtins = vars(builtins) | {"__import__": self._import, "input": _no_input}
        self._builtins |= {f"@{name}": probe for name, probe in probes.items()}
        self.random_module = _bound_to(self.random)
        vars(self.random_module).update(Random=generator)

    def share(self, module: ModuleType) -> None:
        """Let the program import `module`, which was loaded elsewhere, by its unqualified name."""
        self._shared[module.__name__.rpartition(".")[2]] = module

    def load(self) -> ModuleType:
        sys.meta_path.insert(0, self)
        return importlib.import_module(f"{self._root}.{self.program.main.module}")

    def close(self) -> None:
        if self in sys.meta_path:
            sys.meta_path.remove(self)
        for module in self.loaded:
            sys.modules.pop(module.__name__, None)

    def find_spec(
        self, fullname: str, path: object = None, target: object = None
    ) -> ModuleSpec | None:
        if not self._has(fullname):
            return None
        source = self._sources.get(fullname)
        is_package = not source or source.package == source.module
        # importlib.abc, which has the base class, takes a tenth of a worker's start to import.
        return ModuleSpec(fullname, cast("Loader", self), is_package=is_package)

    def create_module(self, spec: ModuleSpec) -> None:
        """Return None, which asks for an ordinary module."""

    def exec_module(self, module: ModuleType) -> None:
        self.loaded.append(module)
        if module.__name__ == self._root:
            vars(module).update(self._shared)  # For `from . import scene`.
        if source := self._sources.get(module.__name__):
            vars(module).update(__file__=source.file, __builtins__=self._builtins)
            exec(self._rewrite(source), vars(module))

    def _has(self, fullname: str) -> bool:
        return any(f"{name}.".startswith(f"{fullname}.") for name in self._sources)

    def _import(
        self,
        name: str,
        globals: dict[str, Any] | None = None,
        locals: dict[str, Any] | None = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> ModuleType:
        if level == 0 and name == "random":
            return self.random_module
        if name in self._shared:
            return self._shared[name]
        shared = name == "lessons" or name.partition(".")[0] in sys.stdlib_module_names
        if level == 0 and not shared and self._has(f"{self._root}.{name}"):
            globals, level = {"__package__": self._root}, 1
        return builtins.__import__(name, globals, locals, fromlist, level)


def _repeatable(first: int) -> type[random.Random]:
    """Make a `Random` subclass whose default seeds come from a fixed series starting at `first`."""
    seeds = itertools.count(first, 1 << 32)

    class Random(random.Random):
        def seed(self, a: Any = None, version: int = 2) -> None:
            super().seed(next(seeds) if a is None else a, version)

    return Random


def _bound_to(generator: random.Random) -> ModuleType:
    module = ModuleType("random")
    vars(module).update(
        {name: getattr(generator, name, getattr(random, name)) for name in random.__all__}
    )
    return module


def _no_input(prompt: object = "") -> NoReturn:
    raise RuntimeError("input() would stop the game. Read player.keys in update() instead.")
