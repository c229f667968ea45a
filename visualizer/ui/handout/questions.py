"""The choices that a student has on a page that asks a question."""

from visualizer.analysis.moment import Moment
from visualizer.course.pages import NO_CHANGE, NO_HOOK, Slide

MOST_MADE_UP = 4
"""The most choices that are made up for a question. They then fit on one row."""


def choices_of(slide: Slide, moment: Moment, answer: str) -> dict[str, bool]:
    """Map each choice to whether it is right. A page's `ask` gets its choices from the machine."""
    page = slide.page
    if not page.ask:
        return {choice: choice == answer for choice in page.choices}
    state, others = _states(slide, moment)
    if page.ask == "enters":
        answer, wrong = answer.partition(" ")[0], ["0", "1", "2"]
    elif page.ask == "first-hook":
        wrong = [NO_HOOK, *[f"{state}.exit"] * bool(state), *(f"{name}.enter" for name in others)]
    else:
        wrong = [NO_CHANGE, *others]
    choices = list(dict.fromkeys([answer, *wrong]))[:MOST_MADE_UP]
    choices.sort(key=lambda choice: (choice in (NO_CHANGE, NO_HOOK), choice))
    return {choice: choice == answer for choice in choices}


def _states(slide: Slide, moment: Moment) -> tuple[str | None, list[str]]:
    """The current state, and its machine's other states, with those that it leads to first."""
    instance = slide.instance or next(iter(moment.parts), None)
    if not instance:
        return None, []
    machine, state = moment.machines[instance.machine], moment.state_of(instance)
    near = {edge.target for edge in machine.edges if machine.leaves(edge, state)}
    unfit = {state, *(other.parent for other in machine.states)}
    others = (other.name for other in machine.states if other.name not in unfit)
    return state, sorted(others, key=lambda name: name not in near)
