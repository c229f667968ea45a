"""Names that are probably mistyped: of states, and of hooks."""

from collections.abc import Iterable, Iterator

from visualizer.graph.model import Mention
from visualizer.graph.reading.registries import spelling
from visualizer.graph.reading.scopes import Scope
from visualizer.graph.reading.states import Found, States
from visualizer.graph.reading.syntax import called
from visualizer.graph.reading.values import Constant
from visualizer.names import HOOK_NAMES, hook_of, words

_USUAL_HOOKS = [name for names in HOOK_NAMES.values() for name in names]


def is_near(one: str, other: str) -> bool:
    """Whether two names differ only in case and underscores, or by one slip of the fingers."""
    a, b = sorted((name.replace("_", "").casefold() for name in (one, other)), key=len)
    start = next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), len(a))
    x, y = a[start:], b[start:]
    swapped = len(x) > 1 and x[1] + x[0] + x[2:] == y
    if a == b or (swapped and len(a) > 2 and not x[:2].isdigit()):
        return True
    # Level1 and level2, or side_a and side_b, are told apart on purpose.
    differing = set(words(one)) ^ set(words(other))
    is_deliberate = (
        (x[:1] + y[:1]).isdigit() or y[:1].isdigit() or max(map(len, differing), default=9) < 3
    )
    shortest = 4 if a.isascii() else 3
    return len(b) >= shortest and not is_deliberate and y[1:] in (x, x[1:])


def nearest(name: str, names: Iterable[str]) -> str | None:
    return next((other for other in names if other != name and is_near(name, other)), None)


def mistyped_states(states: States) -> dict[Found, str]:
    """Strings that no code handles, each with the handled state that it nearly spells."""
    strings = [s for s in states.all if isinstance(s.value, Constant) and not s.value.name]
    handled = [spelling(state.value) for state in states.all if state.handled]
    found = {s: nearest(spelling(s.value), handled) for s in strings if not s.handled}
    return {state: meant for state, meant in found.items() if meant}


def misnamed_hooks(states: States) -> Iterator[Mention]:
    index = states.flow.index
    classes = dict.fromkeys(base for cls in states.owners for base in cls.lineage)
    used = sorted(name for name in index.mentioned if hook_of(name))
    calls = {called(call) for call in index.calls}
    for cls in classes:
        for name, method in cls.defined.items():
            if (
                name not in index.mentioned
                and method.is_function
                and not method.decorators - {"override"}
            ):
                if meant := _meant_hook(
                    cls, name, [hook for hook in used if hook in calls] or used
                ):
                    yield Mention(index.place(method.node), name, meant)


def _meant_hook(cls: Scope, name: str, used: list[str]) -> str | None:
    # A base class from a library may call hooks that the sources never mention.
    if hook_of(name) and cls.foreign - {"ABC", "Protocol", "Generic", "object"}:
        return None
    usual = name if hook_of(name) else nearest(name, [*used, *_USUAL_HOOKS])
    if not usual:
        return None
    meant = next((hook for hook in used if hook_of(hook) == hook_of(usual)), None)
    if meant in cls.defined:
        return None
    return meant or (None if usual == name else usual)
