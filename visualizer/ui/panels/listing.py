"""The listing in a code pane: a file as it runs, or the lines that a change adds and removes."""

from collections import Counter
from functools import lru_cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from visualizer.analysis.cost import Cost
from visualizer.analysis.moment import Moment
from visualizer.analysis.transitions import Instance
from visualizer.course.page_lines import LISTING
from visualizer.course.pages import Slide
from visualizer.course.what_if import SideLine
from visualizer.model.machine import ANY, Edge, Place
from visualizer.sources import Program, Source, line_range
from visualizer.ui.panels.folding import folded
from visualizer.ui.panels.highlighting import Colored, highlighted


class ListedLine(Struct, frozen=True):
    """One row of a code pane."""

    number: int | None
    """The line's number, or None for lines that are left out."""
    tokens: list[Colored]
    sign: str = " "
    scope: str = ""
    """The class and method that hold the line, such as Walk.update."""
    is_marked: bool = False
    """Whether the page, or a click on the graph, points at this line."""


class Listing(Struct, frozen=True):
    """The rows of a code pane, and which of them to mark and keep in view."""

    file: str
    lines: list[ListedLine]
    focus: range
    """The rows to keep in view. If they do not all fit, the last rows are shown."""
    ran: frozenset[int] = frozenset()
    current: int | None = None
    pinned: bool = False
    """Whether to scroll the first row of `focus` to the top of the pane."""


def of_line(program: Program, line: SideLine) -> Listing:
    """Make a listing of a whole file, which keeps `line` in view."""
    source = next((s for s in program.sources if s.file == line.file), program.main)
    return Listing(source.file, lines_of(source), range(line.line - 1, line.line))


def of_page(source: Source, slide: Slide, rows: int, moment: Moment) -> Listing:
    """Make a listing of the file that a page names, scrolled and marked as the page says."""
    top = slide.shown[LISTING].line - 1 if LISTING in slide.shown else 0
    whole = Listing(source.file, lines_of(source), range(top, top + 1), pinned=True)
    return with_marks(
        whole, Program((source,)), slide.marked.get(LISTING, frozenset()), rows, moment
    )


def of_moment(
    moment: Moment, program: Program, slide: Slide | None, instance: Instance, is_paused: bool
) -> Listing:
    """Make a listing of what runs at `moment`. Between ticks, a line that is off comes first."""
    shown = slide.shown.get(moment.side) if slide else None
    off = [Place(source.file, line) for source in program.sources for line in sorted(source.off)]
    places = [shown] if shown else off[:1] if is_paused and not moment.line else []
    places = places or _focus(moment, instance)
    file = places[-1].file if places else program.main.file
    source = next(source for source in program.sources if source.file == file)
    rows = [place.line - 1 for place in places if place.file == file] or [0]
    return Listing(
        file,
        lines_of(source),
        range(min(rows), rows[-1] + 1),
        frozenset(place.line for place in moment.ran if place.file == file),
        moment.line.line if moment.line and moment.line.file == file else None,
        pinned=shown is not None,
    )


def with_marks(
    listing: Listing, program: Program, places: frozenset[Place], rows: int, moment: Moment
) -> Listing:
    """A listing that highlights the source lines at `places`, hiding others to fit in `rows`.

    If no place is in `program`, return `listing` unchanged.
    """
    counts = Counter(place.file for place in places)
    marked = (source for source in program.sources if counts[source.file])
    sources = tuple(sorted(marked, key=lambda source: -counts[source.file]))
    if not sources:
        return listing
    file = sources[0].file
    current = moment.line.line if moment.line and moment.line.file == file else None
    lines, focus = _folded(sources, places, current, rows)
    ran = frozenset(place.line for place in moment.ran if place.file == file)
    return Listing(file, lines, focus, ran, current, pinned=True)


