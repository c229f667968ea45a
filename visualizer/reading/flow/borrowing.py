"""Leaves out the unused parts of another controller's file, when a controller imports from it."""

import ast
from collections.abc import Sequence

from visualizer.sources import Source


def controller_trees(sources: Sequence[Source]) -> dict[Source, ast.Module]:
    trees = {source: source.parse() for source in sources}
    _drop_other_controllers(list(trees.values()))
    return trees


def _drop_other_controllers(trees: list[ast.Module]) -> None:
    """Remove unneeded code from each file that defines a `Controller`, except the first.

    Each keeps only its imports, and the definitions that the other files need from it.
    """
    owners = [tree for tree in trees if "Controller" in map(_defines, tree.body)]
    for tree in owners[1:]:
        needed = set().union(*(_borrowed(other) for other in trees if other is not tree))
        definitions = {_defines(statement): statement for statement in tree.body}
        waiting = list(needed - {"Controller", ""})
        while waiting:
            if statement := definitions.pop(waiting.pop(), None):
                waiting += (node.id for node in ast.walk(statement) if isinstance(node, ast.Name))
        if "*" not in needed and "Controller" not in needed:
            unneeded = set(definitions.values())
            tree.body = [s for s in tree.body if _is_import(s) or _defines(s) and s not in unneeded]


def _is_import(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Import | ast.ImportFrom)


def _defines(statement: ast.stmt) -> str:
    match statement:
        case ast.ClassDef(name) | ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
            return name
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return name
    return ""


def _borrowed(tree: ast.Module) -> set[str]:
    nodes = list(ast.walk(tree))
    names = {node.name for node in nodes if isinstance(node, ast.alias)}
    return names | {node.attr for node in nodes if isinstance(node, ast.Attribute)}
