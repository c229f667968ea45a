"""Every combination of a side's flags, in columns by how many are set, and the way to each."""

import math
from functools import partial
from itertools import combinations as subsets

from visualizer.course.combinations import Arrival, Combination, Combinations, arrivals
from visualizer.model.picture import Point
from visualizer.typeface import text_width
from visualizer.ui.cache import LastValueCache
from visualizer.ui.frame import Frame, PageShown
from visualizer.ui.panels import diagram
from visualizer.ui.shapes import TEXT, Layer, Rect, Target, around
from visualizer.ui.theme import Theme, mix

LEGEND, LINE, PAD = 30, 16, 6
SMALLEST, LARGEST = 0.9, 1.45
NONE = "none"


class CombinationsPanel:
    """The panel of flag combinations, which replaces the graph for a side that uses flags."""

    def __init__(self) -> None:
        self._layers: LastValueCache[list[Layer]] = LastValueCache()
        self._own: LastValueCache[dict[Combination, Arrival]] = LastValueCache()

    def draw(self, frame: Frame, rect: Rect) -> list[Layer]:
        found, flags = frame.page.combinations, frame.page.lesson and frame.page.lesson.flags
        # The search was of the code as written.
        is_whole = not (_would_spoil(frame.page) or frame.page.is_what_if)
        if flags and not (found or is_whole or frame.page.problem):
            found = Combinations(flags, {})  # The run's own need not wait for the search.
        if found is None:
            layer = Layer(rect, frame.theme.panel)
            words = frame.page.problem and "The flags could not be read."
            layer.text(*rect.centre, words or "Trying keys…", frame.theme.muted, 18, align=0.5)
            return [layer]
        now = found.flags.set_in(frame.followed.watched)
        if is_whole:
            reached = found.reached
        else:
            history, side = frame.side.history, frame.side
            own = self._own.get(
                (history, len(history.eventful), found),
                lambda: arrivals(found.flags, side, frame.keys, [0, *history.eventful]),
            )
            reached = {one: way for one, way in own.items() if len(way.keys) <= frame.followed.tick}
        key = (found, now, rect, frame.theme, reached)
        return self._layers.get(key, lambda: _draw(frame, found, reached, now, rect, is_whole))


def _would_spoil(shown: PageShown) -> bool:
    """Whether showing every combination of the flags could give away a question's answer.

    That is so if the previous page, this page or any later page is a question.
    """
    pages = shown.lesson.pages if shown.lesson else ()
    return any(page.is_question for page in pages[max(shown.number - 2, 0) :])


def _draw(
    frame: Frame,
    found: Combinations,
    reached: dict[Combination, Arrival],
    now: Combination,
    rect: Rect,
    is_whole: bool,
) -> list[Layer]:
    theme, names, base = frame.theme, found.flags.names, Layer(rect, frame.theme.panel)
    columns = [[*map(frozenset, subsets(names, count))] for count in range(len(names) + 1)]
    wide = max(text_width(name, TEXT, "bold") for name in (*names, NONE)) + 2 * PAD + 4
    area = Rect(rect.x + 6, rect.y + 6, rect.width - 12, rect.height - LEGEND - 6)
    # Where they would make the rest too small to read, the last columns give way.
    needed = max(map(len, (now, *found.reached, *reached, *found.flags.meant))) + 1
    columns = columns[: max(needed, int(area.width / (wide + 22) / SMALLEST))]
    tall = max(len(column) * (_height(column[0]) + 3) for column in columns)
    zoom = min(area.width / (len(columns) * (wide + 22)), area.height / tall, LARGEST)
    layer = Layer(rect, offset=(area.x, area.y), zoom=zoom)
    across, down = area.width / zoom / len(columns), area.height / zoom
    boxes = {
        one: around((x + 0.5) * across, (y + 0.5) * down / len(column), wide, _height(one))
        for x, column in enumerate(columns)
        for y, one in enumerate(column)
    }
    for target, (keys, source) in reached.items():
        box = boxes[target]
        if source is not None:
            color = theme.muted if found.is_meant(target) else theme.bad
            route = _route(boxes[source], box, across - wide, down / len(columns[len(target)]))
            diagram.draw_arrow(layer, route, color, 2)
        spot = Rect(area.x + box.x * zoom, area.y + box.y * zoom, wide * zoom, box.height * zoom)
        base.targets.append(Target(spot, partial(frame.on.play_keys, keys)))
    for one, box in boxes.items():
        kind = "meant" if found.is_meant(one) else "impossible" if one in reached else "other"
        if one == now:
            layer.box(box.grown(4.5), theme.text, 12, 3)
        _node(layer, theme, box, kind)
        lines = [name for name in names if name in one] or [NONE]
        for number, line in enumerate(lines):
            y = box.centre[1] + (number - (len(lines) - 1) / 2) * LINE - 1
            if kind == "other":
                layer.text(box.centre[0], y, line, theme.muted, align=0.5)
            else:
                layer.text(box.centre[0], y, line, theme.text, TEXT, "bold", 0.5)
    whole = 2 ** len(names)
    if left_out := whole - len(boxes):
        base.text(area.x + 6, area.y + 12, f"{left_out} not drawn", theme.muted)
    meant = sum(map(found.is_meant, boxes))
    wrong = sum(not found.is_meant(one) for one in reached)
    _legend(base, frame, whole, meant, wrong, is_whole)
    return [base, layer]


