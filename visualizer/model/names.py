"""The names of states and hooks, however their author spelt them."""

import re
import unicodedata
from collections.abc import Container, Iterable
from functools import lru_cache
from types import FunctionType, MethodType
from typing import Any, Literal

Hook = Literal["enter", "exit", "pause", "resume"]
Words = tuple[str, ...]

MAX_STATES = 200
STATE_WORDS = {"state", "estado", "etat", "zustand", "stato", "状態", "ステート", "상태"}
"""The word for a state, in the languages that students name their variables in."""
SCENE_WORDS = {"scene", "screen", "mode", "phase", "status", "stage", "view", "page"}
"""Other words that often name a state variable."""
SCENE_WORDS |= {"シーン", "画面", "場面", "モード", "화면", "장면", "모드"}
_OTHER_TIME = re.compile(
    "(next|new|pending|wanted|target|previous|prev|last|old)"
    f"({'|'.join(STATE_WORDS | SCENE_WORDS)})?"
)
HOOK_NAMES: dict[Hook, tuple[str, ...]] = {
    "enter": ("enter", "entry", "start_state", "startup", "show_view"),
    "exit": ("exit", "leave", "end_state", "cleanup", "hide_view"),
    "pause": ("pause", "suspend"),
    "resume": ("resume", "unpause"),
}
"""The names of each hook. `on` or `on_state` may come before, and `state` or `async` after."""
STACK_HOOKS: tuple[Hook, ...] = ("pause", "resume")
_HOOKS = {
    f"{prefix}{name}{suffix}".replace("_", ""): hook
    for hook, names in HOOK_NAMES.items()
    for name in names
    for prefix in ("", "on", "on_state")
    for suffix in ("", "state")
    if prefix or not name.endswith("view")  # `show_view` is Arcade's setter.
}
_BREAK = re.compile(
    r"[\s_.-]+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[^\0-~])(?=[A-Z])"
)


@lru_cache(maxsize=4096)
def hook_of(function: str) -> Hook | None:
    """The hook that a state's method named `function` stands for, or None."""
    return _HOOKS.get(function.replace("_", "").lower().removesuffix("async"))


def hook_and_state_of(function: str) -> tuple[Hook, str] | None:
    """Split a context's method name, such as `on_enter_walk` or `exitWalk`, into hook and state."""
    found = words(function)
    match found[1:] if found[0] == "on" else found:
        case ("enter" | "exit" | "pause" | "resume" as hook, *state) if state:
            return hook, "_".join(state)
    return None


_SELF_NAMED = (type, FunctionType, MethodType)
"""The types of states that go by `__name__`. A union would be built anew on every call."""


def raw_name(state: object, shared: Container[object] = ()) -> str | None:
    """The raw name of a state object in a running program, as its author spelt it.

    A `name` attribute is ignored if its value is in `shared`.
    """
    if state is None or type(state) is str:
        return state
    name = getattr(state, "name", None)
    if isinstance(name, str) and name not in shared:
        return name
    if isinstance(state, (str, int)):
        return str(state)
    named: Any = state if isinstance(state, _SELF_NAMED) else type(state)
    return str(named.__name__)


@lru_cache(maxsize=4096)
def words(raw: str) -> Words:
    """Split a name into lower-case words, dropping "state": `WallJumpState` gives wall, jump.

    Different spellings of a name thus give the same words. A name that is only "state" keeps it.
    """
    raw = unicodedata.normalize("NFKC", raw)  # As Python does to the name of a class.
    found = tuple(word.lower() for word in _BREAK.split(raw) if word) or (raw,)
    return tuple(word for word in found if word != "state") or found


def names_other_time(variable: str) -> bool:
    """Whether a variable's name suggests an earlier or a later state: `previous`, `nextstate`."""
    return any(map(_OTHER_TIME.fullmatch, words(variable)))


def shown_names(raws: Iterable[str]) -> dict[str, str]:
    """Map the raw names of one machine's states to their shown names."""
    split = {raw: words(raw) for raw in raws}
    for end, rest in ((0, slice(1, None)), (-1, slice(None, -1))):
        distinct = set(split.values())
        shared = len({name[end] for name in distinct}) == 1
        if shared and len(distinct) > 1 and all(len(name) > 1 for name in distinct):
            split = {raw: name[rest] for raw, name in split.items()}
    return {raw: _join(name) for raw, name in split.items()}


def _join(name: Words) -> str:
    text = ""
    for word in name:
        # Level 1-1 and level 11 must stay apart.
        text += "_" * (text[-1:].isdigit() and word[:1].isdigit()) + word[:1].upper() + word[1:]
    return text
