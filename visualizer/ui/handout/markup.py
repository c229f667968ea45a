"""The handout's templates, which escape every value that is not `Markup`."""

import math
import re

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from visualizer.errors import printable
from visualizer.typeface import wrap

_KANA, _KOREAN_WORD = re.compile("[\u3041-\u30fa]"), re.compile("[\uac00-\ud7a3]+")
"""Patterns for kana and Hangul, which identify a text as Japanese or Korean."""
_BETWEEN_NAMES = re.compile(r"(?<=[(\[.])(?=[A-Za-z_])")


def render(template: str, **values: object) -> Markup:
    return Markup(_TEMPLATES.get_template(template).render(values))


def paragraph(text: str) -> str:
    """Join the lines of `text` as the window does."""
    return printable("".join(wrap(text, math.inf, 1)))


def words(text: str) -> Markup:
    """Convert `text` to HTML, marking any Japanese or Korean with its language.

    A browser chooses fonts and line breaks by the language.
    """
    html = escape(paragraph(text))
    if _KANA.search(text):
        html = Markup(_KOREAN_WORD.sub(r'<span lang="ko">\g<0></span>', str(html)))
        return Markup('<span lang="ja">{}</span>').format(html)
    return Markup('<span lang="ko">{}</span>').format(html) if _KOREAN_WORD.search(text) else html


def breakable(code: str) -> Markup:
    """Convert `code` to HTML that may wrap after a bracket or a dot, and so not inside a name."""
    return Markup("<wbr>").join(_BETWEEN_NAMES.split(code))


_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"paragraph": paragraph, "words": words, "breakable": breakable}
