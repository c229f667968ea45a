"""The error that users are meant to read, and the wording that such messages share."""

import difflib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager


class InputError(Exception):
    """An error for bad input or an unusable machine. Its text is shown; the exit status is 2."""


def nearest(word: str, valid: Iterable[str]) -> str | None:
    choices = {choice.casefold(): choice for choice in valid}
    near = difflib.get_close_matches(word.casefold(), choices, n=1, cutoff=0.6)
    return choices[near[0]] if near else None


def suggest(word: str, valid: Collection[str]) -> str:
    """A sentence that suggests the `valid` word nearest to `word`, or lists all if none is near."""
    if near := nearest(word, valid):
        return f"Did you mean {near!r}?"
    return f"Choose from: {', '.join(valid)}." if valid else "There are none."


def printable(text: str) -> str:
    """Escape the unprintable characters in `text`, so that it prints on one line."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\u3000" else ascii(c)[1:-1] for c in text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def choose(word: str, valid: Collection[str], what: str) -> str:
    """Return `word` if it is in `valid`, or else raise an InputError that suggests a valid word."""
    if word not in valid:
        raise InputError(f"There is no {what} {word!r}. {suggest(word, valid)}")
    return word


@contextmanager
def about(where: object) -> Iterator[None]:
    """Put `where`, a file or a field, before the message of any InputError raised in the block."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
