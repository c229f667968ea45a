"""Shortens a condition to a label that the back row of a classroom can read."""

import ast
import builtins
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping

from visualizer.errors import printable
from visualizer.reading.flow.syntax import is_written, last_name, literal

_PAIRS = [
    (ast.Eq, ast.NotEq),
    (ast.Is, ast.IsNot),
    (ast.In, ast.NotIn),
    (ast.Lt, ast.GtE),
    (ast.Gt, ast.LtE),
]
_OPPOSITES: dict[type[ast.cmpop], type[ast.cmpop]] = dict(_PAIRS) | {b: a for a, b in _PAIRS}
_INPUTS = {"event", "type", "key", "keys", "symbol", "button", "action", "command", "trigger"}
_SHAPES = {"rect", "hitbox", "bounds"}
_MEETINGS = ("collide", "intersects", "overlaps")
"""The starts of the names of methods that say nothing without their object."""
_OWN_SCOPES = ast.Lambda | ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp
_KEY_PREFIX = re.compile(r"^(K|KEY)_(?=.)")

Spellings = Mapping[ast.expr, str]
"""The parts of a test that must be written in a given way."""


def negated(test: ast.expr) -> ast.expr:
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            return operand
        case ast.Compare(left, [op], right):
            return ast.Compare(left, [_OPPOSITES[type(op)]()], right)
    return ast.UnaryOp(ast.Not(), test)


def shorten(test: ast.expr, owned: Iterable[str] = (), spellings: Spellings | None = None) -> str:
    """Write `test` in few words. The attributes and methods in `owned` keep their object's name."""
    return printable(_Shortener(test, owned, spellings).text(test))


def ambiguous_names(tests: Iterable[ast.expr], only_methods: bool = False) -> set[str]:
    """The attributes that `tests` read from several objects, such as two buttons' `is_clicked`."""
    nodes = [node for test in tests for node in ast.walk(test)]
    owners = _owners([n.func for n in nodes if isinstance(n, ast.Call)] if only_methods else nodes)
    return {name for name, found in owners.items() if len(found - {""}) > 1}


def shared_names(tests: Iterable[ast.expr]) -> set[str]:
    """The attributes that have several values in `tests`: `hp`, of `self.hp` and `boss.hp`."""
    owners = _owners(node for test in tests for node in ast.walk(test))
    return {name for name, found in owners.items() if len(found) > 1}


def _owners(nodes: Iterable[ast.AST]) -> dict[str, set[str]]:
    """Map each name in `nodes` to the objects that it is read from, with "" for `self` or none."""
    owners: dict[str, set[str]] = defaultdict(set)
    for node in nodes:
        if isinstance(node, ast.Attribute):
            owners[node.attr].add(_owner_of(node))
        elif isinstance(node, ast.Name):
            owners[node.id].add("")
    return owners


def _alike_but_for_owner(test: ast.expr) -> set[str]:
    """The attributes that `test` reads from two objects' shapes, as in `a.rect.y > b.rect.y`."""
    nodes = [n for n in ast.walk(test) if isinstance(n, ast.Attribute)]
    found = {(n.attr, _owner_of(n)) for n in nodes if last_name(n.value) in _SHAPES}
    return {name for name, count in Counter(name for name, _ in found).items() if count > 1}


def _owner_of(node: ast.Attribute) -> str:
    """The name that tells whose attribute `node` is: `door`, in `self.door.rect.collidepoint`."""
    owner = node.value
    while isinstance(owner, ast.Attribute) and owner.attr in _SHAPES:
        owner = owner.value
    name = _Shortener(owner).text(owner) if isinstance(owner, ast.Subscript) else last_name(owner)
    return "" if name == "self" else _plain(name)


def operands(
    test: ast.expr, is_shown: Callable[[ast.expr], bool], owned: Iterable[str], spellings: Spellings
) -> dict[ast.expr, str]:
    """Map each operand that `test` reads to its short name, as `shorten` writes it."""

    def within(node: ast.AST) -> list[ast.expr]:
        if isinstance(node, _OWN_SCOPES):
            return []
        if isinstance(node, ast.Call):
            # A call's result is shown only where its arguments have nothing to show.
            inner = [operand for argument in node.args for operand in within(argument)]
            return inner or ([node] if is_written(node) and is_shown(node) else [])
        if isinstance(node, ast.Name | ast.Attribute | ast.Subscript) and is_written(node):
            return [node] if isinstance(node.ctx, ast.Load) and is_shown(node) else []
        return [operand for child in ast.iter_child_nodes(node) for operand in within(child)]

    shortener = _Shortener(test, owned, spellings)
    return {node: printable(shortener.text(node)) for node in within(test)}