def _height(combination: Combination) -> float:
    return max(len(combination), 1) * LINE + PAD + 2


def _node(layer: Layer, theme: Theme, box: Rect, kind: str) -> None:
    if kind == "meant":
        layer.box(box, mix(theme.panel, theme.good, 0.14), 9)
        layer.box(box, theme.good, 9, 2)
    elif kind == "impossible":
        layer.box(box, theme.bad_line, 2)
        layer.box(box, theme.bad, 2, 2)
        layer.dot(box.right + 2, box.y + 5, 9, theme.bad)
        layer.text(box.right + 2, box.y + 5, "!", theme.panel, TEXT, "bold", 0.5)
    else:
        layer.box(box, theme.raised, 9)


def _route(source: Rect, target: Rect, gap: float, pitch: float) -> tuple[Point, ...]:
    """The points of an arrow between two boxes, curved if others in their column are in the way."""
    (x, y), (to_x, to_y) = source.centre, target.centre
    if x != to_x:
        side = math.copysign(source.width / 2 + 3, to_x - x)
        return (x + side, y), (to_x - side, to_y)
    if abs(to_y - y) < 1.5 * pitch:
        end = math.copysign(source.height / 2 + 4, to_y - y)
        return (x, y + end), (x, to_y - end)
    shares = (step / 16 for step in range(17))
    start, end = y + math.copysign(6, to_y - y), to_y - math.copysign(6, to_y - y)
    return tuple(
        (
            source.right + 3 + gap * 0.45 * math.sin(share * math.pi),
            start + (end - start) * (1 - math.cos(share * math.pi)) / 2,
        )
        for share in shares
    )


def _legend(layer: Layer, frame: Frame, whole: int, meant: int, wrong: int, is_whole: bool) -> None:
    rect, theme = layer.clip, frame.theme
    entries = {"meant": f"{meant} meant"}
    if wrong or is_whole:
        ending = ", yet reached" if is_whole else ", so far"
        entries["impossible"] = f"{wrong} impossible" + ending * (rect.width > 440)
    size = TEXT + 2 * (rect.width > 700)
    x, y, right = rect.x + 12, rect.bottom - LEGEND / 2 - 2, rect.right - 8
    whole_text = f"{whole} combinations:" if rect.width > 500 else f"Of {whole}:"
    x += layer.text(x, y, whole_text, theme.text, size, "bold") + 14
    for kind, words in entries.items():
        _node(layer, theme, Rect(x, y - 8, 20, 16), kind)
        x += 36 if kind == "impossible" else 27
        x += layer.text(x, y, words, theme.text, size, room=right - x) + 16
    has_hint = wrong and frame.actions
    if has_hint and text_width(hint := "Click one to play it", size) < right - x:
        layer.text(right - 4, y, hint, theme.muted, size, align=1)
