"""What `compare` says of the step of a refactoring that is shown."""

from visualizer.course.verdicts import StepVerdict
from visualizer.typeface import text_width, wrap
from visualizer.ui.frame import Frame
from visualizer.ui.shapes import TEXT, Layer, Rect
from visualizer.ui.theme import Color, Theme
from visualizer.world.keys import format_script

PAD, PITCH = 14, 1.21
CHECKING, HIDDEN = "checking…", "?"


def draw(frame: Frame, rect: Rect) -> Layer:
    layer, theme, lesson = Layer(rect, frame.theme.panel), frame.theme, frame.page.lesson
    if not lesson or lesson.version not in lesson.steps:
        return layer
    step, verdict = lesson.steps[lesson.version], frame.page.verdict
    # A question may be about what the verdict says.
    is_hidden = frame.page.is_question
    sentences = [] if is_hidden else [*_sentences(verdict), *_counts(frame)]
    x, y, width = rect.x + PAD, rect.y + 22, rect.width - 2 * PAD
    fitting = (size for size in (22, 19) if text_width(step.title, size, "bold") <= width)
    layer.text(x, y, step.title, theme.text, next(fitting, TEXT), "bold", room=width)
    y += 37
    word = HIDDEN if is_hidden else verdict.comparison.verdict if verdict else CHECKING
    pill = layer.pill(x, y, word, _fill(theme, word), align=0, size=24, room=width)
    command = "statelab compare {}.py {}.py".format(*step.names)
    if len(wrap(command, room := rect.right - PAD - pill.right - 12, TEXT)) == 1:
        layer.text(pill.right + 12, y, command, theme.muted, room=room)
    y += 34
    size, lines = _fitted(sentences, width, rect.bottom - y)
    for line in lines:
        layer.text(x, y, line, theme.text, size)
        y += size * PITCH
    return layer


def _fitted(sentences: list[str], width: float, height: float) -> tuple[int, list[str]]:
    """Wrap `sentences` to fit, dropping the last ones if need be. Return (text size, lines)."""
    for count in range(len(sentences), 0, -1):
        for size in (TEXT + 3, TEXT):
            lines = [line for text in sentences[:count] for line in wrap(text, width, size)]
            if (len(lines) - 0.5) * size * PITCH <= height:
                return size, lines
    lines = [*wrap(" ".join(sentences[:1]), width, TEXT)]
    return TEXT, [*lines[: int(height / (TEXT * PITCH) - 0.5)], "…"] if sentences else []


def _fill(theme: Theme, word: str) -> Color:
    colors = {"equivalent": theme.good, "different": theme.bad, "error": theme.bad}
    return colors.get(word, theme.raised)


def _counts(frame: Frame) -> list[str]:
    """A sentence, "title: before → after.", for each count compared across a refactoring step."""
    counts = frame.page.slide.counts if frame.page.slide else {}
    pairs = zip(*counts.values(), strict=True)
    return [f"{before.title}: {before.result} → {after.result}." for before, after in pairs]


def _sentences(verdict: StepVerdict | None) -> list[str]:
    if verdict is None:
        return []
    keys = verdict.comparison.keys
    shown = f"Keys: {format_script(keys)}"[:200] if keys else ""
    return [text for text in (verdict.comparison.message[:400], shown, verdict.graph) if text]
