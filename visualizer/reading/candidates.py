"""Finds machines outside `Controller.state` by scoring how much each variable resembles a state."""

import ast
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from visualizer.model.machine import ANY
from visualizer.model.names import MAX_STATES, SCENE_WORDS, STATE_WORDS, words
from visualizer.reading.assembly import assemble
from visualizer.reading.flow import syntax
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.solver import ValueFlow
from visualizer.reading.flow.values import (
    RESULT,
    SELF,
    Cell,
    Container,
    Opaque,
    Part,
    Value,
    class_of,
    spelling,
)
from visualizer.reading.raw import RawMachine
from visualizer.reading.states.hooks import is_hook
from visualizer.reading.states.variable import StateVariable, is_other_time
from visualizer.reading.styles import stack

_LIKELY_WORDS = SCENE_WORDS | {"current", "menu", "machine", "fsm"}
_UNSPACED = ["state", *(word for word in STATE_WORDS | _LIKELY_WORDS if not word.isascii())]
_APPEARANCE_WORDS = {"pose", "colour", "color", "facing", "direction", "animation", "anim"}
_APPEARANCE_WORDS |= {"image", "sprite", "texture", "frame", "name", "label", "text"}
_MAX_UNLIKELY = 12
"""The most variables to try among those whose names don't suggest a state."""
_MAX_SAMPLE = 24
"""The most values of one variable to examine when judging whether it holds a state."""
_WEIGHTS = (1, 3, 9)
"""The score's multiplier for each result of `_likelihood`. A good name outweighs a few edges."""


def likely_variables(flow: ValueFlow, taken: Collection[Cell]) -> list[StateVariable]:
    """Find the likeliest state variables: those that take several values and decide what runs."""
    steering = list(_steering(flow))
    uses = Counter(cell for node in steering for cell in flow.cells(node))
    items = [c for c in uses if not c.scope and isinstance(c.name, str) and _likelihood(c)]
    cells = [*(cell for cell in flow.all_cells.values() if cell.scope), *items]
    stacks = dict.fromkeys(filter(None, (stack.under_top(flow, n) for n in _tops(flow, steering))))
    parts = {part for items in stacks for part in (items, *items.parts)}
    cells = [cell for cell in cells if cell not in parts]
    varying = (c for c in (*cells, *stacks) if c not in taken and _varies(flow, c))
    found = (cell for cell in varying if cell in stacks or not stack.mirrored_by(flow, cell))
    ranks = {c: (_likelihood(c), uses[c] or int(c in stacks)) for c in found}
    best = sorted((cell for cell in ranks if any(ranks[cell])), key=ranks.__getitem__, reverse=True)
    fields: dict[object, list[Cell]] = {}
    for cell in best:  # Subclasses have a cell each for the attribute that they inherit.
        root = cell.scope.lineage[-1] if cell.scope and cell.scope.is_class else cell.owner
        first_write = next(iter(cell.writes), None)
        fields.setdefault((root, cell.name, first_write), []).append(cell)
    limit = sum(_likelihood(same[0]) > 0 for same in fields.values()) + _MAX_UNLIKELY
    chosen = [shared_field(flow, same) for same in islice(fields.values(), limit)]
    chosen = [c for c in chosen if _is_worth_reading(flow, c)]
    return [StateVariable(flow, cell, *_mirrors(flow, cell)) for cell in chosen]


def _changes(flow: ValueFlow, cell: Cell) -> bool:
    """Whether `cell` changes while the game runs, unlike a setting made at the start."""
    if not cell.scope:
        return True
    calls = flow.callers.get(cell.scope, {}) if cell.scope.is_class else {}
    fields = {node for given in calls.values() for node in given.values()}  # Of a dataclass.
    scopes = {flow.index.scope_of[write] for write in cell.writes if write not in fields}
    if _likelihood(cell) < 2:
        scopes = {s for s in scopes if not (is_hook(s.name) and s.owner in cell.scope.lineage)}
    return not all(scope.is_constructor or scope.is_class for scope in scopes)


def _is_worth_reading(flow: ValueFlow, cell: Cell) -> bool:
    likelihood = _likelihood(cell)
    is_mixed = cell.is_full or any(isinstance(value, Container) for value in cell.values)
    is_other = (_is_look(cell) and likelihood < 2) or (is_mixed and not likelihood)
    return not is_other and _changes(flow, cell)


