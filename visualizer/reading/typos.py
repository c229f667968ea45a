"""Finds the names of states and hooks that are probably mistyped."""

import re
from collections.abc import Collection, Iterable, Iterator

from visualizer.model.machine import Typo
from visualizer.model.names import HOOK_NAMES, STACK_HOOKS, hook_of, words
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.values import Constant, Value, spelling
from visualizer.reading.raw import RawMachine
from visualizer.reading.states.hooks import is_hook
from visualizer.reading.states.known import KnownState, KnownStates
from visualizer.reading.states.vocabulary import is_usual

_USUAL_HOOKS = [
    prefix + name
    for prefix in ("", "on_", "on_state_")
    for name in (*HOOK_NAMES["enter"], *HOOK_NAMES["exit"])
    if is_hook(prefix + name)
]


def is_near(one: str, other: str) -> bool:
    """Whether two names differ only in case, underscores or what looks like one typo."""
    a, b = sorted((name.replace("_", "").casefold() for name in (one, other)), key=len)
    start = next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), len(a))
    x, y = a[start:], b[start:]
    if a == b:
        return True
    # Level1 and level2, side_a and side_b, or fall and wall differ on purpose.
    differing = set(words(one)) ^ set(words(other))
    if x[:1].isdigit() or y[0].isdigit() or max(map(len, differing), default=3) < 3:
        return False
    if len(x) > 1 and x[1] + x[0] + x[2:] == y:
        return True
    return start > 0 and len(b) >= (4 if a.isascii() else 3) and y[1:] in (x, x[1:])


def nearest(name: str, names: Iterable[str]) -> str | None:
    return next((other for other in names if other != name and is_near(name, other)), None)


def misspelt_tests(machine: RawMachine) -> dict[Value, str]:
    """Map each misspelt state string that the code looks for to the string that was meant.

    Such a string is never set as the state, but a similar one is. It may be in a test, a row of a
    table or a registry.
    """
    states, held = machine.states, machine.states.variable.cell.values
    if machine.unresolved or (machine.others and states.are_objects):
        return {}
    targets = {transition.target for transition in machine.transitions}
    used = [s for s in states.all if s in targets or (_is_string(s.value) and s.value in held)]
    names = [spelling(state.value) for state in used if _is_string(state.value)]
    handled = {spelling(s.value) for s in used if s.handled and isinstance(s.value, Constant)}
    names += [name for _, name in machine.unknown]
    found = {}
    for form in (form for state in states.all if state not in used for form in state.forms):
        if _is_string(form) and (meant := nearest(spelling(form), names) or _alike(form, handled)):
            # Where one is only set and the other only tested, either may be the wrong one.
            if meant in handled or _trust(states, meant) > _trust(states, spelling(form)):
                found[form] = meant
    return found


def _alike(form: Value, names: Collection[str]) -> str | None:
    """The word in `names` whose "-ing" form is `form`: "walk" for "walking"."""
    text = spelling(form).casefold()
    return next((n for n in sorted(names) if re.fullmatch(_inflected(n.casefold()), text)), None)


def _inflected(word: str) -> str:
    return rf"{re.escape(word.removesuffix('e'))}\w?ing"


def _is_string(value: Value) -> bool:
    return isinstance(value, Constant) and isinstance(value.value, str) and not value.name


def _trust(states: KnownStates, name: str) -> tuple[bool, int, int]:
    """Rank how likely `name` is to be the correct spelling.

    A usual word counts most, then having the same case as the other states, then frequent use.
    """
    # A class's own name says nothing of how the keys of a registry are written.
    forms = (form for state in states.all for form in state.forms if isinstance(form, Constant))
    classes = {code.name for code in states.owners}
    others = [spelling(form) for form in forms if spelling(form) not in classes]
    others = [other for other in others if not is_near(name, other)]
    alike = sum((o.islower(), o.isupper()) == (name.islower(), name.isupper()) for o in others)
    texts = {scope.source.text for scope in states.flow.index.scopes.values()}
    pattern = re.compile(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", re.IGNORECASE)
    return is_usual(name), alike, sum(len(pattern.findall(text)) for text in texts)


def mistyped_states(states: KnownStates, misspelt: Collection[Value]) -> dict[KnownState, str]:
    """Map each state like "wlak", which no code handles, to the name probably meant: "walk"."""
    if states.are_objects:
        return {}
    strings = [s for s in states.all if isinstance(s.value, Constant) and not s.value.name]
    handled = [spelling(s.value) for s in states.all if s.handled and s.value not in misspelt]
    found = {s: nearest(spelling(s.value), handled) for s in strings if not s.handled}
    return {state: meant for state, meant in found.items() if meant}


def misnamed_hooks(states: KnownStates) -> Iterator[Typo]:
    index, classes = states.flow.index, states.classes
    called = [node.attr for node in states.flow.uses.attributes_of(classes) if is_hook(node.attr)]
    called += sorted(filter(is_hook, index.strings)) if classes else []
    for cls in classes:
        for name, method in cls.defined.items():
            is_used = name in called or (name in index.mentioned and not is_hook(name))
            if method.is_unwrapped and not is_used and hook_of(name) not in STACK_HOOKS:
                if meant := _meant_hook(cls, name, called):
                    yield Typo(index.place(method.node), name, meant)


def _meant_hook(cls: Scope, name: str, called: list[str]) -> str | None:
    # A base class from a library may call hooks that the sources never mention.
    if is_hook(name) and not cls.is_plain:
        return None
    usual = name if is_hook(name) else nearest(name, [*called, *_USUAL_HOOKS])
    if not usual:
        return None
    meant = next((hook for hook in called if hook_of(hook) == hook_of(usual)), None)
    if meant in cls.defined:
        return None
    return meant or (None if usual == name else usual)
