"""Gives one form to the many spellings of a lookup, a comparison, a loop and a pattern."""

import ast
from collections.abc import Iterable
from typing import NamedTuple, cast

from visualizer.sources import Source

EACH = ast.Constant(...)
"""The placeholder key for a lookup that takes the next item, as a loop or a queue does."""
SOME = ast.Constant(...)
"""The placeholder key for a lookup that may give any value of a dict."""

Exit = ast.Return | ast.Raise | ast.Continue | ast.Break
KeyedItem = tuple[ast.expr | None, ast.expr]
"""A container's item as a `(key, item)` pair. The key is None if the source gives none."""

SPRITE_GROUPS = {"Group", "GroupSingle", "LayeredUpdates", "RenderUpdates", "SpriteList"}
_COLLIDERS = {"spritecollide", "check_for_collision_with_list"}
_TAKERS = {"get", "pop", "popleft", "get_nowait", "setdefault"}
_COPIERS = {"list", "tuple", "set", "frozenset", "sorted", "reversed", "iter", "deque", "cast"}
ADDERS = {"append", "appendleft", "add", "put", "put_nowait", "insert"}
_CLASS_MAKERS = {"Enum", "IntEnum", "StrEnum", "namedtuple"}
_NEGATIVE = ast.NotEq | ast.IsNot | ast.NotIn


class Lookup(NamedTuple):
    """An item taken from a container: `table[key]`, `table.get(key)` or `queue.pop()`."""

    container: ast.expr
    key: ast.expr


class Equality(NamedTuple):
    """A comparison or type test: `a == b`, `a is not b`, `a in b` or `isinstance(a, b)`."""

    left: ast.expr
    right: ast.expr
    negated: bool = False
    is_membership: bool = False
    """Whether the right side may be several things."""
    is_isinstance: bool = False


def last_name(node: ast.AST | None) -> str:
    """The last part of a dotted name: `c` of `a.b.c`."""
    if type(node) is ast.Attribute:
        return node.attr
    return node.id if type(node) is ast.Name else ""


def callee(node: ast.AST) -> ast.AST:
    """The function of a call, such as `f` of `f(x)`, or else the node itself."""
    return node.func if isinstance(node, ast.Call) else node


def called(node: ast.AST | None) -> str:
    return last_name(node.func) if isinstance(node, ast.Call) else ""


def receiver(call: ast.AST) -> ast.expr | None:
    """The object that a method is called on: `a` of `a.b(x)`."""
    function = callee(call)
    return function.value if isinstance(function, ast.Attribute) else None


def arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def by_parameter(call: ast.Call, parameters: Iterable[str] = ()) -> dict[str, ast.expr]:
    """Map parameter names to the arguments of `call`. `parameters` names the positional ones."""
    named = {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
    return dict(zip(parameters, call.args, strict=False)) | named


def literal(node: ast.AST | None) -> str | int | None:
    value = node.value if isinstance(node, ast.Constant) else None
    # Python refuses to write out a very long integer.
    return value if type(value) is str or type(value) is int and value.bit_length() <= 64 else None


def signed_literal(node: ast.AST) -> str | int | None:
    match node:
        case ast.UnaryOp(ast.USub(), operand) if isinstance(number := literal(operand), int):
            return -number
    return literal(node)


def names_in(node: ast.AST) -> set[str]:
    """The variables' names that occur anywhere in `node`."""
    return {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}


def is_written(node: ast.AST) -> bool:
    """Whether `node` comes from the source text, rather than being synthesised by the reader."""
    return hasattr(node, "lineno")


def is_read(node: ast.AST) -> bool:
    return not isinstance(getattr(node, "ctx", None), ast.Store)


def is_top(node: ast.AST) -> bool:
    """Whether an expression is `stack[-1]` or `stack[len(stack) - 1]`."""
    match node:
        case ast.Subscript(_, ast.UnaryOp(ast.USub(), ast.Constant(1))):
            return True
        case ast.Subscript(
            stack, ast.BinOp(ast.Call(ast.Name("len"), [measured]), ast.Sub(), ast.Constant(1))
        ):
            return ast.dump(stack) == ast.dump(measured)
    return False


def conjuncts(test: ast.expr) -> list[ast.expr]:
    """The operands of `test` if it is an `and`, or else a list of `test` alone."""
    match test:
        case ast.BoolOp(ast.And(), operands):
            return operands
    return [test]


def is_none(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def as_lookup(node: ast.AST) -> Lookup | None:
    match node:
        case ast.Subscript(container, key) if not isinstance(key, ast.Slice):
            return Lookup(container, key)
        case ast.Call(ast.Attribute(container, method), args) if method in _TAKERS:
            queued = not args or (method == "pop" and isinstance(literal(args[0]), int))
            return Lookup(container, EACH if queued else args[0])
        case ast.Call(function, [container, *_]) if last_name(function) in ("next", "choice"):
            return Lookup(container, EACH)
        case ast.Call(function, [_, group, *_]) if last_name(function) == "spritecollideany":
            return Lookup(group, EACH)
    return None


def as_equality(node: ast.AST) -> Equality | None:
    match node:
        case ast.Compare(left, [ast.Eq() | ast.Is() | ast.NotEq() | ast.IsNot() as op], [right]):
            return Equality(left, right, isinstance(op, _NEGATIVE))
        case ast.Compare(left, [ast.In() | ast.NotIn() as op], [right]):
            return Equality(left, right, isinstance(op, _NEGATIVE), is_membership=True)
        case ast.Call(ast.Name("isinstance"), [left, right]):
            return Equality(left, right, is_membership=True, is_isinstance=True)
    return None


def as_attribute(node: ast.AST) -> ast.Attribute | None:
    """The node `a.b` for `getattr(a, "b")`. It is cached, so that it is always the same node."""
    match node:
        case ast.Call(ast.Name("getattr"), [receiver, ast.Constant(str(name)), *_]):
            made = ast.Attribute(receiver, name, ast.Load())
            return cast(ast.Attribute, vars(node).setdefault("attribute", made))
    return None


def alternatives(node: ast.AST) -> list[ast.expr]:
    """The sub-expressions whose value `node` may pass on unchanged: `a` and `b` in `a or b`."""
    match node:
        case ast.Name() | ast.Attribute() | ast.Constant():
            return []  # Most expressions, so they are tried first.
        case ast.IfExp(_, body, orelse):
            return [body, orelse]
        case ast.BoolOp(op, values):
            return values if isinstance(op, ast.Or) else values[-1:]
        case ast.Await(value) | ast.NamedExpr(_, value) | ast.Subscript(value, ast.Slice()):
            return [value]
        case ast.Call(ast.Name("getattr"), [_, _, *default]) if attribute := as_attribute(node):
            return [attribute, *default]
        case ast.Call(ast.Attribute(value, "copy" | "keys" | "sprites"), []):
            return [value]
        case ast.Call(function, [_, group, *_]) if last_name(function) in _COLLIDERS:
            return [group]
        case ast.Call(function, [_, default]) if last_name(function) in (*_TAKERS, "next"):
            return [default]
        case ast.Call(function, [], keywords) if last_name(function) == "field":
            return [keyword.value for keyword in keywords if keyword.arg == "default"]
        case ast.Call(function, [*_, value]) if last_name(function) in _COPIERS:
            return [value]
    return []


def contents(node: ast.AST) -> list[KeyedItem]:
    """The keys and items with which the expression `node` fills a new container."""
    match node:
        case ast.Dict(keys, items):
            return [(key, item) for key, item in zip(keys, items, strict=True) if key]
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return [(ast.Constant(position), item) for position, item in enumerate(items)]
        case ast.DictComp(key, item):
            return [(key, item)]
        case ast.ListComp(item) | ast.SetComp(item) | ast.GeneratorExp(item):
            return [(None, item)]
        case ast.Call(function, [maker]) if last_name(function) == "defaultdict":
            return [(None, maker)]
        case ast.Call(function, sprites) if last_name(function) in SPRITE_GROUPS:
            return [(None, sprite) for sprite in sprites]
        case ast.Call(ast.Name("dict"), _, keywords):
            return [(ast.Constant(keyword.arg), keyword.value) for keyword in keywords]
    return []


def additions(method: str, args: list[ast.expr], keywords: list[ast.keyword]) -> list[KeyedItem]:
    """The keys and items that a call of a container's `method` adds to the container."""
    match method, args:
        case "setdefault", [key, item]:
            return [(key, item)]
        case "update", [ast.Dict() as more]:
            return contents(more)
        case "update", []:
            return [(ast.Constant(named.arg), named.value) for named in keywords if named.arg]
        case "extend", [more]:
            return [(None, item) for _, item in contents(more)]
    return [(None, item) for item in args[-1:] if method in ADDERS]


def deferred(call: ast.Call) -> list[tuple[ast.expr, list[ast.expr]]]:
    """The callbacks that `call` may run later, with their arguments: `Timer(1, f, args=(x,))`."""
    given = by_parameter(call).get("args") if call.keywords else None
    if isinstance(given, ast.Tuple | ast.List):
        return [(node, given.elts) for node in arguments(call) if last_name(node)]
    return []


def each(iterable: ast.expr) -> ast.expr:
    """Build an expression for the value that a loop over `iterable` assigns to its variable."""
    match iterable:
        case ast.Call(ast.Attribute(mapping, "values"), []):
            return ast.Subscript(mapping, SOME)
        case ast.Call(ast.Attribute(mapping, "items"), []):
            return ast.Tuple([ast.Subscript(mapping, EACH), ast.Subscript(mapping, SOME)])
        case ast.Call(ast.Name("enumerate"), [items, *_]):
            return ast.Tuple([ast.Constant(...), each(items)])
    return ast.Subscript(iterable, EACH)


def parts(value: ast.expr, count: int) -> list[ast.expr]:
    """An expression for each of the `count` items that result from unpacking `value`."""
    match value:
        case ast.Tuple(items) | ast.List(items) if len(items) == count:
            return items
        case ast.Call(ast.Name("range"), [ast.Constant(), *_] as args) if len(args) < 3:
            first = literal(args[0]) if len(args) == 2 else 0
            if isinstance(first, int):
                return [ast.Constant(first + index) for index in range(count)]
    return [ast.Subscript(value, ast.Constant(index)) for index in range(count)]


def joined(op: ast.boolop, tests: list[ast.expr | None]) -> ast.expr | None:
    found = [test for test in tests if test]
    return ast.BoolOp(op, found) if len(found) > 1 else next(iter(found), None)


def pattern_test(subject: ast.expr, pattern: ast.pattern) -> ast.expr | None:
    """Convert a `case` pattern to an `if` test of `subject`. Return None if it always matches."""
    match pattern:
        case ast.MatchValue(value):
            return ast.Compare(subject, [ast.Eq()], [value])
        case ast.MatchSingleton(bool(truth)):
            return subject if truth else ast.UnaryOp(ast.Not(), subject)
        case ast.MatchSingleton():
            return ast.Compare(subject, [ast.Is()], [ast.Constant(None)])
        case ast.MatchClass(kind):
            return ast.Call(ast.Name("isinstance"), [subject, kind], [])
        case ast.MatchAs(inner):
            return pattern_test(subject, inner) if inner else None
        case ast.MatchOr(options):
            tests = [pattern_test(subject, option) for option in options]
            return joined(ast.Or(), tests) if all(tests) else None
        case ast.MatchSequence(items):
            pairs = zip(parts(subject, len(items)), items, strict=True)
            return joined(ast.And(), [pattern_test(part, item) for part, item in pairs])
    return subject


def as_class(node: ast.Assign) -> ast.stmt:
    """Convert `node` to a class statement if it assigns `Enum("S", "A B")` or `namedtuple(...)`."""
    match node:
        case ast.Assign([ast.Name(name)], ast.Call(maker, [_, listed])) if (
            last_name(maker) in _CLASS_MAKERS
        ):
            items = listed.elts if isinstance(listed, ast.List | ast.Tuple) else [listed]
            names = " ".join(str(literal(item) or "") for item in items).replace(",", " ")
            made = Source("", "", "class C: pass").parse().body[0]
            assert isinstance(made, ast.ClassDef)
            made.name, made.bases = name, [maker]
            made.body = [
                ast.AnnAssign(ast.Name(n, ast.Store()), SOME, None, 1) for n in names.split()
            ]
            return ast.copy_location(made, node) if made.body else node
    return node