def _tops(flow: ValueFlow, steering: list[ast.AST]) -> Iterator[ast.AST]:
    """Yield each `stack[-1]` expression whose value helps to decide which code runs.

    `steering` lists the expressions that decide this. The value may be one of them, or may reach
    one through locals, parameters and results.
    """
    yield from filter(syntax.is_top, steering)
    tops = (flow.index.parent[lookup.container] for lookup in flow.index.lookups)
    steers = set(steering)
    for top in filter(syntax.is_top, tops):
        nodes = [top] if any(map(class_of, flow.values(top))) else []
        for node in islice(nodes, _MAX_SAMPLE):
            outer = flow.index.parent[node]
            nodes += [outer] if node in syntax.alternatives(outer) else flow.uses.passed_on(node)
        if not steers.isdisjoint(nodes):
            yield top


def shared_field(flow: ValueFlow, cells: list[Cell]) -> Cell:
    """Merge several classes' cells for an attribute into one cell of their nearest common base."""
    lineages = [cell.scope.lineage if cell.scope else [] for cell in cells]
    common = (base for base in lineages[0] if all(base in other for other in lineages))
    return flow.union(cells, next(common, None))


def machines_among(found: Sequence[RawMachine], certain: Sequence[RawMachine]) -> list[RawMachine]:
    """Select the candidates in `found` that look like state machines, likeliest first.

    `certain` are the machines already accepted. A candidate that duplicates one is left out.
    """
    chosen = list(certain)
    for raw in sorted(found, key=lambda raw: (_is_look(raw.states.variable.cell), -score(raw))):
        if score(raw) and _is_separate(raw, chosen):
            chosen.append(raw)
    return chosen[len(certain) :]


def _mirrors(flow: ValueFlow, items: Cell) -> list[Cell]:
    cells = list(flow.all_cells.values()) if isinstance(items.owner, Container) else []
    return [cell for cell in cells if cell.scope and stack.mirrored_by(flow, cell) is items]


def _is_look(cell: Cell) -> bool:
    """Whether the name of `cell` suggests an appearance, such as a colour or an animation frame.

    A `frame` that holds several tkinter `Frame` classes does not count.
    """
    pages = (cls for cls in map(class_of, cell.values) if cls and "Frame" in cls.external_bases)
    return not _APPEARANCE_WORDS.isdisjoint(words(str(cell.name))) and len(set(pages)) < 2


def _is_separate(machine: RawMachine, chosen: Sequence[RawMachine]) -> bool:
    """Whether `machine` should be listed as well as the machines already `chosen`.

    It should not if its variable only holds an appearance, or another machine's next state,
    previous state or state name.
    """
    cell, states = machine.states.variable.cell, assemble(machine).states
    is_beside_controller = any(o.states.variable.key is not None and o.transitions for o in chosen)
    if (_is_look(cell) and is_beside_controller) or len(states) > MAX_STATES:
        return False
    if not chosen:
        return True
    is_steered = any(transition.sources.narrows for transition in machine.transitions)
    is_passing = cell.is_temporary and (
        is_beside_controller or not (is_steered and _likelihood(cell))
    )
    if len(states) < 2 or is_other_time(cell) or is_passing and any(o.transitions for o in chosen):
        return False
    others = (o for o in chosen if cell.is_temporary or o.states.variable.cell.name != cell.name)
    return not any(_is_copy(machine, other) for other in others)


def _is_copy(machine: RawMachine, other: RawMachine) -> bool:
    cell, theirs = machine.states.variable.cell, other.states.variable
    is_fed_alike = not machine.named.isdisjoint(other.named)
    is_beside = cell.owner in [c.owner for c in (theirs.storage, theirs.shown) if c]
    if not is_fed_alike and not is_beside:
        return False
    names, their_names = ({state.name for state in assemble(m).states} for m in (machine, other))
    tested = any(state.handled for state in machine.states.all) and not machine.states.are_objects
    if tested and not is_beside and theirs.key is None and not other.states.are_objects:
        return False  # The other only takes its state from this one at times.
    return is_fed_alike or names <= their_names


