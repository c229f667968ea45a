"""A game's own files, found as it imports them, and the plan of the probes for each."""

import ast
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from visualizer.errors import InputError
from visualizer.hosts.game.flags import GameFlags
from visualizer.hosts.game.interpreter import readable_by
from visualizer.hosts.game.key_names import key_comparisons
from visualizer.hosts.game.usage import (
    GameUsage,
    holds_screen,
    lasting_locals,
    name_of,
    screen_loops,
)
from visualizer.model.machine import BACK, Edge, Guard, Machine, Span, hook_for
from visualizer.reading import read_machines
from visualizer.reading.project_files import is_own_file
from visualizer.reading.states.vocabulary import is_screen
from visualizer.sources import Source, imported_modules, locate_module, read_python
from visualizer.tracer.sites import Function
from visualizer.tracer.standalone.for_arcade import VIEW
from visualizer.tracer.standalone.replacements import default_lines
from visualizer.tracer.standalone.trees import mangled

STATELAB = Path(__file__).resolve().parents[2]
_read_machines = lru_cache(maxsize=8)(read_machines)
"""The reader with a cache, so that a restart on the same files does not read them again."""
_DONE_FLAGS = {"done", "is_done", "finished", "is_finished"}


def variable_of(machine: Machine) -> str:
    """The run-time name of the attribute, global, local or key that holds `machine`'s state."""
    if machine.storage:
        return mangled(machine.storage.variable, machine.storage.owner)
    name = machine.name.split(" ")[0].removesuffix('"]').rpartition('["')[2].rpartition(".")[2]
    return VIEW if name == "view" else name


