"""Reads one machine: its states, and a transition for each call path that names a target."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterator

from msgspec.structs import replace

from visualizer.reading.conditions.branches import Condition, GuardTest
from visualizer.reading.conditions.call_paths import CallPath, CallPaths
from visualizer.reading.conditions.narrowing import StateSet, any_of, only
from visualizer.reading.flow import syntax
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.origins import Origin
from visualizer.reading.raw import RawMachine, RawTransition
from visualizer.reading.states.hooks import is_set_up
from visualizer.reading.states.known import KnownState, KnownStates
from visualizer.reading.states.variable import StateVariable
from visualizer.reading.styles import (
    allowed_moves,
    counting,
    objects,
    pending,
    registry,
    sequence,
    superstates,
    table,
)
from visualizer.reading.styles import variable as plain_variable
from visualizer.reading.tracing import TargetSearch


def read_machine(
    variable: StateVariable, excluded: Collection[Scope] = (), ignored: Collection[ast.AST] = ()
) -> RawMachine:
    """Read the machine whose state is held in `variable`.

    The `excluded` classes and `ignored` nodes belong to another machine, and are left out.
    """
    states = KnownStates(variable, excluded)
    registries = registry.add_states(states)
    objects.add_states(states)
    plain_variable.add_states(states)
    superstates.add_parents(states)
    paths = CallPaths(states)
    search = TargetSearch(paths, registries, ignored)
    machine = RawMachine(states, unresolved=search.unresolved, unknown=search.unknown)
    _add_transitions(machine, paths, search.targets)
    if variable.key is None and any(not (t.starts or t.unused) for t in machine.transitions):
        # The program drives the machine, so what it never calls is no way out of every state.
        machine.transitions = [t for t in machine.transitions if t.sources.narrows or not t.unused]
    machine.unresolved[:] = [n for n in machine.unresolved if not counting.add(paths, machine, n)]
    machine.transitions += allowed_moves.for_unknown_targets(paths, machine)
    machine.unresolved += paths.events.computed
    machine.unresolved += (t.named_at for t in machine.transitions if t.unsure)
    machine.transitions = [t for t in machine.transitions if not t.unsure]
    superstates.share_transitions(machine)
    return machine


def _add_transitions(
    machine: RawMachine, paths: CallPaths, targets: list[tuple[Origin, KnownState | None]]
) -> None:
    index = paths.states.flow.index
    rows = table.read_rows(paths.states, (origin for origin, target in targets if target))
    by_statement: dict[ast.AST, list[KnownState]] = defaultdict(list)
    for origin, target in targets:
        if target:
            target.mentions.append(origin.node)
            by_statement[index.statement(origin.places[0])].append(target)
    made: set[ast.AST] = set()
    for origin, target in targets:
        if origin in rows and rows[origin].sources == StateSet():
            machine.unresolved.append(origin.node)
            continue
        found = list(_transitions(paths, origin, target, rows.get(origin)))
        statement = index.statement(origin.places[0])
        is_direct = origin.node is origin.write and not any(t.starts for t in found)
        before = sequence.set_before(index, statement, by_statement, is_direct)
        if before and not origin.taken:
            tests = found[0].tests if found else ()
            own = tuple(test for test in tests if index.statement(test.node) is statement)
            after = RawTransition(only(before), target, statement, origin.node, own, (statement,))
            found = [replace(after, pushes=origin.pushes)]
        machine.transitions += found
        made.update(transition.named_at for transition in found)
    # Tests that seem to rule each other out may have a change of state between them.
    missed = dict.fromkeys(origin.node for origin, _ in targets if origin.node not in made)
    machine.unresolved += filter(paths.is_contradictory, missed)


def _transitions(
    paths: CallPaths, origin: Origin, target: KnownState | None, row: table.TableRow | None
) -> Iterator[RawTransition]:
    named = paths.along(origin.places)
    scope = paths.states.flow.index.scope_of[origin.places[0]]
    is_built = scope.is_constructor and paths.running(scope) is None
    own = [paths.branches.condition(origin.places[0])] if is_built else [p.condition for p in named]
    if row and any(condition.tests for condition in own):
        row = None  # The arguments of a request are no table.
    if not row and (released := pending.released(paths, origin)) is not None:
        owners = any_of(path.condition.sources for path in named)
        # These chose the target when the state was entered.
        earlier = (test for at in origin.places for test in paths.branches.condition(at).tests)
        chosen = tuple(test._replace(is_observed=False) for test in earlier)
        for flag, path in released:
            if sources := path.condition.sources & origin.allowed & owners:
                site, tests = path.site or flag, (*path.condition.tests, *chosen)
                request = site if isinstance(flag, ast.Constant) else origin.use
                taken = RawTransition(sources, target, site, origin.node, tests, (request,))
                yield replace(taken, handler=path.handler)
        return
    is_later = pending.counts_where_used(paths, origin, named, bool(row and row.label))
    if row and row.sources is not None:
        # `NEXT[state]` has no event of its own, so the tests around the lookup stand in.
        found = [CallPath(Condition())] if row.label else paths.along(origin.taken)
        allowed = origin.allowed & row.sources
    elif is_built and origin.builds and not paths.is_context(scope.owner):
        # A new owner gets a machine of its own, whichever state asks for one.
        found, allowed = [CallPath(own[0])], origin.allowed
    else:
        found, allowed = paths.along(origin.taken) if is_later else named, origin.allowed
    for path in found:
        if not (sources := path.condition.sources & allowed):
            continue
        is_early = path.condition.at_start or origin.builds
        starts = sources.is_unset or (is_early and not sources.narrows)
        # What a script asks of a finished machine is a move, and no part of building it.
        if target and not (starts and (origin.builds or not _is_in_script(paths, origin))):
            limited = sources & allowed_moves.sources_of(paths, origin.write, target)
            if not limited:
                continue
            sources, starts = limited, starts and limited == sources
        site, tests = path.site or origin.node, _guards(origin, path)
        plain = RawTransition(
            sources, target, site, origin.node, tests, pushes=origin.pushes, unused=path.unused
        )
        if row and row.label and (row.sources is not None or not starts):
            yield replace(plain, site=row.node, tests=(), event=row.label, row=row.entries)
        elif row and row.sources is not None:
            yield replace(plain, site=row.node, event="", requests=(origin.use,))
        elif target or not starts:
            requests = _requests(paths, origin, path, is_later, starts)
            unsure = sources.all_but and not starts and paths.is_unsure(path)
            yield replace(
                plain, requests=requests, starts=starts, handler=path.handler, unsure=unsure
            )


def _is_in_script(paths: CallPaths, origin: Origin) -> bool:
    scope = paths.states.flow.index.scope_of[origin.node]
    return not scope.owner and not scope.is_class and not is_set_up(scope.name)


def _requests(
    paths: CallPaths, origin: Origin, path: CallPath, is_later: bool, starts: bool
) -> tuple[ast.AST, ...]:
    """The expressions to probe, because they run exactly when the game asks for this edge."""
    index = paths.states.flow.index
    site, outer = path.site or origin.node, index.parent[origin.node]
    if syntax.as_lookup(outer) and origin.node in syntax.alternatives(outer):
        return ()  # The default of `table.get(key, "idle")` is evaluated even when it is not used.
    if is_later:
        return (path.site or origin.use,)
    is_default = any(isinstance(node, ast.arguments) for node in index.ancestors(site))
    is_listed = origin.listed and index.statement(site) is index.statement(origin.use)
    is_setting = pending.is_setting(paths.states, origin) and not starts
    is_early = index.scope_of[site].is_class or is_default or is_setting
    return (origin.use if is_early or is_listed else site,)


def _guards(origin: Origin, path: CallPath) -> tuple[GuardTest, ...]:
    """The guards on `path`, except tests of a local that holds the target: `if new is not None`."""
    carriers = {node.id for node in (*origin.path, *origin.taken) if isinstance(node, ast.Name)}

    tests = path.condition.tests
    return tuple(t for t in tests if not (carriers and carriers & syntax.names_in(t.shown)))
