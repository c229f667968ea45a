"""Chapters as one HTML file, which asks for nothing else."""

import base64
import hashlib
from collections.abc import Sequence

from markupsafe import Markup
from msgspec.structs import asdict

from visualizer.ui.handout.chapter import Chapter
from visualizer.ui.handout.markup import render
from visualizer.ui.handout.stops import MOST_STOPS
from visualizer.ui.render.svg import STYLE, SvgWriter, css_color
from visualizer.ui.theme import DARK, Theme


def document(title: str, chapters: Sequence[Chapter], theme: Theme) -> bytes:
    writer = SvgWriter()
    for chapter in chapters:
        writer.definitions |= chapter.definitions
    body, definitions = writer.resolve("\n".join(chapter.html for chapter in chapters))
    scripts = [render("definitions.js"), render("reading.js")]
    return render(
        "document.html",
        title=title,
        chapters=chapters,
        body=Markup(body),
        definitions=Markup(definitions),
        scripts=scripts,
        digests=[base64.b64encode(hashlib.sha256(s.encode()).digest()).decode() for s in scripts],
        is_dark=theme is DARK,
        colors={name: css_color(color) for name, color in asdict(theme).items()},
        most_steps=MOST_STOPS + 1,
        svg_style=Markup(STYLE),
    ).encode(errors="backslashreplace")
