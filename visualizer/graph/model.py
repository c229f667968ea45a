"""A state graph as plain values. States go by their shown names."""

from dataclasses import dataclass

ANY = "*"


@dataclass(frozen=True, order=True)
class Place:
    file: str
    line: int


@dataclass(frozen=True)
class Guard:
    """A test that stands before a transition: it held if `branch` runs after it."""

    test: Place
    branch: Place


@dataclass(frozen=True)
class State:
    name: str
    place: Place | None = None
    aliases: tuple[str, ...] = ()
    """Its spellings in the source: class name, `name` attribute, key in a table, string."""
    has_enter: bool = False


@dataclass(frozen=True)
class Edge:
    source: str
    """A state's name, or ANY."""
    target: str
    label: str = ""
    site: Place | None = None
    """The statement that chooses the target."""
    guards: tuple[Guard, ...] = ()
    """The tests that the label is made of, outermost first."""
    learnt: bool = False
    """Seen in a run, though not in the source."""


@dataclass(frozen=True)
class Mention:
    """A name that is probably a slip, and the name that was probably meant."""

    place: Place
    name: str
    meant: str | None = None


@dataclass(frozen=True)
class Graph:
    initial: str | None = None
    states: tuple[State, ...] = ()
    """In source order, without ANY."""
    edges: tuple[Edge, ...] = ()
    unresolved: tuple[Place, ...] = ()
    """Transitions whose target the source does not settle."""
    unknown: tuple[Mention, ...] = ()
    """Transitions that name a state that does not exist."""
    misnamed: tuple[Mention, ...] = ()
    """States' methods that nearly have a hook's name, and that nothing calls."""