class _Shortener:
    """Writes the parts of one test in few words: `self.player.grounded` as `grounded`."""

    def __init__(
        self, whole: ast.expr, owned: Iterable[str] = (), spellings: Spellings | None = None
    ) -> None:
        self._owned, self._spellings = {*owned, *_alike_but_for_owner(whole)}, spellings or {}
        self._receivers: dict[str, set[str]] = defaultdict(set)
        for node in ast.walk(whole):
            if isinstance(node, ast.Attribute):
                self._receivers[node.attr].add(last_name(node.value))

    def text(self, node: ast.expr) -> str:
        match node:
            case _ if node in self._spellings:
                return self._spellings[node]
            case ast.Name(name):
                return _plain(name)
            case ast.Attribute(receiver, name):
                if (name in self._owned or name.startswith(_MEETINGS)) and _owner_of(node):
                    return f"{_owner_of(node)}.{name}"
                # `enemy.x < player.x` must not become `x < x`.
                is_vague = len(self._receivers[name]) > 1 or name == "state"
                needed = is_vague and last_name(receiver) not in ("", "self")
                return f"{_plain(last_name(receiver))}.{name}" if needed else _plain(name)
            case ast.UnaryOp(ast.Not(), ast.UnaryOp(ast.Not()) | ast.Compare(_, [_]) as operand):
                return self.text(negated(operand))
            case ast.UnaryOp(ast.Not() | ast.USub() as op, operand):
                return ("not " if isinstance(op, ast.Not) else "-") + self._operand(operand)
            case ast.BoolOp(op, values):
                return (" and " if isinstance(op, ast.And) else " or ").join(
                    self._operand(v, ast.BoolOp) for v in values
                )
            case ast.BinOp(left, op, right):
                return ast.unparse(ast.BinOp(self._word(left), op, self._word(right)))
            case ast.Compare():
                return self._comparison(node)
            case ast.Call():
                return self._call(node)
            case ast.Subscript(receiver, key):
                name = self.text(receiver)
                is_input = "key" in name.lower() or "pressed" in name
                return self._bare(key) if is_input else f"{name}[{self._bare(key)}]"
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                return f"({', '.join(map(self._bare, items))})"
            case ast.Lambda(_, value) | ast.Await(value) | ast.NamedExpr(_, value):
                return self.text(value)
            case ast.Constant(value) if not isinstance(value, int) or value.bit_length() <= 64:
                return repr(value)
        return "..."

    def _operand(self, node: ast.expr, loose: type[ast.expr] | None = None) -> str:
        wrapped = isinstance(node, loose or (ast.BoolOp, ast.BinOp, ast.Compare))
        return f"({self.text(node)})" if wrapped else self.text(node)

    def _word(self, node: ast.expr) -> ast.expr:
        return ast.Name(self._operand(node))

    def _bare(self, node: ast.expr) -> str:
        return text if isinstance(text := literal(node), str) and text.strip() else self.text(node)

    def _comparison(self, node: ast.Compare) -> str:
        match node:
            case ast.Compare(left, [ast.Eq() | ast.Is()], [right]) if last_name(left) in _INPUTS:
                if _is_input(right) or last_name(right).isupper():
                    return self._bare(right)
        rest: list[ast.expr] = [ast.Name(self._bare(right)) for right in node.comparators]
        return ast.unparse(ast.Compare(ast.Name(self.text(node.left)), node.ops, rest))

    def _call(self, call: ast.Call) -> str:
        name = self.text(call.func)
        args = [arg for arg in call.args if last_name(arg) != "self"]
        if len(args) == 1 and _is_input(args[0]) and not _is_built_in(call):
            return f"{self._bare(args[0])} {name}"
        return f"{name}({', '.join(map(self.text, args))})" if args else name


def _is_input(node: ast.expr) -> bool:
    return isinstance(literal(node), str) or bool(_KEY_PREFIX.match(last_name(node)))


def _is_built_in(call: ast.Call) -> bool:
    return isinstance(call.func, ast.Name) and hasattr(builtins, call.func.id)


def _plain(name: str) -> str:
    short = _KEY_PREFIX.sub("", name).lstrip("_")
    return name if not short or short.isdigit() else short
