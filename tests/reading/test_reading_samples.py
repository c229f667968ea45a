"""Each sample is a program as a beginner might write it. Its `#:` lines are its machines."""

import ast

import pytest

from tests.reading.helpers import SAMPLES
from visualizer.course.catalogue import find_lesson, shipped
from visualizer.model.machine import Span
from visualizer.reading import read_machines
from visualizer.sources import read_program


def summary(machines):
    for machine in machines:
        if len(machines) > 1:
            yield f"machine {machine.name}, key {machine.key!r}"
        kind = "stack" if machine.is_stack else "derived" if machine.is_derived else "states"
        names = (f"{s.parent}/{s.name}" if s.parent else s.name for s in machine.states)
        yield f"{kind} {' '.join(names)}, first {machine.initial}"
        for edge in machine.edges:
            arrow = "+>" if edge.pushes else "->"
            yield f"{edge.site.line}: {edge.source} {arrow} {edge.target} {edge.label}".rstrip()
        yield from dict.fromkeys(f"{span.line}: unresolved" for span in machine.unresolved)
        yield from (f"{t.place.line}: unknown {t.name}, meant {t.meant}" for t in machine.unknown)
        yield from (f"{t.place.line}: misnamed {t.name}, meant {t.meant}" for t in machine.misnamed)


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_sample(path):
    program = read_program(path)
    expected = [line[3:] for line in program.main.text.splitlines() if line.startswith("#: ")]
    assert list(summary(read_machines(program.sources))) == expected


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_no_two_ways_out_of_a_state_read_alike(path):
    for machine in read_machines(read_program(path).sources):
        for state in machine.states:
            ways = {
                (e.text, e.site, e.target) for e in machine.edges if machine.leaves(e, state.name)
            }
            assert len({text for text, _, _ in ways}) == len(ways), state.name


def spans_of(source, wanted):
    return {
        Span(source.file, node.lineno, node.col_offset, node.end_lineno, node.end_col_offset)
        for node in ast.walk(source.parse())
        if wanted(node)
    }


def is_read(node):
    return isinstance(node, ast.expr) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)


def check_spans(sources):
    reads, statements, patterns = (
        set().union(*(spans_of(source, wanted) for source in sources))
        for wanted in (
            is_read,
            lambda node: isinstance(node, ast.stmt),
            lambda node: isinstance(node, ast.pattern),
        )
    )
    for machine in read_machines(sources):
        assert set(machine.unresolved) <= reads | statements
        assert not machine.initial or machine.initial_site in reads | statements
        for edge in machine.edges:
            assert set(edge.requests) <= reads | statements
            assert set(edge.row) <= reads
            assert not (edge.row and edge.requests)
            for guard in edge.guards:
                assert guard.test in reads | patterns
                assert {operand.span for operand in guard.operands} <= reads - patterns


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_a_samples_spans_are_nodes_that_can_be_watched(path):
    check_spans(read_program(path).sources)


@pytest.mark.parametrize("lesson", shipped())
def test_a_lessons_spans_are_nodes_that_can_be_watched(lesson):
    for program in find_lesson([lesson]).programs.values():
        check_spans(program.sources)
        assert all(edge.requests for edge in read_machines(program.sources)[0].edges)
