"""The test that a table of functions stands for: `actions[key]()` is `if key == K_UP: jump()`."""

import ast

from visualizer.reading.conditions.branches import GuardTest
from visualizer.reading.flow import syntax
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.states.variable import StateVariable


def key_test(variable: StateVariable, function: ast.expr, callee: Scope) -> GuardTest | None:
    """The test under which `function`, a lookup in a table or a local set by one, is `callee`.

    None if it is no such lookup, if a key of `callee` is computed, or if the state is the key.
    """
    flow = variable.flow
    writes = [write for cell in flow.cells(function) if cell.is_local for write in cell.writes]
    lookup = syntax.as_lookup(writes[0] if len(set(map(ast.dump, writes))) == 1 else function)
    if not lookup or not syntax.is_written(lookup.key) or variable.is_read_by(lookup.key):
        return None
    tables = flow.filled(lookup.container)
    entries = (entry for table in tables for entry in flow.entries.get(table, {}).items())
    keys = [key for item, key in entries if callee in flow.functions(item)]
    fixed = [key for key in keys if key and _is_fixed(key)]
    if not keys or fixed != keys:
        return None
    if fixed[1:]:
        test = ast.Compare(lookup.key, [ast.In()], [ast.Tuple(fixed, ast.Load())])
    else:
        test = ast.Compare(lookup.key, [ast.Eq()], fixed)
    return GuardTest(function, True, test, function, tests_state=False, is_observed=False)


def _is_fixed(key: ast.expr) -> bool:
    """Whether `key` is written as a literal or a constant's name: `"jump"`, `pygame.K_a`."""
    is_constant = isinstance(key, ast.Constant) or syntax.last_name(key)[:1].isupper()
    return is_constant and syntax.is_written(key) and not isinstance(key, ast.Call)
