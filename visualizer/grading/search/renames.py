"""Notice that two files only call their states by different names."""

from contextlib import closing, suppress
from itertools import groupby, islice

from visualizer.analysis.difference import Paths
from visualizer.errors import nearest
from visualizer.grading.search.budget import OutOfTime
from visualizer.grading.search.pair import Pair
from visualizer.grading.search.scripts import OPENING
from visualizer.model.events import top_of


def guess_renames(pair: Pair, keys: bytes) -> dict[str, str]:
    """Map the file's state names to the reference's, if only the names differ on `keys`."""
    renames: dict[str, str] = {}
    with suppress(OutOfTime):
        if not _align(pair, keys, renames) or not renames:
            return {}
        _align(pair, OPENING, renames)
    reference, file = pair.sides
    spare = sorted(reference.names - file.names - set(renames.values()))
    left = sorted(file.names - reference.names - set(renames))
    for name in left:
        if near := spare[0] if len(spare) == len(left) == 1 else nearest(name, spare):
            renames[name] = near
            spare.remove(near)
    return renames


def _targets(paths: Paths) -> list[str | None]:
    tops = (map(top_of, paths[key]) for key in sorted(paths, key=str.casefold))
    return [top for path in tops for top, _ in islice(groupby(path), 1, None)]


def _align(pair: Pair, script: bytes, renames: dict[str, str]) -> bool:
    """Play `script` on both sides, to learn the reference's name for each of the file's states.

    Where the sides enter differently named states together, the pair is added to `renames`. Returns
    whether the sides changed state alike throughout, given those renames.
    """
    reference, file = pair.sides
    with closing(pair.results(script)) as results:
        for a, b in results:
            wanted, found = _targets(reference.paths(a)), _targets(file.paths(b))
            if len(wanted) != len(found):
                return False
            for new, old in zip(wanted, found, strict=True):
                unshared = old not in reference.names and new not in file.names
                if old and new and unshared and new not in renames.values():
                    renames.setdefault(old, new)
                if (renames.get(old, old) if old else None) != new:
                    return False
    return True
