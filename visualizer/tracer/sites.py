"""The places in a program that get a probe. A probe reports its place by number."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from visualizer.model.events import Line
from visualizer.model.machine import Machine, Span
from visualizer.model.names import Hook
from visualizer.sources import Source


class Function(Struct, frozen=True, eq=False):
    """A function of the program, and the hook that its name makes it."""

    file: int
    line: int
    name: str
    """The function's qualified name, such as `Walk.exit`."""
    hook: Hook | None
    state: str | None
    """The state that the function's name mentions, as in `on_enter_walk`."""
    written_in: str = ""
    """The name of the class that defines the function. Empty if it is not a method."""


class Statement(Struct, frozen=True, eq=False):
    """A statement of a function, or the first line of a compound one."""

    event: Line
    function: Function | None
    receiver: tuple[str, ...] = ()
    """The names of the statement's receiver: ("self", "machine") in `self.machine.change(Walk)`."""
    stores: frozenset[str] = frozenset()
    """The last name of each target of assignment: `state` in `self.state = new`."""
    reads: frozenset[str] = frozenset()
    """The names that the statement reads. Empty for a compound statement, such as an `if`."""
    variable: str | None = None
    """The statement's only target of assignment, if that is a dotted name like `self.pending`."""
    copies: bool = False
    """Whether the statement assigns the value of a bare name, as a setter does."""
    is_case: bool = False
    only_tests: bool = False
    """Whether the statement is an `if`, a `match` or a `case` whose test can change nothing."""
    hooks: tuple[tuple[str, Hook], ...] = ()
    """The names in `reads` that are hooks, each with its kind."""


class Sites:
    """The expressions that the machines' edges depend on, and what the rewriter found there."""

    def __init__(
        self, sources: Sequence[Source], machines: Sequence[Machine], outputs: bool
    ) -> None:
        self.sources, self.machines, self.outputs = sources, machines, outputs
        edges = [edge for machine in machines for edge in machine.edges]
        guards = [guard for edge in edges for guard in edge.guards]
        storages = [
            machine.storage for machine in machines if machine.storage and machine.storage.owner
        ]
        self.tests = _numbered(guard.test for guard in guards)
        self.operands = _numbered(operand.span for guard in guards for operand in guard.operands)
        self.entries = _numbered(span for edge in edges for span in edge.row)
        self.requests = _numbered(span for machine in machines for span in machine.requests())
        self.variables = {storage.variable for storage in storages}
        """The attributes that hold a state."""
        self.owners = {str(storage.owner) for storage in storages}
        """The classes that have those attributes."""
        self.shared_names = {machine.shared_name for machine in machines}
        self.has_coroutines = False
        """Whether the program has coroutines or generators."""
        self.functions: list[Function] = []
        self.statements: list[Statement] = []
        self.statement_of: dict[int, Statement] = {}
        """The statement of each request, by the request's number."""
        self.assigned: set[int] = set()
        """The requests whose value goes straight into their statement's `variable`."""


def _numbered(spans: Iterable[Span]) -> dict[Span, int]:
    return {span: number for number, span in enumerate(dict.fromkeys(spans))}
