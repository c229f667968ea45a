"""Lines that cannot do what they were written for, though Python runs them without complaint."""

from collections.abc import Collection, Mapping

from visualizer.model.machine import SourceMistake
from visualizer.reading.flow.values import Value
from visualizer.reading.mistakes import keys, lost, methods, overwritten, presses, unmet, values
from visualizer.reading.mistakes.idle import IdleCode
from visualizer.reading.raw import RawMachine
from visualizer.reading.states.known import KnownState


def find_mistakes(
    machine: RawMachine,
    idle: IdleCode,
    misspelt: Mapping[Value, str],
    typos: Collection[KnownState],
) -> tuple[SourceMistake, ...]:
    """Find the mistakes that a machine's source shows, sorted by position.

    `misspelt` maps each mistyped string in a test to the string that was meant. `typos` holds
    the mistyped states that are assigned.
    """
    found = [
        *idle.mistakes,
        *lost.dropped_states(machine, idle),
        *lost.wrong_variables(machine, idle),
        *methods.misnamed_methods(machine.states),
        *keys.wrong_keys(machine.states),
        *methods.misnamed_handlers(machine),
        *methods.called_too_soon(machine.states),
        *methods.assigned_methods(machine.states, idle),
        *methods.classes_for_objects(machine),
        *values.wrong_kinds(machine),
        *values.stray_commas(machine.states),
        *unmet.misspelt_lines(machine.states, misspelt),
        *unmet.tests_of_other_kinds(machine.states),
        *keys.unmatched_events(machine),
        *unmet.repeated_tests(machine.states),
        *unmet.contradictory_tests(machine.states),
        *unmet.always_true_tests(machine.states),
    ]
    if machine.states.variable.key is None:
        found += [*overwritten.overwritten_work(machine), *presses.missed_presses(machine)]
    # Any of those may be why a state seems to have no branch.
    found = found or list(values.unhandled_states(machine, typos))
    return tuple(sorted(dict.fromkeys(found), key=lambda mistake: mistake.place))
