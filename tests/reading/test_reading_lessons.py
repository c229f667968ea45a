import pytest

from visualizer.course.catalogue import find_lesson, shipped
from visualizer.reading import read_machines

PLAYER = "Idle>Jump Idle>Walk Walk>Jump Walk>Idle Jump>Walk Jump>Idle"
DUCK = "Idle>Duck Walk>Duck Jump>Duck Duck>Jump Duck>Walk Duck>Idle"
LESSONS = {
    "player": ("Idle", PLAYER),
    "add-a-state": ("Idle", f"{PLAYER} {DUCK}"),
    "game-flow": ("Start", "Start>Play Play>Result Play>Start Result>Start"),
    "context": ("Idle", "*>Idle *>Walk *>Run *>Attack"),
    "async": ("Boot", "*>Damage Boot>Wait Wait>Attack Attack>Wait Damage>Wait"),
    "physics": ("Idle", PLAYER),
    "enemy": ("Patrol", "Patrol>Chase Patrol>Idle Chase>Idle Idle>Chase Idle>Patrol"),
}


def graphs(lesson):
    for program in find_lesson([lesson]).programs.values():
        (machine,) = read_machines(program.sources)
        yield machine


def pairs(graph):
    return sorted(f"{edge.source}>{edge.target}" for edge in graph.edges)


@pytest.mark.parametrize("lesson", LESSONS)
def test_both_sides_have_exactly_the_lessons_edges(lesson):
    initial, edges = LESSONS[lesson]
    for graph in graphs(lesson):
        assert (graph.initial, pairs(graph)) == (initial, sorted(edges.split()))
        assert (graph.key, graph.parents) == ("", {})
        assert graph.storage and not graph.is_stack and not graph.is_derived


@pytest.mark.parametrize("lesson", shipped())
def test_lessons_and_hunts_read_whole_and_without_alarms(lesson):
    found = find_lesson([lesson])
    # A side that has flags has no states to read.
    sides = found.programs.keys() - {found.flags and found.flags.side}
    for machines in (read_machines(found.programs[side].sources) for side in sides):
        assert machines
        for graph in machines:
            assert len(graph.states) >= 2
            assert (graph.unresolved, graph.unknown, graph.misnamed) == ((), (), ())


def test_a_transition_in_an_enter_hook_is_an_edge():
    faulty, _ = graphs("hunt-nested")
    assert pairs(faulty).count("Idle>Walk") == 2
