"""The shipped lessons as each release had them, since users' own lessons quote their text."""

import tomllib
from functools import cache
from pathlib import Path

from visualizer.sources import LESSONS, read_text

RELEASES = ("0.1", "0.2", "0.3")
"""Oldest first. The last has today's files, and each other has those that differ from the next."""
UNSTATED = ("0.2", "0.1", "0.3")
"""The order in which to try the releases for a hunt that names none, as none did before 0.3."""


@cache
def texts_of(release: str) -> dict[Path, str]:
    """The text of each shipped file that was different in `release`, by its path."""
    texts: dict[Path, str] = {}
    for name in reversed(RELEASES[RELEASES.index(release) : -1]):
        files = tomllib.loads(read_text(LESSONS / "released" / f"{name}.toml"))
        texts |= {LESSONS / path: text for path, text in files.items()}
    return texts
