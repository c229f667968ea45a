"""Chapters as one HTML file, which asks for nothing else."""

import base64
import hashlib
from collections.abc import Sequence
from importlib.resources import files

from msgspec.structs import fields

from visualizer.ui.handout.chapter import Chapter, as_html, as_text
from visualizer.ui.handout.stops import MOST_STOPS
from visualizer.ui.render.svg import STYLE, SvgWriter, css_color
from visualizer.ui.theme import DARK, Theme

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_BACK = '<p class="back"><a href="#contents">All lessons</a></p>'
_HELP = (
    '<p class="help"><span class="keys"><kbd>←</kbd> <kbd>→</kbd> step through a transition. '
    "<kbd>PageUp</kbd> <kbd>PageDown</kbd> turn the pages.</span>"
    '<span class="taps">Where a page has a transition, tap its picture to step through it.</span>'
    '<button id="answers">Show all answers</button></p>'
)


def document(title: str, chapters: Sequence[Chapter], theme: Theme) -> bytes:
    writer = SvgWriter()
    for chapter in chapters:
        writer.definitions |= chapter.definitions
    ending = _BACK if len(chapters) > 1 else ""
    body, definitions = writer.resolve("\n".join(chapter.html + ending for chapter in chapters))
    first, last = _resource("definitions.js"), _resource("reading.js")
    policy = f"{_POLICY}; script-src {_allowed(first)} {_allowed(last)}"
    return f"""<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{as_text(title)}</title>
<style>{_colors(theme)}
{_resource("style.css")}{_steps()}
{STYLE}</style>
</head>
<body>
<svg class="definitions">{definitions}</svg>
<script>{first}</script>
<main>{_contents(title, chapters) if len(chapters) > 1 else ""}{_HELP}
{body}
</main>
<script>{last}</script>
</body>
</html>
""".encode(errors="backslashreplace")


def _resource(name: str) -> str:
    return files("visualizer.ui.handout").joinpath(name).read_text(encoding="utf-8")


def _allowed(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def _colors(theme: Theme) -> str:
    colors = (f"--{field.name}:{css_color(getattr(theme, field.name))}" for field in fields(theme))
    return f":root{{color-scheme:{'dark' if theme is DARK else 'light'};{';'.join(colors)}}}"


def _steps() -> str:
    """The CSS that shows only the figure whose radio button is checked."""
    checked = (
        f'.page:has([value="{at}"]:checked)>figure:nth-of-type({at + 1})'
        for at in range(MOST_STOPS + 1)
    )
    others = ".page:has(:checked)>figure{display:none}"
    return f"@media screen{{{others}{','.join(checked)}{{display:block}}}}"


def _contents(title: str, chapters: Sequence[Chapter]) -> str:
    links = "".join(f'<li><a href="#{c.key}">{as_html(c.title)}</a></li>' for c in chapters)
    return f'<nav id="contents"><h1>{as_html(title)}</h1><ol>{links}</ol></nav>'