def score(raw: RawMachine) -> int:
    """Score how much `raw` resembles a state machine. The score is 0 if it is not a machine.

    The less its variable's name suggests a state, the stronger the evidence of its edges must be.
    """
    machine, variable = assemble(raw), raw.states.variable
    likelihood = 2 if variable.registries else _likelihood(variable.cell)
    moves = {(edge.source, edge.target) for edge in machine.edges if edge.source != edge.target}
    sourced = {(source, target) for source, target in moves if source != ANY}
    sources, states = {source for source, _ in sourced}, machine.states
    is_toggle = len(states) < 3 and all(state.name.isdigit() for state in states)
    is_named = bool(variable.registries or STATE_WORDS.intersection(_pieces(_name(variable.cell))))
    if likelihood == 2 and not machine.edges:
        is_machine = is_named and bool(machine.unresolved)
    elif likelihood == 2 and sources:
        is_machine = is_named or bool(machine.initial) or len(states) > 2
    elif likelihood == 2:
        is_used = any(state.handled for state in raw.states.all) or len(moves) > 1
        is_machine = is_used and len(states) > 1 and len(moves) >= len(machine.unresolved) / 2
    elif likelihood == 1 and _LIKELY_WORDS.intersection(_terms(variable.cell)) != {"current"}:
        is_machine = bool(
            sources or (machine.initial and moves and machine.edges[1:] and not machine.unresolved)
        )
    else:
        is_settled = len(machine.unresolved) + len(moves - sourced) < len(sources) + likelihood
        is_led = len(sources) > 1 and len(states) <= 2 * len(sources)
        is_begun = bool(machine.initial or raw.states.tags)
        is_machine = is_led and is_settled and is_begun and not is_toggle
    size = 2 * (len(sourced) + bool(machine.initial)) + len(states)
    return is_machine * size * _WEIGHTS[likelihood]


def _likelihood(cell: Cell) -> int:
    """Rate from 0 to 2 how strongly the names of `cell` and of its values suggest a state."""
    terms = set() if is_other_time(cell) else _terms(cell)
    return 2 if terms & STATE_WORDS else int(bool(terms & _LIKELY_WORDS))


def _name(cell: Cell) -> str:
    return {"__class__": "state", Part.ALL: "current"}.get(cell.name, str(cell.name))


def _terms(cell: Cell) -> set[str]:
    texts = [_name(cell)]
    if words(texts[0]) == ("current",) and cell.scope and cell.scope.is_class:
        texts.append(cell.scope.name)  # `StateMachine.current`
    values = (value for value in cell.values if not isinstance(value, Opaque))
    named = [_value_terms(value) for value in islice(values, _MAX_SAMPLE)]
    telling = [terms for terms in named if terms & STATE_WORDS or terms & _LIKELY_WORDS]
    # One state among all sorts of other values says nothing of the variable.
    is_mixed = any(isinstance(value, Container) for value in islice(cell.values, _MAX_SAMPLE))
    is_typical = len(named) <= 4 * len(telling) and not is_mixed
    return {word for text in texts for word in _pieces(text)}.union(*telling if is_typical else ())


def _value_terms(value: Value) -> set[str]:
    if cls := class_of(value):
        return {word for base in cls.lineage for word in _pieces(base.name)}
    is_module = isinstance(value, Scope) and not value.parent
    return set(_pieces(spelling(value))) if is_module else set()


def _pieces(name: str) -> Iterator[str]:
    """Yield the words of `name`, then any "state" or non-ASCII state word found inside it."""
    yield from words(name)
    yield from (word for word in _UNSPACED if word in name.lower().replace("statement", ""))


def _varies(flow: ValueFlow, cell: Cell) -> bool:
    if len(cell.writes) + len(cell.values) < 3 or cell.name in (RESULT, SELF, "__class__"):
        return False
    named = sum(not isinstance(value, Opaque | Container) for value in cell.values)
    inside = (flow.index.scope_of[node] is cell.scope for node in cell.writes)
    # A local that is assigned once only passes a value on.
    is_kept = any(inside) if cell.is_parameter else not cell.is_local or len(cell.writes) > 1
    return named > 0 and len(cell.writes) + named > 2 and is_kept


def _steering(flow: ValueFlow) -> Iterator[ast.AST]:
    for equality in flow.index.equalities:
        yield from (equality.left, equality.right)
    for lookup in flow.index.lookups:
        yield from lookup.key.elts if isinstance(lookup.key, ast.Tuple) else [lookup.key]
    for call in flow.index.calls:
        yield syntax.receiver(call) or call.func
