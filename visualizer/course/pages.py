"""Find the moment that a page points at, and the answer to its question, in the recording."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from visualizer.analysis.counts import COUNTS, Count
from visualizer.analysis.run import Run
from visualizer.analysis.side import Side
from visualizer.analysis.transitions import ARRIVING, LEAVING, Instance, Transition
from visualizer.course.combinations import Combinations, combinations_of
from visualizer.course.lesson import Lesson
from visualizer.course.lesson_file import COMPARE_KEYS, Page
from visualizer.course.page_lines import marked_by, shown_by
from visualizer.course.verdicts import verdict_of
from visualizer.errors import InputError, about, choose, counted, suggest
from visualizer.model.events import Call
from visualizer.model.machine import ANY, Place
from visualizer.model.recording import END
from visualizer.playback.steps import Cursor, first_line
from visualizer.tracer.watches import BROKEN
from visualizer.world.keys import parse_script

Found = tuple[Cursor, Instance | None]
"""The cursor that a page points at, and the instance that the page concerns."""

AFTERMATH = 60
"""The number of idle ticks added after the keys from `compare`, which end on the difference."""
NO_HOOK, NO_CHANGE = "No hook runs", "It stays as it is"
_WORDS = ("start", "end", "difference")


class Slide(Struct, frozen=True):
    """A page, with the moment that it points at."""

    page: Page
    keys: bytes
    cursor: Cursor
    followed: int
    instance: Instance | None = None
    """The instance whose transition the page is about."""
    shown: dict[str, Place] = {}
    """The definition to scroll each side's code to."""
    answer: str | None = None
    """The answer to the question on the page before."""
    marked: dict[str, frozenset[Place]] = {}
    """The lines to mark, by side."""
    questions: tuple[Cursor, ...] = ()
    """The cursors of the questions still to be answered on these keys, in order."""
    counts: dict[str, list[Count]] = {}
    """The page's counts, by side."""

    def leads_to(self, other: "Slide") -> bool:
        """Whether this slide has the code of `other`, and the same keys up to `other`'s tick."""
        is_same_code = self.page.version == other.page.version
        return is_same_code and self.keys.startswith(other.keys[: other.cursor.tick])

    def for_changed_code(self) -> "Slide":
        """A copy that shows the code on the same tick, with no question, answer or diff."""
        old = self.page
        zoom = None if old.zoom in ("notes", "step") else old.zoom
        page = Page(old.window_caption, zoom=zoom, state=old.state, step=old.step, apply=old.apply)
        slide = Slide(page, self.keys, Cursor(self.cursor.tick), self.followed, self.instance)
        # The places on a diff's page are in the diff.
        return slide if old.change else replace(slide, shown=self.shown, marked=self.marked)

    def passes(self, other: "Slide") -> bool:
        """Whether this slide shows a later moment than `other`, on the same code and keys."""
        return self.leads_to(other) and self.cursor > other.cursor


class Slides(Struct, frozen=True):
    """A lesson's pages, each as a slide or as the reason why its slide could not be made."""

    pages: tuple[Slide | str, ...] = ()
    problem: str | None = None
    """The first mistake in the lesson file, ignoring any that a controller's failure caused."""
    combinations: Combinations | None = None

    @property
    def is_whole(self) -> bool:
        return not self.problem and all(isinstance(page, Slide) for page in self.pages)

    def slide(self, number: int) -> Slide:
        """The slide of page `number`, counting from 1. Raise InputError if there is none."""
        if not 1 <= number <= len(self.pages):
            raise InputError(
                f"There is no page {number}: this has {counted(len(self.pages), 'page')}."
            )
        if isinstance(slide := self.pages[number - 1], str):
            raise InputError(slide)
        return slide


def slides_of(
    lesson: Lesson,
    renames: Mapping[str, str] | None = None,
    so_far: Callable[[dict[int, Slide]], object] = lambda slides: None,
) -> Slides:
    """Make a lesson's slides by playing each page's keys, in a run apart from the window's.

    Each version of the code takes a while, so before each one `so_far` is called with the slides
    that are finished, by page number.
    """
    if not lesson.file or not (lesson.pages or lesson.watches or lesson.unfit_changes):
        return Slides()
    pages: list[Slide | str] = [""] * len(lesson.pages)
    problems = [*lesson.unfit_changes.values()]
    for version in dict.fromkeys(["", *(page.version for page in lesson.pages)]):
        done = enumerate(_with_questions(lesson, pages), 1)
        so_far({number: slide for number, slide in done if isinstance(slide, Slide)})
        lesson = lesson.at(version)
        with lesson.start(None, renames, line_values=False, quiet=True) as run:
            for at in (at for at, page in enumerate(lesson.pages) if page.version == version):
                try:
                    pages[at] = _slide(lesson, run, at + 1)
                except InputError as error:
                    pages[at] = str(run.failure or error)
                    problems += [] if run.failure else [str(error)]
            if not version:
                run.use_keys(lesson.demo)
                run.record()
                problems += [] if run.failure else _broken_watches(lesson, run)
    combinations = None
    if flags := lesson.flags:
        try:
            combinations = combinations_of(flags, lesson.versions[""][flags.side], lesson.scene)
        except InputError as error:
            problems.insert(0, f"{lesson.file}: flags, {error}")
    return Slides(tuple(_with_questions(lesson, pages)), next(iter(problems), None), combinations)


