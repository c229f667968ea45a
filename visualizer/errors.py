"""The error that users are meant to read, and the wording that such messages share."""

import difflib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager


class InputError(Exception):
    """Bad input or an unusable machine: shown as it stands, with exit status 2."""


def nearest(word: str, valid: Iterable[str]) -> str | None:
    choices = {choice.casefold(): choice for choice in valid}
    near = difflib.get_close_matches(word.casefold(), choices, n=1, cutoff=0.6)
    return choices[near[0]] if near else None


def suggest(word: str, valid: Collection[str]) -> str:
    """A sentence that names the nearest valid word, or all of them when none is near."""
    if near := nearest(word, valid):
        return f"Did you mean {near!r}?"
    return f"Choose from: {', '.join(valid)}." if valid else "There are none."


def printable(text: str) -> str:
    """Users' text on one line, with its control characters spelt out."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\u3000" else ascii(c)[1:-1] for c in text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def choose(word: str, valid: Collection[str], what: str) -> str:
    """Return a word if it is valid, and otherwise raise an InputError that suggests one."""
    if word not in valid:
        raise InputError(f"There is no {what} {word!r}. {suggest(word, valid)}")
    return word


@contextmanager
def about(where: object) -> Iterator[None]:
    """Say which file or field an InputError concerns."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
