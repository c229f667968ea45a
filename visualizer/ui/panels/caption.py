"""The page's words, or whatever else needs saying."""

from functools import lru_cache

from visualizer.course.lesson_file import Page
from visualizer.course.narration import Caption
from visualizer.typeface import wrap
from visualizer.ui.shapes import TEXT, Layer, Rect
from visualizer.ui.theme import Theme

SIZE, LINE, PAD = 20, 24, 8
WIDE, LARGER = 1500, 1.2
"""The window width from which the caption is enlarged, and the factor that enlarges it.

In so wide a window, a point is a smaller share of the screen.
"""
_ROOM_FOR_A_PREFIX = "Answer: 2 (Jump, Walk). "


@lru_cache(maxsize=2)
def height(pages: tuple[Page, ...], width: float) -> float:
    """The height of the caption panel, sized for the longest caption in `pages`.

    One height for the whole lesson stops the other panels from moving when the page turns.
    """
    answers = ["", *(page.answer or "" for page in pages)]
    pairs = zip(answers, pages, strict=False)
    texts = [_ROOM_FOR_A_PREFIX + answer + page.window_caption for answer, page in pairs]
    scale = _scale(width - 2 * PAD)
    lines = max((len(wrap(text, width / scale - 4 * PAD, TEXT + 2)) for text in texts), default=2)
    return round(min(max(lines, 2), 4) * LINE * scale) + PAD


def _scale(width: float) -> float:
    return LARGER if width >= WIDE else 1


@lru_cache(maxsize=2)
def draw(theme: Theme, caption: Caption, rect: Rect) -> Layer:
    layer = Layer(rect)
    tones = {
        "plain": theme.muted,
        "question": theme.accent,
        "answer": theme.good,
        "trouble": theme.bad,
    }
    text, width = f"{caption.prefix} {caption.text}"[:1500], rect.width - 2 * PAD
    for size in range(round(SIZE * _scale(rect.width)), TEXT - 1, -1):
        lines, pitch = wrap(text, width, size), size * 1.2
        if len(lines) * pitch <= rect.height - 2:
            break
    fitting = int((rect.height - 2) // pitch)
    lines = (
        (*lines[: fitting - 1], " ".join(lines[fitting - 1 :])) if len(lines) > fitting else lines
    )
    prefix = len(caption.prefix)
    for number, line in enumerate(lines):
        x, y = rect.x + PAD, rect.centre[1] + (number - (len(lines) - 1) / 2) * pitch + 1
        used = layer.text(x, y, line[:prefix], tones[caption.tone], size, room=width)
        layer.text(x + used, y, line[prefix:], theme.text, size, room=width - used + 0.01)
        prefix = max(prefix - len(line) - 1, 0)
    return layer