def _with_questions(lesson: Lesson, pages: list[Slide | str]) -> Iterator[Slide | str]:
    """Yield the pages, giving each slide the cursors of the questions that lie ahead of it.

    A question hides what follows it, unless an earlier page has already shown that.
    """
    slides = [(n, slide) for n in lesson.numbers if isinstance(slide := pages[n - 1], Slide)]
    for number, slide in enumerate(pages, 1):
        if isinstance(slide, Slide):
            so_far = [earlier for at, earlier in slides if at <= number]
            stops = (
                asked.cursor
                for at, asked in slides
                if at >= number and asked.page.is_question and slide.leads_to(asked)
                if at == number or not any(earlier.passes(asked) for earlier in so_far)
            )
            slide = replace(slide, questions=tuple(sorted(stops)))
        yield slide


def _slide(lesson: Lesson, run: Run, number: int) -> Slide:
    page = lesson.pages[number - 1]
    for name in {page.change, page.apply} & lesson.unfit_changes.keys():
        raise InputError(lesson.unfit_changes[str(name)])
    question = lesson.question_before(number)
    answer = question.answer if question else None
    if question and question.ask:
        asked = _moment(lesson, run, number - 1)
        answer = _answer(question.ask, run.sides[asked.followed], asked)
    slide = _moment(lesson, run, number)
    cursor = Cursor(max(slide.cursor.tick - 1, 0)) if page.ask else slide.cursor
    with about(f"{lesson.file}: page {number}, show"):
        shown = shown_by(lesson, page)
    with about(f"{lesson.file}: page {number}, mark"):
        marked = marked_by(lesson, page)
    if page.state and not any(side.history.name(page.state) for side in run.sides):
        machines = (machine for side in run.sides for machine in side.history.machines.values())
        with about(f"{lesson.file}: page {number}, state"):
            choose(page.state, {s.name: None for m in machines for s in m.states}, "state")
    slide = replace(slide, cursor=cursor, shown=shown, answer=answer, marked=marked)
    return _with_counts(slide, run) if page.count else slide


def _with_counts(slide: Slide, run: Run) -> Slide:
    """Return `slide` with the measures of each side's code that `page.count` asks for.

    They become a table if the page zooms on its notes. Otherwise the counted lines are marked,
    unless the page zooms on a refactoring step.
    """
    counts = {
        side.name: [COUNTS[name](side.program, side.machines) for name in slide.page.count]
        for side in run.sides
    }
    if slide.page.zoom == "notes":
        rows = (
            (row[0].title, *(c.result for c in row)) for row in zip(*counts.values(), strict=True)
        )
        return replace(slide, page=replace(slide.page, table=(("", *counts), *rows)))
    if slide.page.zoom == "step":
        return replace(slide, counts=counts)
    marked = {
        side: places
        for side, own in counts.items()
        if (places := slide.marked.get(side, frozenset()).union(*(c.places for c in own)))
    }
    return replace(slide, counts=counts, marked=marked)


def _broken_watches(lesson: Lesson, run: Run) -> Iterator[str]:
    """Yield a message for each watched expression that fails in every state."""
    for side in run.sides:
        ticks = [*side.history.eventful, side.recording.last]
        for label in lesson.watches.get(side.name, ()):
            values = [str(side.watched(tick)[label]) for tick in ticks]
            if all(value.startswith(BROKEN) for value in values):
                problem = values[-1].removeprefix(BROKEN)
                yield f"{lesson.file}: watch.{side.name}, {label}: {problem}"


def _moment(lesson: Lesson, run: Run, number: int) -> Slide:
    """Make the slide for page `number`, by playing its keys in `run` and finding its moment.

    `run` is left holding those keys. A page without `at` or `keys` starts from the previous page's
    moment, if both run the same code.
    """
    page = lesson.pages[number - 1]
    named = list(lesson.programs).index(page.side) if page.side else None
    is_same_code = number > 1 and lesson.pages[number - 2].version == page.version
    if page.at is None and page.keys is None and is_same_code:
        slide = replace(_moment(lesson, run, number - 1), page=page)
        if named not in (None, slide.followed):
            slide = Slide(page, slide.keys, Cursor(slide.cursor.tick), named or 0)
    else:
        with about(f"{lesson.file}: page {number}, keys"):
            keys = _keys(lesson, page)
        run.use_keys(keys)
        run.record()
        followed = lesson.followed if named is None else named
        with about(f"{lesson.file}: page {number}, at"):
            cursor, instance = _find(page, run, run.sides[followed])
        slide = Slide(page, keys, cursor, followed, instance)
    if page.ask or page.after is not None:
        slide = replace(slide, cursor=Cursor(slide.cursor.tick + (page.after or 0)))
        if not 0 <= slide.cursor.tick <= run.last:
            raise InputError(f"{lesson.file}: page {number}, after: The keys have no such tick.")
    return slide


