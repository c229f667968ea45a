"""A lesson's files and changes as HTML: whole, highlighted, and ready to copy."""

from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

from visualizer.course.lesson import Lesson
from visualizer.course.what_if import struck_lines
from visualizer.errors import counted
from visualizer.sources import Source
from visualizer.ui.panels.highlighting import Colored, highlighted
from visualizer.ui.panels.listing import of_change

_SIGNS = {"+": ' class="added"', "-": ' class="removed"', " ": ""}


def code_of(lesson: Lesson, key: str) -> str:
    """The HTML section that lists a lesson's code. `key` is the lesson's id in the document."""
    listings = [*_files(lesson), *_changes(lesson)]
    return (
        f'<section class="code" id="{key}-code"><h2>The code</h2>'
        f'<div class="files">{"".join(listings)}</div></section>'
    )


def _files(lesson: Lesson) -> Iterator[str]:
    """Yield each source file as HTML: the lesson's own, then the refactoring steps' versions."""
    seen: set[Source] = set()
    for programs in (lesson.programs, *(lesson.versions[step] for step in lesson.steps)):
        for side, program in programs.items():
            for source in program.sources:
                if source not in seen:
                    seen.add(source)
                    lines, struck = highlighted(source.text, tab=0)[:-1], struck_lines(source)
                    body = "".join(
                        _line(tokens, ' class="off"' * (number in struck))
                        for number, tokens in enumerate(lines, 1)
                    )
                    yield _listing(_name(side, source), counted(len(lines), "line"), body, "file")


def _changes(lesson: Lesson) -> Iterator[str]:
    """Yield a full HTML diff of each code change that the lesson's pages show.

    The picture on the page itself may have room for only part of the diff.
    """
    for name in dict.fromkeys(page.change for page in lesson.pages if page.change):
        sides = {cost: side for side, cost in lesson.changes[name].items()}
        for cost in (cost for cost in sides if cost.old.text != cost.new.text):
            body = "".join(
                _line(line.tokens if line.number else [("…", "muted")], _SIGNS[line.sign])
                for line in of_change(cost, "+-", None).lines
            )
            yield _listing(f"Change: {name}", Path(cost.new.file).name, body, "diff")


def _name(side: str, source: Source) -> str:
    file = Path(source.file)
    return file.name if file.stem == side else f"{side}: {file.name}"


def _listing(name: str, note: str, body: str, kind: str) -> str:
    return (
        f'<details class="{kind}"><summary>{escape(name)} <small>{escape(note)}</small></summary>'
        f"<pre><code>{body}</code></pre></details>"
    )


def _line(tokens: Sequence[Colored], attributes: str = "") -> str:
    """Convert one line of coloured code to HTML.

    Its indentation goes in `--indent`, so that a long line wraps to the right of where it starts.
    """
    start = tokens[0][0].expandtabs(4) if tokens else ""
    if indent := len(start) - len(start.lstrip()):
        attributes += f' style="--indent:{indent}ch"'
    markup = "".join(
        escape(text, False) if color == "text" else f'<i class="{color}">{escape(text, False)}</i>'
        for text, color in tokens
    )
    return f"<span{attributes}>{markup}\n</span>"
