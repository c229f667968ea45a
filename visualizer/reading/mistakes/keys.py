"""Mistyped strings that are no states: the events of a table, and the keys of a dict of states."""

import ast
from collections import Counter
from collections.abc import Iterator

from visualizer.model.machine import SourceMistake
from visualizer.reading.flow import syntax
from visualizer.reading.flow.values import Constant
from visualizer.reading.raw import RawMachine
from visualizer.reading.states.known import KnownStates
from visualizer.reading.states.vocabulary import is_usual
from visualizer.reading.typos import nearest
from visualizer.world.keys import BITS


def unmatched_events(machine: RawMachine) -> Iterator[SourceMistake]:
    """Find table rows that wait for an event that is never sent, though a similar name is sent."""
    states, index = machine.states, machine.states.flow.index
    rows = {node: text for t in machine.transitions for node in t.row[:-1] if (text := _text(node))}
    if not rows:
        return
    sent = {node: text for node in index.parent if node not in rows and (text := _text(node))}
    sent = {node: text for node, text in sent.items() if not states.get(Constant(text))}
    waited, uses = set(rows.values()), Counter([*rows.values(), *sent.values()])
    for node, event in rows.items():
        if uses[event] > list(rows.values()).count(event) or event in BITS:
            continue
        if states.get(Constant(event)) or not (other := nearest(event, sent.values())):
            continue
        if other in waited or (is_usual(other), uses[other]) >= (is_usual(event), uses[event]):
            yield SourceMistake("unknown-event", index.place(node), (event,), f'"{other}"')
        else:
            senders = (sender for sender, text in sent.items() if text == other)
            yield from (
                SourceMistake("unknown-event", index.place(s), (other,), f'"{event}"')
                for s in senders
            )


def wrong_keys(states: KnownStates) -> Iterator[SourceMistake]:
    """Find a mistyped key: `self.state["leg"] = "walk"`, for `self.state["legs"]`."""
    flow, index, key = states.flow, states.flow.index, states.variable.key
    for target, value in index.assignments if key else ():
        if isinstance(target, ast.Subscript) and (name := _text(target.slice)):
            is_alone = sum(_text(node) == name for node in index.parent) == 1
            is_state = any(map(states.get, flow.values(value)))
            if is_alone and is_state and nearest(name, [str(key)]):
                arguments = (ast.unparse(value), ast.unparse(target))
                yield SourceMistake("wrong-variable", index.place(target), arguments, f'"{key}"')


def _text(node: ast.AST) -> str:
    text = syntax.literal(node)
    return text if isinstance(text, str) else ""