class GameSource:
    """The files that a game has imported so far, and the machines that were read from them.

    It only grows: a file, a request, an operand and a hook keep the number that they get.
    """

    def __init__(self, python: str, wanted: Sequence[str] = ()) -> None:
        self._python = python
        self.wanted = tuple(wanted)
        """The machines that the user named, as in `Player.mode`."""
        self.sources: list[Source] = []
        self.trees: dict[str, ast.Module] = {}
        self.machines: tuple[Machine, ...] = ()
        self.usage = GameUsage()
        self.flags = GameFlags(wanted)
        self.problems: list[str] = []
        self.requests: list[Span] = []
        self.operands: list[Span] = []
        self.guards: list[Span] = []
        self.probed: set[Span] = set()
        """The guards that have a probe: the tests of an `if` or a `while`."""
        self.key_names: dict[Span, dict[Span, str]] = defaultdict(dict)
        """The named keys that each operand is compared with."""
        self.hooks: list[Function] = []
        self.done_flags: set[int] = set()
        """Requests such as `self.done = True`, which leave a state whatever comes next."""
        self._entries: list[Span] = []
        self._numbers: dict[tuple[str, Span], int] = {}
        self._files: dict[Path, int] = {}
        self._homes: list[Path] = []
        """The folders that the game imports its own files from."""
        self._late: Counter[Path] = Counter()
        self._names: set[str] = set()
        """The variables that may hold a state."""
        self._plan: dict[str, Any] = {}
        self._stamps: list[object] = []
        self._is_changed = False

    def plan(self, module: str, file: Path, roots: list[Path], is_main: bool) -> object:
        """Plan which probes to put into `file`, reading it first if it is new.

        Return None if the file is not the game's own.
        """
        file = file.resolve()
        depth = module.count(".") + (file.name == "__init__.py")
        top = file.parents[min(depth, len(file.parents) - 1)]
        self._homes += [root.resolve() for root in (*roots, *[file.parent] * is_main)]
        self._homes = list(dict.fromkeys(self._homes))
        if not is_main and not self._is_own(file):
            return None
        if file not in self._files:
            self._add(module, file, top)
            self._late[file.parent] += not is_main
            if self._late[file.parent] == 2:  # A folder that is loaded file by file.
                for other in sorted(file.parent.glob("*.py")):
                    self._add(".".join([*module.split(".")[:-1], other.stem]), other, top)
            self._read()
        return self._plan | self._plan_of(self._files[file])

    @property
    def readable(self) -> tuple[Source, ...]:
        return tuple(source for source in self.sources if source.file in self.trees)

    @property
    def is_changed(self) -> bool:
        """Whether the text of any of the game's files has changed since the file was read."""
        sources = list(self.sources)
        if (stamps := [_stamp(source.file) for source in sources]) != self._stamps:
            self._stamps = stamps
            self._is_changed = any(_text(Path(source.file)) != source.text for source in sources)
        return self._is_changed

    def _is_own(self, file: Path) -> bool:
        homes = [home for home in self._homes if home in file.parents]
        return STATELAB not in file.parents and any(is_own_file(file, home) for home in homes)

    def _add(self, module: str, file: Path, top: Path) -> None:
        """Add `file` to the sources, followed by the game's own files that it imports."""
        pending = [(module, file)]
        for module, file in pending:
            if file in self._files:
                continue
            source = readable_by(self._python, Source(module, str(file), _text(file)))
            self._files[file] = len(self.sources)
            self.sources.append(source)
            try:
                self.trees[source.file] = source.parse()
            except SyntaxError:
                self.problems.append(
                    f"{file.name} could not be read, so only what the run shows of it is drawn."
                )
                continue
            self.usage.add(self.trees[source.file])
            self.flags.add(source.file, self.trees[source.file])
            for value, key, key_name in key_comparisons(self.trees[source.file]):
                self.key_names[Span.of(source.file, value)][Span.of(source.file, key)] = key_name
            for name in imported_modules(source):
                found = (locate_module(name, root) for root in (top, *self._homes))
                if (other := next(filter(None, found), None)) and self._is_own(other.resolve()):
                    pending.append((name, other.resolve()))

    def _read(self) -> None:
        with suppress(InputError):  # Too many states: the run still shows those that it meets.
            self.machines = _read_machines(self.readable)
        usage = self.usage
        requests_of: dict[str, list[int]] = defaultdict(list)
        operands_of: dict[int, list[int]] = defaultdict(list)
        loops_of: dict[str, list[int]] = defaultdict(list)
        rows: dict[str, list[int]] = {}
        for machine in self.machines:
            variable = variable_of(machine)
            for span, positions in machine.requests().items():
                number = self._number("request", span, self.requests)
                edges = [machine.edges[position] for position in positions]
                requests_of[variable].append(number)
                loops_of[variable] += [number for edge in edges if _may_stay(machine, edge)]
                spans = self._operands_of(edges)
                operands_of[number] += [self._number("operand", s, self.operands) for s in spans]
            for edge in (edge for edge in machine.edges if edge.row):
                number = self._number("row", edge.row[-1], self.requests)
                requests_of[variable].append(number)
                loops_of[variable] += [number] * (edge.source == edge.target)
                rows[str(number)] = [self._number("entry", s, self._entries) for s in edge.row]
        operands_of_guard = {
            str(self._number("guard", guard.test, self.guards)): [
                self._number("operand", span, self.operands) for span in self._read_by(guard)
            ]
            for machine in self.machines
            for edge in machine.edges
            for guard in edge.guards
        }
        tables = {variable_of(m) for m in self.machines if any(edge.row for edge in m.edges)}
        read = {variable_of(machine) for machine in self.machines}
        names = {"state", "__class__", *filter(usage.may_be_state, list(usage.names)), *read}
        for name in (variable_of(Machine(name=name)) for name in self.wanted if "," not in name):
            names |= {name, f"_{name}", f"__{name}"}
        self._names = set(names)
        names |= {mangled(name, owner) for name in names for owner in usage.names[name].writers}
        spans = [span for item in self.trees.items() for span in _done_flags(*item)]
        flags = self.done_flags = {self._number("flag", span, self.requests) for span in spans}
        defaults = {owner for name in names for owner in usage.names[name].defaults}
        on_class = {o for n in names for o in usage.names[n].defaults & usage.names[n].receivers}
        stacks = {variable_of(machine) for machine in self.machines if machine.is_stack}
        stacks |= {variable_of(Machine(name=name)) for name in self.wanted}
        self._plan = {
            "names": sorted(names),
            "keys": sorted(name for name in names if usage.names[name].is_key),
            "stacks": sorted(stacks | set(filter(usage.is_stack, names))),
            "made": sorted(usage.with_subclasses(defaults - on_class)),
            "holding_classes": sorted(on_class),
            "requests_of": {name: sorted({*requests_of[name], *flags}) for name in names | {VIEW}},
            "loops_of": {name: loops for name, loops in loops_of.items() if loops},
            "rows": rows,
            "operands_of_guard": operands_of_guard,
            "scenes": sorted(filter(holds_screen, {*names, VIEW})),
            "screen_classes": sorted(_screen_classes(self.machines)),
            "tables": sorted({*tables, "state"} if tables else ()),
            "operands_of": {str(number): sorted(set(n)) for number, n in operands_of.items()},
        }

    def _operands_of(self, edges: list[Edge]) -> list[Span]:
        """The source spans of the operands to record for the guards of `edges`.

        The edges share one request. Where several leave one state, their whole guards are included.
        """
        spans = [span for edge in edges for guard in edge.guards for span in self._read_by(guard)]
        # Where it has several from one state, as from two callers, their tests tell which.
        ways = Counter(edge.source for edge in edges)
        return spans + [guard.test for e in edges if ways[e.source] > 1 for guard in e.guards]

    def _read_by(self, guard: Guard) -> list[Span]:
        """The spans of a guard's operands, and of the named keys that they are compared with."""
        spans = [operand.span for operand in guard.operands]
        return spans + [key for span in spans for key in self.key_names.get(span, ())]

    def _plan_of(self, number: int) -> dict[str, Any]:
        file = self.sources[number].file
        tree = self.trees.get(file, ast.Module([], []))
        hooks, tests, classes = {}, set(), dict[ast.AST, str]()
        for node in ast.walk(tree):
            if isinstance(node, ast.If | ast.While | ast.IfExp):
                tests.add(Span.of(file, node.test))
            if isinstance(node, ast.ClassDef):
                classes |= dict.fromkeys(node.body, node.name)
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                hook, state = hook_for(node.name, self.machines, classes.get(node, ""))
                if hook:
                    hooks[str(node.lineno)] = len(self.hooks)
                    self.hooks.append(Function(number, node.lineno, node.name, hook, state))

        def numbered(wanted: str, among: Container[Span] | None = None) -> dict[str, int]:
            return {
                _key(s): n
                for (kind, s), n in self._numbers.items()
                if kind == wanted and s.file == file and (among is None or s in among)
            }

        self.probed |= tests.intersection(self.guards)
        flag_writes = {
            _key(Span.of(file, target)): [(",".join(names), scope) for scope, names in groups]
            for target, groups in self.flags.writes_in(tree).items()
        }
        return {
            "file": number,
            "is_zero": _needs_pgzrun(tree),
            "requests": numbered("request"),
            "flags": numbered("flag"),
            "operands": numbered("operand"),
            "entries": numbered("entry"),
            "guards": numbered("guard", tests),
            "flag_writes": flag_writes,
            "loops": screen_loops(tree, self.sources[number].module, self.usage),
            "hooks": hooks,
            "defaults": sorted(default_lines(tree, self._names)),
            "locals": sorted(set(lasting_locals(tree))),
        }

    def _number(self, kind: str, span: Span, spans: list[Span]) -> int:
        if (kind, span) not in self._numbers:
            self._numbers[kind, span] = len(spans)
            spans.append(span)
        return self._numbers[kind, span]


