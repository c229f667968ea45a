"""Source text as coloured tokens, line by line, in the language of its suffix."""

from functools import lru_cache

from pygments.lexers import find_lexer_class_for_filename
from pygments.lexers.python import PythonLexer
from pygments.lexers.special import TextLexer
from pygments.token import Token, is_token_subtype

from visualizer.sources import Source

Colored = tuple[str, str]
"""Text, and the name of its colour in the theme."""

_COLORS = (
    (Token.Comment, "muted"),
    (Token.Literal.String.Doc, "muted"),
    (Token.Literal.String, "string"),
    (Token.Literal.Number, "number"),
    (Token.Keyword, "keyword"),
    (Token.Operator.Word, "keyword"),
    (Token.Name.Function, "name"),
    (Token.Name.Class, "name"),
    (Token.Name.Decorator, "name"),
)


@lru_cache(maxsize=16)
def highlighted(source: Source, tab: int = 4) -> list[list[Colored]]:
    """Split a file into lines of coloured tokens. `tab` is a tab's width, or 0 to keep tabs."""
    name = source.file.lower()
    # A search loads every plugin, which would delay the first frame.
    lexer = (
        PythonLexer if name.endswith(".py") else find_lexer_class_for_filename(name) or TextLexer
    )
    lines: list[list[Colored]] = [[]]
    for token, value in lexer(stripnl=False, tabsize=tab).get_tokens(source.text):
        color = next((name for kind, name in _COLORS if is_token_subtype(token, kind)), "text")
        for number, part in enumerate(value.split("\n")):
            if number:
                lines.append([])
            tokens = lines[-1]
            if tokens and tokens[-1][1] == color:
                tokens[-1] = (tokens[-1][0] + part, color)
            elif part:
                tokens.append((part, color))
    return lines
