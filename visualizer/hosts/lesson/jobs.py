"""The jobs that a simulation sends to its worker."""

from typing import NamedTuple

from msgspec import Struct

from visualizer.hosts.lesson.scene_file import PLAYER, SceneFile
from visualizer.model.machine import Machine
from visualizer.sources import Program

SERVICE = "visualizer.hosts.lesson.service"
"""The name of the worker's module, as text so that the window need not import the observer."""


class Setup(Struct, frozen=True):
    """All that a worker needs to know to record a program."""

    program: Program
    machines: tuple[Machine, ...] = ()
    scene: SceneFile = PLAYER
    watches: tuple[str, ...] = ()
    line_values: bool = True
    """Whether values are read after each line. Only the window steps by line."""
    quiet: bool = False
    """Whether what the controller prints is discarded."""
    batched: bool = False
    """Whether a job's ticks come all at once. That is quicker, unless the controller hangs."""
    outputs: bool = False
    """Whether what statements return and assign is recorded, as `Output` events."""
    guide: Program | None = None
    """A second controller on the same keys, whose scene is copied in before each tick."""


class Job(NamedTuple):
    """A job for a worker: to record `keys`, after loading `setup` afresh if there is one."""

    keys: bytes
    setup: Setup | None = None
    past: bytes | None = None
    """The keys already recorded, to replay first. If None, tick 0 is recorded too."""
    is_batch: bool = False
    """Whether the ticks come back all at once, which is cheaper, or each as it ends."""
