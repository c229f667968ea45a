"""Derives a flow that leaves out some objects, solving again only the cells that they reach."""

import ast
from collections.abc import Iterator

from visualizer.reading.flow.solver import Job, ValueFlow
from visualizer.reading.flow.values import (
    OPAQUE,
    SELF,
    Cell,
    CellKey,
    Constant,
    Container,
    Hidden,
    Object,
    spelling,
)


def without(flow: ValueFlow, hidden: Hidden) -> ValueFlow:
    if hidden not in flow.variants:
        flow.variants[hidden] = PartialFlow(flow, hidden)
    return flow.variants[hidden]


class PartialFlow(ValueFlow):
    """A copy of a solved flow, in which each job that read a hidden object is undone and rerun."""

    def __init__(self, whole: ValueFlow, hidden: Hidden) -> None:
        self._solved, self.hidden = whole, hidden
        super().__init__(whole.index)

    def _solve(self) -> None:
        whole = self.whole = self._solved
        self.uses, self.assumed = whole.uses, whole.assumed
        self.readers, self.receiving = whole.readers, whole.receiving
        self.entries = {container: dict(items) for container, items in whole.entries.items()}
        self.all_cells = {
            key: Cell(cell.owner, cell.name, cell.values.copy(), cell.writes.copy(), cell.is_full)
            for key, cell in whole.all_cells.items()
            if cell.values or cell.writes
        }
        jobs, keys = self._affected()
        for cell, node in (write for job in jobs for write in whole.written.get(job, ())):
            self.all_cells[cell.key].writes.pop(node, None)
            if isinstance(cell.owner, Container):
                self.entries.get(cell.owner, {}).pop(node, None)
        undone = {job[1] for job in jobs if job[0] is not ValueFlow._copy}
        for callee, calls in whole.callers.items():
            self.callers[callee] = {c: given for c, given in calls.items() if c not in undone}
        for job in jobs:
            self._schedule(job)
        for key in keys:
            self._refill(self.cell(*key))
        self._settle()

    def _affected(self) -> tuple[list[Job], dict[CellKey, None]]:
        """The solver's jobs to rerun without the `hidden` objects, and the cells they write."""
        jobs = [job for key in self._tainted() for job in self.readers.get(key, ())]
        jobs, seen = list(dict.fromkeys(jobs)), set(jobs)
        keys: dict[CellKey, None] = {}
        for job in jobs:
            stored = [cell.key for cell, _ in self.whole.written.get(job, ())]
            for key in self.receiving[job[1]] if job[0] is ValueFlow._copy else stored:
                if key not in keys and not _holds_quantities(self.cell(*key)):
                    keys[key] = None
                    further = [other for other in self.readers.get(key, ()) if other not in seen]
                    seen.update(further)
                    jobs += further
        return jobs, keys

    def _tainted(self) -> Iterator[object]:
        """Yield each cell key and expression that may hold an object or class that is left out.

        It also removes the hidden objects from the `self` cells of their base classes.
        """
        hidden, whole = self.hidden, self.whole
        made = {cls for call in hidden.calls for cls in whole.classes(getattr(call, "func", call))}

        gone = {*made, *hidden.classes, *(o for o in whole.objects if o.cls in hidden.classes)}
        yield from (key for key, cell in whole.all_cells.items() if cell.values.keys() & gone)
        yield from (node for node, values in whole.assumed.items() if values.keys() & gone)
        for cls in self.index.classes:
            if cls in hidden.classes or (cls in made and cls.family[1:]):
                for base in filter(hidden.bases.__contains__, cls.lineage):
                    self.cell(base, SELF).values.pop(Object(cls), None)
                    yield base, SELF

    def _refill(self, cell: Cell) -> None:
        cell.values, cell.is_full = {}, False
        for value in cell.writes:
            self._fill(cell.key, value)
        if cell.scope and cell.is_parameter:  # A default or `*more` may come from several calls.
            self._prepare(cell.scope)
            for call in self.callers[cell.scope]:
                if isinstance(call, ast.Call):
                    self._schedule((ValueFlow._call, call))


def _holds_quantities(cell: Cell) -> bool:
    """Whether `cell` holds nothing but unnamed numbers and unknown values (`OPAQUE`).

    Such values are no help in telling one machine from another.
    """
    known = (value for value in cell.values if value is not OPAQUE)
    return bool(cell.values) and all(type(v) is Constant and spelling(v).isdigit() for v in known)