def _keys(lesson: Lesson, page: Page) -> bytes:
    if page.keys != COMPARE_KEYS:
        return lesson.demo if page.keys is None else parse_script(page.keys)
    found = verdict_of(lesson.steps[page.version], lesson.scene).comparison
    if found.keys is None:
        raise InputError(f"compare gives no keys for that step: its verdict is {found.verdict}.")
    return found.keys + bytes(AFTERMATH)


def _find(page: Page, run: Run, side: Side) -> Found:
    at = (page.at or "start").strip()
    if at == "difference":
        if run.difference is None:
            raise InputError("The sides never differ on these keys.")
        return Cursor(run.difference), None
    if at in _WORDS:
        return Cursor(0 if at == "start" else run.last), None
    if tick := re.fullmatch(r"tick\s+(\d{1,9})", at):
        if int(tick[1]) > run.last:
            raise InputError(f"The keys end on tick {run.last}.")
        return Cursor(int(tick[1])), None
    ends = re.split(r"\s*(?:->|→)\s*|\s+to\s+", at)
    matches = (
        _transitions(side, ends[0], ends[1], page.phase) if len(ends) == 2 else _calls(side, at)
    )
    found = list(islice((match for match in matches if match[0].tick <= run.last), page.nth))
    if len(found) < page.nth:
        raise InputError(f"{at} happens {counted(len(found), 'time')} on these keys.")
    return found[-1]


def _state(side: Side, name: str) -> str:
    states = (state.name for machine in side.history.machines.values() for state in machine.states)
    return side.history.name(name) or choose(name, [*states, ANY], "state")


def _transitions(side: Side, source: str, target: str, phase: str | None) -> Iterator[Found]:
    source, target, history = _state(side, source), _state(side, target), side.history
    for tick in history.eventful:
        for taken in history.ticks[tick].transitions:
            lineage = history.machines[taken.instance.machine].lineage
            sources, targets = lineage(taken.source or ""), lineage(taken.target or "")
            if taken.source and source in (*sources, ANY) and target in (*targets, ANY):
                index = _phase(side, tick, taken, phase) if phase else END
                yield Cursor(tick, index), taken.instance


def _phase(side: Side, tick: int, taken: Transition, wanted: str) -> int:
    if wanted == "condition" and taken.condition is not None:
        return taken.condition
    kinds = {"exit": LEAVING, "enter": ARRIVING}.get(wanted, (wanted,))
    for phase in taken.phases:
        if phase.kind in kinds:
            return phase.index if wanted == "swap" else first_line(side, tick, phase.index)
    raise InputError(f"On {side.name}, that transition has no {wanted} on the tick of its swap.")


def _calls(side: Side, wanted: str) -> Iterator[Found]:
    seen = dict.fromkeys(_WORDS)
    for tick in range(side.recording.last + 1):
        for index, event in enumerate(side.recording.events(tick)):
            if isinstance(event, Call) and not event.continued:
                owner, function = side.history.name(event.owner), event.function.rpartition(".")[2]
                names = [event.function, *([f"{owner}.{function}"] if owner else [])]
                seen |= dict.fromkeys(names)
                if wanted in names:
                    yield Cursor(tick, first_line(side, tick, index)), None
    if wanted not in seen:
        raise InputError(f"Nothing called {wanted!r} runs on these keys. {suggest(wanted, seen)}")


def _answer(question: str, side: Side, asked: Slide) -> str:
    """Work out the answer to `question` at the slide `asked`, from the side's history.

    The answer concerns the slide's instance. If the slide has none, a question about hooks covers
    every instance, and a question about the next state covers the main instance.
    """
    history, tick = side.history, asked.cursor.tick

    def is_meant(instance: Instance | None) -> bool:
        return asked.instance in (instance, None)

    hooks = [p for p in history.ticks[tick].begun if p.kind != "swap" and is_meant(p.instance)]
    if question == "first-hook":
        return f"{hooks[0].state}.{hooks[0].kind}" if hooks else NO_HOOK
    if question == "enters":
        entered = [str(hook.state) for hook in hooks if hook.kind == "enter"]
        return f"{len(entered)} ({', '.join(entered)})" if entered else "0"
    instance = asked.instance or history.main
    later = (history.ticks[eventful].changes for eventful in history.eventful if eventful >= tick)
    targets = ([c.target for c in changes if c.instance == instance] for changes in later)
    first = next(filter(None, targets), [])
    return ", then ".join(target or "no state" for target in first) or NO_CHANGE
