"""tkinter: its window cannot be shown, but its loop and its timers can run on the game's clock."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any

from .clock import SLACK, TICK
from .frames import Frames

REFUSAL = "statelab cannot show a tkinter or turtle window. Only --trace can follow this program."


def patch_tkinter(tkinter: Any, frames: Frames, wants_pictures: bool) -> None:
    """Refuse a window that is the game itself, or run it unseen if no pictures are wanted."""
    construct, numbers = tkinter.Tk.__init__, count()
    timers: dict[str, tuple[float, Callable[[], object]]] = {}

    def construct_or_refuse(root: Any, *arguments: Any, **keywords: Any) -> None:
        if wants_pictures and not frames.library:  # Beside pygame, it is only a dialog.
            raise SystemExit(REFUSAL)
        construct(root, *arguments, **keywords)

    def after(_widget: Any, ms: Any, func: Any = None, *arguments: Any) -> str | None:
        seconds = 0 if ms == "idle" else float(ms) / 1000
        if func is None:
            frames.wait(seconds)
            return None
        name = f"after#{next(numbers)}"
        timers[name] = (frames.clock.now + seconds, lambda: func(*arguments))
        return name

    def mainloop(widget: Any, n: int = 0) -> None:
        frames.has_drawn = True
        with suppress(tkinter.TclError):  # Its window has been destroyed.
            while widget.winfo_exists():
                frames.wait(TICK)
                for name in sorted(timers, key=lambda name: timers[name][0]):
                    if name in timers and timers[name][0] <= frames.clock.now + SLACK:
                        timers.pop(name)[1]()
                widget.update()

    tkinter.Tk.__init__ = construct_or_refuse
    if not wants_pictures:
        tkinter.Misc.after, tkinter.Misc.mainloop = after, mainloop
        tkinter.Misc.after_cancel = lambda _widget, name: timers.pop(name, None)
