"""Finds which of a project's files an import means, and so which files make up one program."""

import ast
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from visualizer.sources import Source, imported_module

Trees = Mapping[Source, ast.Module]


class ModuleNames:
    """The dotted names of some sources, and of the folders that hold them."""

    def __init__(self, sources: Collection[Source]) -> None:
        self._packages = {source.module for source in sources if source.module == source.package}
        self.all = dict.fromkeys(name for source in sources for name in _prefixes(source.module))
        self._by_ending: dict[str, list[str]] = defaultdict(list)
        for name in self.all:
            parts = name.split(".")
            for start in range(1, len(parts)):
                self._by_ending[".".join(parts[start:])].append(name)

    def resolve(self, source: Source, dotted: str) -> str:
        """The name of the module that an absolute import of `dotted` in `source` refers to.

        Several folders are tried, because a game may be started from any of them.
        """
        # The nearest comes first, but a package is seldom where a program starts.
        folders = sorted(_prefixes(source.package), key=lambda f: (f in self._packages, -len(f)))
        around = (f"{folder}.{dotted}" for folder in folders)
        is_standard = dotted.partition(".")[0] in sys.stdlib_module_names
        elsewhere = [] if is_standard else self._by_ending.get(dotted, [])
        options = (*around, dotted, *(elsewhere if len(elsewhere) == 1 else ()))
        return next((n for n in options if n in self.all and n != source.module), dotted)

    def origin(self, source: Source, node: ast.ImportFrom) -> str:
        dotted = imported_module(source, node)
        return dotted if node.level else self.resolve(source, dotted)


def programs(trees: Trees) -> list[Trees]:
    """Split `trees` into groups of files linked by imports, since a folder may hold many games."""
    names = ModuleNames(trees)
    by_name = {source.module: source for source in trees}
    group = {source: [source] for source in trees}
    for source, tree in trees.items():
        for other in filter(None, map(by_name.get, _imported(names, source, tree))):
            larger, smaller = sorted((group[source], group[other]), key=len, reverse=True)
            if larger is not smaller:
                larger += smaller
                group |= dict.fromkeys(smaller, larger)
    found: dict[Source, dict[Source, ast.Module]] = defaultdict(dict)
    for source, tree in trees.items():
        found[group[source][0]][source] = tree
    return list(found.values())


def _imported(names: ModuleNames, source: Source, tree: ast.Module) -> Iterator[str]:
    statements: list[ast.AST] = [tree]
    for node in statements:
        if isinstance(node, ast.Import):
            yield from (names.resolve(source, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = names.origin(source, node)
            for alias in node.names:
                module = f"{origin}.{alias.name}".lstrip(".")
                yield module if module in names.all else origin
        for block in ("body", "orelse", "handlers", "finalbody", "cases"):
            statements += getattr(node, block, ())


def _prefixes(dotted: str) -> list[str]:
    """The prefixes of a dotted name: `a` and `a.b`, for `a.b`."""
    parts = dotted.split(".") if dotted else []
    return [".".join(parts[: end + 1]) for end in range(len(parts))]