@lru_cache(maxsize=16)
def _folded(
    sources: tuple[Source, ...], places: frozenset[Place], current: int | None, rows: int
) -> tuple[list[ListedLine], range]:
    """Hide lines of `sources` so that the lines at `places` fit in `rows` rows.

    Return the remaining lines, and the range of rows to scroll to. Files after the first follow
    under their names, without line numbers.
    """
    lines: list[ListedLine] = []
    also = [current - 1] if current else []
    for source in sources:
        is_first = source is sources[0]
        if not is_first:
            also.append(len(lines))
            lines.append(ListedLine(None, [(f"# {Path(source.file).name}", "accent")]))
        for line in lines_of(source):
            is_marked = Place(source.file, line.number or 0) in places
            lines.append(
                replace(line, number=line.number if is_first else None, is_marked=is_marked)
            )
    texts = ["".join(text for text, _ in line.tokens) for line in lines]
    marked = [row for row, line in enumerate(lines) if line.is_marked] or [0]
    kept = folded(texts, marked, also, rows)
    top = 0
    if len(kept) == len(lines):
        top = max(marked[0] - max(rows - (marked[-1] - marked[0] + 1), 0) // 2, 0)
    listed = [ListedLine(None, []) if row is None else lines[row] for row in kept]
    for row, (before, after) in enumerate(zip(listed, listed[2:], strict=False), 1):
        is_named = texts[kept[row + 1] or 0].lstrip().startswith(("class ", "def ", "async def "))
        if kept[row] is None and after.scope != before.scope and not is_named:
            listed[row] = ListedLine(None, [(f"in {after.scope or 'the module'}", "muted")])
    return listed, range(top, top + 1)


def change_with_marks(listing: Listing, places: frozenset[Place]) -> Listing:
    lines = [
        replace(
            line, is_marked=line.sign != "-" and Place(listing.file, line.number or 0) in places
        )
        for line in listing.lines
    ]
    top = next((max(row - 2, 0) for row, line in enumerate(lines) if line.is_marked), None)
    return listing if top is None else replace(listing, lines=lines, focus=range(top, top + 1))


def _focus(moment: Moment, instance: Instance) -> list[Place]:
    """The places in the source that the code pane should keep in view at `moment`.

    They are the current line, or else the code that chose the latest transition of `instance`, or
    else the guards that were tested, or else the last line of the deepest call. Where no line was
    recorded, as in a game, it is the state's first way out.
    """
    if moment.line:
        return [moment.line]
    taken = [transition for transition in moment.transitions if transition.instance == instance]
    if taken and taken[-1].chosen_at in moment.ran and (chosen_at := taken[-1].chosen_at):
        guards = taken[-1].edge.guards if taken[-1].edge else ()
        return [*(guard.test.place for guard in guards[:1]), chosen_at]
    if not moment.awaited and not taken:
        results = (result for result in moment.results if result.instance == instance)
        tested = [edge for result in results for edge in (*result.met, *result.refuted)]
        tested = [edge for edge in tested if _ran_to_last_guard(moment, edge)]
        own = [edge for edge in tested if edge.source != ANY]
        spans = (span for edge in own or tested for span in (edge.guards[0].test, edge.site))
        if places := sorted(span.place for span in spans if span):
            return places
    if moment.deepest:
        return [moment.deepest]
    ways = moment.ways_out(instance) if instance.machine in moment.machines else []
    return [edge.site.place for edge in ways if edge.site][:1]


def _ran_to_last_guard(moment: Moment, edge: Edge) -> bool:
    """Whether the tick got as far as the last guard of `edge`, or no lines were recorded."""
    return bool(edge.guards) and (not moment.ran or edge.guards[-1].test.place in moment.ran)


@lru_cache(maxsize=16)
def lines_of(source: Source) -> list[ListedLine]:
    scopes: dict[int, str] = {}
    for name, node in replace(source, off=frozenset()).definitions().items():  # Outermost first.
        scopes |= dict.fromkeys(line_range(node), name)
    return [
        ListedLine(number, tokens, scope=scopes.get(number, ""))
        for number, tokens in enumerate(highlighted(source)[:-1], 1)
    ]


@lru_cache(maxsize=8)
def of_change(cost: Cost, signs: str, shown: Place | None, rows: int = 11) -> Listing:
    """Make a listing of the diff between `cost.old` and `cost.new`.

    `signs` is "+" to include the added lines, "-" the removed lines, or "+-" both. A small diff
    gets as many unchanged lines round it as fit in `rows`.
    """
    old, new = lines_of(cost.old), lines_of(cost.new)
    changed = [n for n, row in enumerate(cost.rows) if row.mark != " "]
    for context in (8, 6, 4, 3, 2, 1):
        near = {n + step for n in changed for step in range(-context, context + 1)}
        if len(near) <= rows:
            break
    lines: list[ListedLine] = []
    for n, row in enumerate(cost.rows):
        if n not in near:
            if lines and lines[-1].number is not None:
                lines.append(ListedLine(None, []))
        elif row.old > len(old) or row.new > len(new):
            continue  # What follows the last newline is no line.
        elif row.mark == "-" and "-" in signs:
            lines.append(replace(old[row.old - 1], sign="-"))
        elif row.mark == " " and signs == "-":
            lines.append(old[row.old - 1])
        elif row.mark == " " or row.mark in signs:
            lines.append(replace(new[row.new - 1], sign=row.mark))
    wanted = (
        n
        for n, line in enumerate(lines)
        if shown and line.sign != "-" and (line.number or 0) >= shown.line
    )
    top = next(wanted, 0)
    return Listing(cost.new.file, lines, range(top, top + 1), pinned=True)
