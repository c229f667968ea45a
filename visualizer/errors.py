"""The error that users are meant to read, and the wording that such messages share."""

import difflib
from collections.abc import Iterable


class InputError(Exception):
    """Bad input or an unusable machine: shown as it stands, with exit status 2."""


def suggest(word: str, valid: Iterable[str]) -> str:
    """A sentence that names the nearest valid word, or all of them when none is near."""
    choices = {choice.casefold(): choice for choice in valid}
    if nearest := difflib.get_close_matches(word.casefold(), choices, n=1, cutoff=0.5):
        return f"Did you mean {choices[nearest[0]]!r}?"
    return f"Choose from: {', '.join(choices.values())}." if choices else "There are none."


def printable(text: str) -> str:
    """Users' text on one line, with its control characters spelt out."""
    return "".join(c if c.isprintable() or c == "\u3000" else ascii(c)[1:-1] for c in text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
