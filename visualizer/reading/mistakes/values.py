"""Values that are given to the state variable, and that no code handles."""

import ast
from collections.abc import Collection, Iterator

from visualizer.model.machine import SourceMistake
from visualizer.model.names import words
from visualizer.reading.conditions.branches import Branches
from visualizer.reading.flow import syntax
from visualizer.reading.flow.values import Constant, Member, Object, Value, class_of, spelling
from visualizer.reading.mistakes.methods import calls_on_state, converts_values
from visualizer.reading.raw import RawMachine
from visualizer.reading.states.known import KnownState, KnownStates
from visualizer.reading.states.vocabulary import is_passing, is_screen
from visualizer.reading.typos import is_near

STRING, MEMBER, OBJECT, NUMBER = "a string", "an Enum member", "an object", "a number"


def kind_of(value: Value) -> str | None:
    """The kind of `value`, such as "a string".

    None if it may equal a value of another kind, as a StrEnum's member does.
    """
    if isinstance(value, Constant):
        return STRING if isinstance(value.value, str) else NUMBER
    cls = class_of(value)
    if not cls or cls.method("__eq__"):
        return None
    if isinstance(value, Member):
        return MEMBER if cls.external_bases == {"Enum"} else None
    return OBJECT if isinstance(value, Object) and cls.is_plain else None


def direct_tests(states: KnownStates) -> Iterator[tuple[ast.expr, Value]]:
    """Yield `(expression, value)` for what is compared with the state itself, not its name."""
    flow, cell = states.flow, states.variable.cell
    for test in flow.index.equalities_near(states.variable.reads):
        for one, other in ((test.left, test.right), (test.right, test.left)):
            is_same = flow.values(one).keys() == cell.values.keys()
            if is_same and states.variable.is_read_by(one) and not test.is_isinstance:
                for node in getattr(other, "elts", [other]):
                    if value := flow.single(node):
                        yield node, value


def written(value: Value) -> str:
    """A value as it would be written in the source."""
    if isinstance(value, Member):
        return f"{value.enum.name}.{value.name}"
    if isinstance(value, Constant):
        return value.name or (f'"{value.value}"' if kind_of(value) == STRING else str(value.value))
    return spelling(value)


def namesake(value: Value, others: Collection[Value]) -> Value | None:
    name = "_".join(words(spelling(value)))
    return next((o for o in others if is_near(name, "_".join(words(spelling(o) or "?")))), None)


def wrong_kinds(machine: RawMachine) -> Iterator[SourceMistake]:
    states = machine.states
    flow, held = states.flow, states.variable.cell.values
    if states.variable.is_derived or converts_values(states):
        return
    tested = [value for _, value in direct_tests(states)]
    kinds = {kind_of(value) for value in tested} or {kind_of(s.value) for s in states.all}
    if len(kinds) != 1 or not (expected := kinds.pop()) or expected not in map(kind_of, held):
        return
    if expected == OBJECT and not calls_on_state(states):
        return
    right = [v for v in (*tested, *(s.value for s in states.all)) if kind_of(v) == expected]
    for node in [*(t.named_at for t in machine.transitions), *machine.unresolved]:
        if isinstance(node, ast.Attribute) and node.attr in ("name", "value"):
            node = node.value
        if not (value := flow.single(node)):
            continue
        kind = kind_of(value) if value in held else None
        outer = flow.index.parent[node]
        is_part = isinstance(outer, ast.Attribute) and outer.attr in ("name", "value")
        if is_part and kind_of(value) == expected == MEMBER and _is_stored(states, outer):
            node, kind = outer, f"only the member's {syntax.last_name(outer)}"
        if kind and kind != expected and spelling(value):
            meant = namesake(value, right)
            # Any other value may stand for "no state yet".
            is_number = (kind, expected) == (NUMBER, MEMBER) and value != Constant(0)
            is_number = is_number and not flow.index.scope_of[node].is_constructor
            if meant or is_number or (kind == STRING and is_passing(spelling(value))):
                arguments = (ast.unparse(node), kind, expected)
                hint = written(meant) if meant and expected != OBJECT else None
                yield SourceMistake("wrong-kind-of-state", flow.index.place(node), arguments, hint)


def _is_stored(states: KnownStates, node: ast.AST) -> bool:
    """Whether `node` is assigned unchanged to the state variable, directly or through a setter."""
    writes = states.variable.cell.writes
    parameters = (cell for w in writes for cell in states.flow.cells(w) if cell.is_parameter)
    return node in writes or any(node in parameter.writes for parameter in parameters)


def stray_commas(states: KnownStates) -> Iterator[SourceMistake]:
    """Find `self.state = "walk",`, whose comma makes a tuple."""
    flow, cell = states.flow, states.variable.cell
    for node in cell.writes:
        if isinstance(node, ast.Tuple) and len(node.elts) == 1 and any(direct_tests(states)):
            if not any(isinstance(other, ast.Tuple) for other in cell.writes if other is not node):
                yield SourceMistake(
                    "stray-comma", flow.index.place(node), (ast.unparse(node.elts[0]),)
                )


def _has_branch(states: KnownStates, state: KnownState) -> bool:
    """Whether `state` has code of its own, such as an `if state == ...` branch or a last `else`."""
    index = states.flow.index
    negated = [
        test.negated
        for test in index.equalities_near(state.mentions)
        if test.right in state.mentions
    ]
    if state.code or (state.handled and not (negated and all(negated))):
        return True
    branches, others = Branches(states), [s for s in states.all if s.handled and s is not state]
    statements = (n for n in index.parent if isinstance(n, ast.stmt) and not hasattr(n, "body"))
    return any(
        sources.narrows
        and sources.includes(state)
        and (state.handled or not any(map(sources.includes, others)))
        for statement in statements
        if not isinstance(statement, ast.Raise | ast.Pass) and index.scope_of[statement].is_function
        for sources in [branches.condition(statement).sources]
    )


def _may_rest(states: KnownStates, name: str, request: ast.AST) -> bool:
    """Whether a game may need no branch for a state: it is a screen, or a base class sets it."""
    owner = states.flow.index.class_around(request)
    is_shared = bool(owner and owner.family[1:])
    return states.variable.key is None and (is_screen(name) or is_shared)


def unhandled_states(machine: RawMachine, typos: Collection[KnownState]) -> Iterator[SourceMistake]:
    """Find states that are entered but never handled or left.

    A state is reported only if its name suggests a temporary state, like Jump, or resembles that of
    a state which is handled but never entered.
    """
    states, index = machine.states, machine.states.flow.index
    if machine.unresolved or states.variable.is_stack or states.variable.is_derived:
        return
    moves = [transition for transition in machine.transitions if not transition.starts]
    targets = {transition.target for transition in machine.transitions}
    unset = [state for state in states.all if state.handled and state not in targets]
    if not any(state.handled for state in states.all):
        return
    for transition in machine.transitions:
        state = transition.target
        if not state or state.code or state in typos:
            continue
        if any(t.sources.includes(state) and t.target is not state for t in moves):
            continue
        name = spelling(state.value)
        alike = (s for s in unset if spelling(s.value)[:3].lower() == name[:3].lower())
        meant = next(alike, None)
        is_odd = is_passing(name) and not _may_rest(states, name, transition.named_at)
        is_suspect = (meant or is_odd) and syntax.is_written(transition.named_at)
        if is_suspect and not _has_branch(states, state):
            place, hint = index.place(transition.named_at), written(meant.value) if meant else None
            yield SourceMistake("unhandled-state", place, (written(state.value),), hint)
