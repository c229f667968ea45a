"""One side's source: scrolled to what runs, with this tick's lines marked."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from visualizer.analysis.cost import Cost
from visualizer.analysis.moment import moment_at
from visualizer.analysis.whereabouts import Whereabouts, whereabouts
from visualizer.course.pages import Slide
from visualizer.course.what_if import SideLine, struck_lines
from visualizer.errors import counted
from visualizer.model.machine import Place
from visualizer.model.recording import END
from visualizer.sources import Source
from visualizer.typeface import text_width, wrap
from visualizer.ui.cache import LastValueCache
from visualizer.ui.frame import READING, Frame
from visualizer.ui.panels import file_map
from visualizer.ui.panels import listing as listings
from visualizer.ui.panels.header import side_heading
from visualizer.ui.panels.highlighting import Colored
from visualizer.ui.panels.listing import ListedLine, Listing
from visualizer.ui.shapes import TEXT, Layer, Rect, Target
from visualizer.ui.theme import Theme

TITLE, LINE, GUTTER = 30, 20, 49


class Excerpt(NamedTuple):
    """The words of a pane, for a page that sets them as text."""

    name: str
    notes: list[str]
    lines: list[tuple[ListedLine, str]]
    """The lines in view, each with how it is marked, as `_marked` says."""


class CodePane:
    """The pane of one side's code, which remembers how far it is scrolled."""

    def __init__(self) -> None:
        self.excerpt: Callable[[], Excerpt] = lambda: Excerpt("", [], [])
        """A function that gives what was last drawn."""
        self._top = 0
        self._aimed: object = None
        self._held: tuple[object, Listing] | None = None
        """When a line was clicked, and in which listing. That stays under the mouse."""
        self._text: LastValueCache[Layer] = LastValueCache()
        self._marks: LastValueCache[tuple[Layer, Layer]] = LastValueCache()
        self._picked: LastValueCache[Whereabouts | None] = LastValueCache()

    def draw(self, frame: Frame, side: int, rect: Rect, alone: bool) -> list[Layer]:
        """Draw a side's code. `alone` means that there is no room for the other side's pane."""
        moment, theme, chosen = frame.moments[side], frame.theme, frame.page.chosen_line
        pick = None if frame.is_reading else frame.picked
        machine = frame.instance_on(side).machine
        picked = self._picked.get(
            (frame.sides[side], machine, pick),
            lambda: whereabouts(frame.sides[side], machine, pick) if pick else None,
        )
        listing, costs = _listing(frame, side, alone, int((rect.height - TITLE) // LINE) - 1)
        if picked:
            costs = [picked.summary]
        elif frame.is_reading and frame.picked:
            costs = [READING]
        summary = [line for cost in costs for line in wrap(cost, rect.width - 24, TEXT + 1)]
        top = rect.y + TITLE + len(summary) * (LINE + 1) + 4 * bool(summary)
        count = int(max(rect.bottom - top - 2, 0) // LINE)
        body = Rect(rect.x, top, rect.width - (file_map.WIDTH + 4) * bool(picked), count * LINE)
        listing = self._held_still(frame, side, _with_marks(frame, side, listing, picked, count))
        sources = () if _shows_diff(frame) else frame.sides[side].program.sources
        struck = next((struck_lines(s) for s in sources if s.file == listing.file), frozenset())
        rows, text = self._in_view(theme, listing, body, struck)
        findings = frame.findings.get(frame.sides[side], ())
        suspect = {f.place.line for f in findings if f.place.file == listing.file}
        self.excerpt = lambda: Excerpt(
            _name(frame, side, listing),
            [_scope(listing, rows), *costs, _change_note(frame, side, alone, bool(costs))],
            [
                (line, "off" if line.number in struck else mark)
                for line, mark in _marked(listing, rows, suspect)
            ],
        )

        def head_and_marks() -> tuple[Layer, Layer]:
            head, marks = Layer(rect, theme.panel), Layer(body, offset=text.offset)
            follow = partial(frame.on.follow_side, side)
            head.targets.append(Target(rect, follow, scroll=self._scroll))
            if frame.page.lesson and sources:
                click = partial(self._click, frame, side, listing, text.offset[1])
                head.targets.append(Target(body._replace(width=GUTTER), press_at=click))
            for number, line in enumerate(summary):
                y = rect.y + TITLE + 9 + number * (LINE + 1)
                head.text(rect.x + 12, y, line, theme.accent, TEXT + 1)
            if picked:
                strip = Rect(body.right, rect.y + TITLE, file_map.WIDTH, rect.height - TITLE - 8)
                colors = frame.colors_for(moment.machines[machine])
                color = colors.color(picked.state) if picked.state else theme.name
                programs = [other.program for other in frame.sides]
                file_map.draw(head, theme, strip, programs, side, picked.code, color)
            _title(head, frame, side, listing, rows, alone, bool(costs))
            running = replace(listing, ran=listing.ran - struck)
            _marks(marks, theme, running, rows, bool(moment.failure), suspect)
            if chosen and chosen.side == moment.side:
                band = Rect(2, (chosen.line - 1) * LINE, body.width - 4, LINE)
                marks.box(band, theme.accent, 4, 2)
            return head, marks

        setting = (rect, alone, theme, frame.colors, frame.sides, frame.side, frame.page.slide)
        content = (listing, rows, summary, picked, suspect, moment.path, moment.failure)
        key = (setting, content, frame.playing, chosen)
        return [*self._marks.get(key, head_and_marks), text]

    def draw_listing(self, frame: Frame, source: Source, slide: Slide, rect: Rect) -> list[Layer]:
        """Draw a page's own listing, which does not run."""
        theme, count = frame.theme, int(max(rect.height - TITLE - 2, 0) // LINE)
        listing, name = (
            listings.of_page(source, slide, count, frame.followed),
            Path(source.file).name,
        )
        body = Rect(rect.x, rect.y + TITLE, rect.width, count * LINE)
        rows, text = self._in_view(theme, listing, body, frozenset())
        head, marks = Layer(rect, theme.panel), Layer(body, offset=text.offset)
        head.targets.append(Target(rect, scroll=self._scroll))
        head.text(rect.x + 12, rect.y + 16, name, theme.text, TEXT + 1, "bold", room=rect.width / 2)
        head.text(rect.right - 12, rect.y + 16, _more_below(listing, rows), theme.muted, align=1)
        _marks(marks, theme, listing, rows, False, set())
        self.excerpt = lambda: Excerpt(name, [], list(_marked(listing, rows, set())))
        return [head, marks, text]

    def _click(
        self, frame: Frame, side: int, listing: Listing, top: float, _x: float, y: float
    ) -> None:
        """Switch off the line whose number is at `y`, or switch it on. Row 0 is at `top`."""
        row = int((y - top) // LINE)
        if row < len(listing.lines) and (number := listing.lines[row].number):
            self._held = (None, listing)
            frame.on.switch_line(SideLine(frame.sides[side].name, listing.file, number))

    def _held_still(self, frame: Frame, side: int, listing: Listing) -> Listing:
        """Return the listing that was clicked, or `listing` once the user has moved on."""
        moment, page = frame.moments[side], frame.page
        if not self._held:
            return listing
        then, held = self._held
        now = (moment.tick, page.number, frame.picked, frame.sides[side].program.as_written)
        is_stepping = moment.index != END and not page.slide and then is not None
        if then not in (None, now) or is_stepping or moment.failure or page.chosen_line:
            self._held = None
            return listing
        self._held = (now, held)
        if held.file != listing.file:
            return replace(held, ran=frozenset(), current=None)
        return replace(held, ran=listing.ran, current=listing.current)

    def _in_view(
        self, theme: Theme, listing: Listing, body: Rect, struck: frozenset[int]
    ) -> tuple[range, Layer]:
        """The range of rows that are scrolled into view, and the layer of their text."""
        count = int(body.height // LINE)
        rows = range(first := self._aim(listing, count), first + count)
        # Rows keep their place in the file, so scrolling moves a layer and rebuilds nothing.
        offset = (body.x, body.y - first * LINE)
        key = (body, rows, theme, listing.lines[first : rows.stop], struck)
        draw = partial(_text, Layer(body, offset=offset), theme, listing, rows, struck)
        return rows, self._text.get(key, draw)

    def _scroll(self, notches: float) -> None:
        self._top -= round(notches * 3)

    def _aim(self, listing: Listing, rows: int) -> int:
        """Scroll to the lines in `listing.focus` if they changed, and return the first row in view.

        Otherwise the pane stays where the user scrolled it.
        """
        focus = listing.focus
        aim = (listing.file, len(listing.lines), focus, listing.pinned, rows)
        if aim != self._aimed:
            self._aimed = aim
            margin = min(2, max(rows - len(focus), 0) // 2)
            if listing.pinned:
                self._top = focus.start
            elif focus.start - margin < self._top or focus.stop + margin > self._top + rows:
                self._top = max(focus.start - max(rows - len(focus), 0) * 3 // 5, focus.stop - rows)
        self._top = max(min(self._top, len(listing.lines) - rows), 0)
        return self._top


def place_in_view(frame: Frame) -> Place:
    """The line that the followed side's pane is about: the current, a marked or a shown one."""
    moment, slide = frame.followed, frame.page.slide
    own = slide.for_changed_code() if slide else None
    marked = sorted(own.marked.get(moment.side, ())) if own else []
    program = frame.side.scene.beside(frame.side.program)
    listing = listings.of_moment(moment, program, own, frame.instance, True)
    return moment.line or next(iter(marked), Place(listing.file, listing.focus.start + 1))


def _shows_diff(frame: Frame) -> bool:
    return bool(frame.page.slide and frame.page.slide.page.change and not frame.picked)


def _listing(frame: Frame, side: int, alone: bool, rows: int) -> tuple[Listing, list[str]]:
    """The code or diff to show for a side, and the lines of summary to print above it."""
    moment, slide, lesson = frame.moments[side], frame.page.slide, frame.page.lesson
    if (chosen := frame.page.chosen_line) and chosen.side == moment.side:
        return listings.of_line(frame.sides[side].program, chosen), []
    if lesson and slide and _shows_diff(frame):
        costs, name = lesson.changes[str(slide.page.change)], moment.side
        if lesson.is_hunt and slide.page.change == "fix":
            return listings.of_change(costs[name], "+-" if alone else "-+"[side], None, rows), []
        listing = listings.of_change(costs[name], "+-", slide.shown.get(name), rows - 2)
        if slide.page.step:
            return listing, []
        if alone:
            return listing, [
                f"{other}: {' '.join(_summary(cost))}" for other, cost in costs.items()
            ]
        return listing, _summary(costs[name])
    # A side that is not followed shows all that it runs on the tick.
    if moment is not frame.followed and moment.index != END and not frame.is_before_answer:
        moment = moment_at(frame.sides[side], moment.tick)
    program, counts = frame.sides[side].program, slide.counts.get(moment.side, ()) if slide else ()
    program = frame.sides[side].scene.beside(program)  # A failure may lie in the scene.
    # What a diff's page shows is a place in the diff, whose files may not be this side's.
    own = None if slide and slide.page.change else slide
    listing = listings.of_moment(moment, program, own, frame.instance_on(side), not frame.playing)
    return listing, [f"{count.title}: {count.result}" for count in counts]


def _with_marks(
    frame: Frame, side: int, listing: Listing, picked: Whereabouts | None, rows: int
) -> Listing:
    slide, moment = frame.page.slide, frame.moments[side]
    places = slide.marked.get(moment.side, frozenset()) if slide else frozenset()
    if (chosen := frame.page.chosen_line) and chosen.side == moment.side:
        return listing
    if picked:
        places = picked.code.lines
    elif slide and slide.page.change:
        return listings.change_with_marks(listing, places)
    return listings.with_marks(listing, frame.sides[side].program, places, rows, moment)


def _summary(cost: Cost) -> list[str]:
    counts = (
        f"Lines added: {cost.added}. Old functions edited: {cost.functions_edited}. "
        f"Old classes edited: {cost.classes_edited}."
    )
    owners = ", ".join(f"{name} ({counted(lines, 'line')})" for name, lines in cost.owners)
    return [counts, f"Classes that use {cost.variable}: {owners}."] if owners else [counts]


def _title(
    layer: Layer, frame: Frame, side: int, listing: Listing, rows: range, alone: bool, counts: bool
) -> None:
    theme, rect, moment = frame.theme, layer.clip, frame.moments[side]
    y, followed = rect.y + 16, side == frame.followed_side
    x, right = side_heading(layer, frame, side, rect, y, alone)
    name = _name(frame, side, listing)
    x += layer.text(x, y, name, theme.text, TEXT + 1, "bold", room=(right - x) * 0.6) + 14
    scope = _scope(listing, rows)
    shown = {line.number for line in listing.lines[rows.start : rows.stop]}
    if followed and not _shows_diff(frame) and listing.current in shown:
        callers = _callers(moment.path, right - x - text_width(scope, TEXT, "bold"))
        x += layer.text(x, y, callers, theme.accent)
    x += layer.text(x, y, scope, theme.name, TEXT, "bold", room=right - x) + 14
    note = "marked: lines run on this tick" * bool(shown & listing.ran and not listing.current)
    note *= not any(line.is_marked for line in listing.lines[rows.start : rows.stop])
    note = _more_below(listing, rows) or _change_note(frame, side, alone, counts) or note
    if text_width(note, TEXT) <= right - x:
        layer.text(right, y, note, theme.muted, align=1)


def _name(frame: Frame, side: int, listing: Listing) -> str:
    file, own = Path(listing.file), frame.moments[side].side
    return f"{own}: {file.name}" if file.stem != own and len(frame.sides) > 1 else file.name


def _more_below(listing: Listing, rows: range) -> str:
    below = sum(line.is_marked for line in listing.lines[rows.stop :])
    return f"{below} more marked below" * bool(below)


def _change_note(frame: Frame, side: int, alone: bool, counts: bool) -> str:
    """A few words on what a pane's diff is, or "" if it shows none."""
    if not _shows_diff(frame):
        return ""
    if frame.page.slide and frame.page.slide.page.step:
        return f"changed from {frame.moments[0].side}.py"
    return "the change" if counts else "the fault" if side == 0 and not alone else "the fix"


def _scope(listing: Listing, rows: range) -> str:
    """The name of the class and method that the lines in view, `rows`, belong to.

    If they span several, prefer the current line, then a changed or marked line, then the focus.
    """
    shown = listing.lines[rows.start : rows.stop]
    focus = listing.focus if listing.pinned else listing.focus[::-1]
    lines = (
        *(line for line in shown if line.number and line.number == listing.current),
        *(line for line in shown if (line.sign != " " or line.is_marked) and line.scope),
        *(shown[row - rows.start] for row in focus if 0 <= row - rows.start < len(shown)),
        *(line for line in shown if line.scope),
    )
    return (lines[0].scope if lines else "") or "top level" * bool(shown)


def _callers(path: Sequence[str], room: float) -> str:
    """The current call's callers as text, dropping the outermost until the text fits `room`."""
    for skipped in range(len(path)):
        text = "".join(f"{name} › " for name in (*"…" * bool(skipped), *path[skipped:-1]))
        if text_width(text, TEXT) <= room:
            return text
    return ""


def _marked(listing: Listing, rows: range, suspect: set[int]) -> Iterator[tuple[ListedLine, str]]:
    """Yield each line in view with the name of its mark, which is empty if it has none."""
    lines = listing.lines[rows.start : rows.stop]
    has_marks = any(line.is_marked for line in lines)
    for line in lines:
        marks = {
            "current": line.number is not None and line.number == listing.current,
            "added": line.sign == "+",
            "removed": line.sign == "-",
            "suspect": line.number in suspect,
            "marked": line.is_marked,
            "ran": line.number in listing.ran and not has_marks,
        }
        yield line, next((name for name, has in marks.items() if has), "")


def _marks(
    layer: Layer, theme: Theme, listing: Listing, rows: range, failed: bool, suspect: set[int]
) -> None:
    for row, (line, mark) in enumerate(_marked(listing, rows, suspect), rows.start):
        band = Rect(4, row * LINE, layer.clip.width - 8, LINE)
        if mark == "current":
            layer.box(band, theme.bad_line if failed else theme.current_line, 4)
            layer.icon("arrowhead", 10, band.centre[1], 11, theme.bad if failed else theme.accent)
        elif sign := {"added": "+", "removed": "−", "suspect": "!"}.get(mark):
            fill, ink = (theme.ran_line, theme.good) if sign == "+" else (theme.bad_line, theme.bad)
            layer.box(band, fill)
            layer.text(9, band.centre[1], sign, ink, TEXT, "bold", 0.5)
        elif mark == "marked":
            layer.box(band, theme.marked_line)
        elif mark == "ran":
            layer.box(band, theme.ran_line)
            layer.box(band._replace(width=4), theme.good)
        if line.is_marked:
            layer.box(band._replace(x=0, width=4), theme.name)


def _text(
    layer: Layer, theme: Theme, listing: Listing, rows: range, struck: frozenset[int]
) -> Layer:
    gutter = GUTTER + 9 * max(len(str(len(listing.lines))) - 3, 0)
    dropped = _indent_to_drop(listing.lines[rows.start : rows.stop], layer.clip.width - 2 - gutter)
    for row, line in enumerate(listing.lines[rows.start : rows.stop], rows.start):
        x, y = float(gutter), (row + 0.5) * LINE
        layer.text(gutter - 7, y, str(line.number or "···"), theme.muted, align=1)
        if line.number is None:
            rest = takewhile(lambda later: later.number, listing.lines[row + 1 :])
            scope = next((later.scope for later in rest if later.sign != " " and later.scope), "")
            layer.text(x, y, scope, theme.name, TEXT, "bold", room=layer.clip.width - 2 - x)
        for text, color in _dedented(line, dropped):
            room = layer.clip.width - 2 - x
            shade = theme.muted if line.number in struck else getattr(theme, color)
            x += layer.text(x, y, text[:400], shade, TEXT, "mono", room=room)
            if text_width(text[:400], TEXT, "mono") > room:
                break
        if line.number in struck:
            layer.box(Rect(gutter - 30, y, x - gutter + 32, 2), theme.bad)
        before = listing.lines[row - 1] if row > rows.start else line
        is_jump = line.number and before.number and line.number > before.number + 1
        room = layer.clip.width - x - 24
        if is_jump and line.scope != before.scope and text_width(line.scope, TEXT, "bold") < room:
            layer.text(layer.clip.width - 10, y, line.scope, theme.name, TEXT, "bold", 1)
    return layer


def _indent_to_drop(lines: Sequence[ListedLine], room: float) -> int:
    """The indentation that `lines` have in common, or 0 if they all fit in `room` with it."""
    texts = ["".join(text for text, _ in line.tokens) for line in lines if line.number]
    if all(text_width(text[:400], TEXT, "mono") <= room for text in texts):
        return 0
    return min((len(text) - len(text.lstrip()) for text in texts if text.strip()), default=0)


def _dedented(line: ListedLine, count: int) -> Iterator[Colored]:
    for text, color in line.tokens:
        yield text[count:] if line.number else text, color
        count = max(count - len(text), 0)