def _screen_classes(machines: Sequence[Machine]) -> Iterator[str]:
    """Yield the class names of a game's screens: the states of a machine with Menu, Pause, etc."""
    for machine in machines:
        if sum(is_screen(state.name) for state in machine.states) > 1:
            yield from (alias for state in machine.states for alias in state.aliases)


def _may_stay(machine: Machine, edge: Edge) -> bool:
    """Whether `edge` may lead to the state that it leaves, as a way back to the last state may."""
    return edge.source == edge.target or (edge.target == BACK and not machine.is_stack)


def _key(span: Span) -> str:
    return f"{span.line}:{span.column}:{span.end_line}:{span.end_column}"


def _stamp(file: str) -> object:
    with suppress(OSError):
        status = Path(file).stat()
        return status.st_mtime_ns, status.st_size
    return None


def _text(file: Path) -> str:
    try:
        return read_python(file)
    except (InputError, OSError):
        return ""  # Python has its own say about such a file.


def _needs_pgzrun(tree: ast.Module) -> bool:
    """Whether a file is a Pygame Zero game with no `pgzrun.go()`: it never calls its `draw`."""
    draws = (n for n in tree.body if isinstance(n, ast.FunctionDef) and n.name == "draw")
    has_draw = any(not draw.args.args for draw in draws)
    nodes = list(ast.walk(tree)) if has_draw else []
    is_called = any(isinstance(node, ast.Name) and node.id == "draw" for node in nodes)
    has_go = any(isinstance(node, ast.Call) and name_of(node.func) == "go" for node in nodes)
    return has_draw and not (is_called or has_go)


def _done_flags(file: str, tree: ast.Module) -> Iterator[Span]:
    for node in ast.walk(tree):
        match node:
            case ast.Assign([ast.Attribute() as flag], value):
                if name_of(flag) in _DONE_FLAGS and getattr(value, "value", 1) is not False:
                    yield Span.of(file, value)
