"""The frame that all panels draw from: plain data, so that they all show the same moment."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from msgspec import Struct

from visualizer.analysis.findings import Finding
from visualizer.analysis.marks import Mark, marks
from visualizer.analysis.moment import Moment
from visualizer.analysis.side import Side
from visualizer.analysis.transitions import Instance
from visualizer.analysis.whereabouts import Pick
from visualizer.course.combinations import Combinations
from visualizer.course.lesson import Lesson
from visualizer.course.menu import MenuEntry
from visualizer.course.narration import Caption
from visualizer.course.pages import Slide
from visualizer.course.verdicts import StepVerdict
from visualizer.course.what_if import SideLine
from visualizer.hosts.game.pictures import GamePicture
from visualizer.model.events import Failure
from visualizer.model.machine import Edge, Machine
from visualizer.model.names import words
from visualizer.playback.animation import Animation
from visualizer.ui.actions import ACTIONS
from visualizer.ui.palette import StateColors, colors_of
from visualizer.ui.theme import Color, Theme
from visualizer.world.canvas import SceneDrawing

READING = "Reading the game's classes…"
Overlay = Literal["help", "menu", "ways", "what if"]


def _ignore(*_: object) -> None:
    pass


class Clicks(NamedTuple):
    """The callbacks that panels give their mouse targets. By default they do nothing."""

    perform: Callable[[str], object] = _ignore
    """Does the named action."""
    seek: Callable[[int], object] = _ignore
    scrub: Callable[[int], object] = _ignore
    """Moves the cursor by a number of ticks."""
    choose_instance: Callable[[Instance], object] = _ignore
    next_instance: Callable[[str], object] = _ignore
    follow_side: Callable[[int], object] = _ignore
    pick: Callable[[Instance, Pick], object] = _ignore
    """Selects a state or an edge of an instance's machine."""
    list_ways: Callable[[Instance], object] = _ignore
    """Gives the whole window to the list of an instance's ways out."""
    hold_key: Callable[[int], object] = _ignore
    """Presses the key with this bit on the stage, or lets go if it is 0."""
    play_keys: Callable[[bytes], object] = _ignore
    switch_line: Callable[[SideLine], object] = _ignore
    """Switches a statement off, or on again."""
    go_to_page: Callable[[int], object] = _ignore
    choose_in_menu: Callable[[int], object] = _ignore
    open_in_menu: Callable[[int], object] = _ignore
    scroll_menu: Callable[[float], object] = _ignore


class Heading(NamedTuple):
    """The words along the top of the window."""

    title: str = ""
    status: str = ""
    note: str = ""
    """A few words beside the status."""
    verdict: str = ""
    """Whether the sides agree, or which has failed. Empty if there is nothing to say."""
    is_bad: bool = False
    """Whether the verdict, or else the status, is bad news."""


class Button(NamedTuple):
    """A button for a named action, drawn as its hotkey and a label."""

    action: str
    label: str = ""
    widest: str = ""
    """The longest text that the label can have, so that neighbouring buttons hold still."""
    lit: bool = False
    cap: str = ""
    """The hotkey to show, if it is not the action's usual one."""


class ShownMachine(NamedTuple):
    """A machine that the window shows, and the instance of it whose state is lit."""

    instance: Instance
    is_singled_out: bool = True
    """Whether the user has chosen that instance. If not, all the instances are shown together."""
    is_followed: bool = False
    """Whether steps keep to this machine's transitions."""
    has_many: bool = False
    """Whether it has too many instances at once for one row of the timeline."""
    rank: int = 0
    """Its place in the queue for room. The lowest rank is the first to be drawn."""


class PageShown(Struct, frozen=True):
    """All that a lesson adds to a frame. A game has the defaults."""

    lesson: Lesson | None = None
    number: int = 0
    slide: Slide | None = None
    has_question: bool = False
    """Whether a question lies ahead, so that later ticks are hidden."""
    is_question: bool = False
    combinations: Combinations | None = None
    problem: str | None = None
    """Why the lesson's combinations could not be found."""
    verdict: StepVerdict | None = None
    chosen_line: SideLine | None = None
    """The line that the keyboard has chosen, to switch off."""

    @property
    def is_what_if(self) -> bool:
        """Whether a line is switched off, or is being chosen."""
        return bool(self.chosen_line or (self.lesson and self.lesson.is_what_if))


class Frame(Struct, frozen=True, dict=True, kw_only=True):
    """All that the panels need for one frame. Nothing in it can run a program."""

    theme: Theme
    sides: Sequence[Side]
    moments: Sequence[Moment]
    """The moment of each side."""
    machines: Sequence[Sequence[ShownMachine]]
    """The machines of each side."""
    chosen: Sequence[Instance]
    """The lit instance of each side's selected machine."""
    last_shown: int
    """The last tick whose outcome may be shown without giving away a question's answer."""
    followed_side: int = 0
    """The index of the side whose events the cursor steps through."""
    playing: bool = False
    animations: Mapping[Instance, Animation | None] = {}
    colors: dict[str | None, Color] | None = None
    """The colour of each state, or None if each machine's states are coloured in their order."""
    subject: object = None
    """A value that changes when the graphs are to be arranged afresh."""

    keys: bytes | bytearray = b""
    """The key script, which may go on past the recording."""
    is_improvised: bool = True
    """Whether the run grows as it is played, and is not just a script."""
    latched: int = 0
    difference: int | None = None
    """The first tick on which the sides differ, if that may be shown."""
    differing_fields: Sequence[str] = ()
    findings: Mapping[Side, Sequence[Finding]] = {}
    """The mistakes that each side's source shows, and for a game those of its run too."""
    is_reading: bool = False
    """Whether the states' lines and the class diagrams are still being read."""
    drawings: Sequence[SceneDrawing | Failure] = ()
    """What each side's scene drew."""
    picture: GamePicture | None = None
    """A game's own picture, which takes the place of a scene."""
    page: PageShown = PageShown()
    picked: Pick | None = None
    """The state or edge that is ringed in the selected machine's graph, and whose code is shown."""

    heading: Heading = Heading()
    caption: Caption = Caption("")
    buttons: tuple[tuple[Button, ...], ...] = ()
    """The buttons of the bottom bar, in groups. A narrow window drops the last groups first."""
    actions: Sequence[str] = ()
    """The names of the actions on offer. There are none in an export, which mentions no keys."""
    overlay: Overlay | None = None
    hints: tuple[str, str] = ("", "")
    """What the help says of the mouse, and of the keys while playing."""
    menu: Sequence[MenuEntry] = ()
    menu_entry: int = 0
    notice: str | None = None
    on: Clicks = Clicks()

    @property
    def side(self) -> Side:
        return self.sides[self.followed_side]

    @property
    def followed(self) -> Moment:
        return self.moments[self.followed_side]

    @cached_property
    def instances(self) -> list[Instance]:
        """The lit instance of each machine of `self.side`."""
        return [shown.instance for shown in self.machines[self.followed_side]]

    @property
    def instance(self) -> Instance:
        """The lit instance of the selected machine of `self.side`."""
        return self.chosen[self.followed_side]

    def instance_on(self, side: int) -> Instance:
        """The instance on `side` that matches `self.instance`, or else the one selected there."""
        return self._counterpart(self.instance, side) or self.chosen[side]

    def states_of_sides(self, instance: Instance) -> list[tuple[str, str | None]]:
        """Pair each side's name with the state of that side's counterpart of `instance`.

        Only an instance that is part of `Controller.state` has counterparts.
        """
        pairs = ((moment, self._counterpart(instance, n)) for n, moment in enumerate(self.moments))
        return [(moment.side, moment.state_of(other)) for moment, other in pairs if other]

    def _counterpart(self, instance: Instance, side: int) -> Instance | None:
        track = self.side.history.tracks.get(instance)
        if track and track.key is None:
            return None
        key, moment = words(track.key if track and track.key else ""), self.moments[side]
        tracks = self.sides[side].history.tracks
        same = (part for part in moment.parts if words(tracks[part].key) == key)
        return next(same, None if moment.parts else self.sides[side].history.main)

    @property
    def is_before_answer(self) -> bool:
        """Whether the rest of the current tick must be hidden because a question asks about it."""
        return self.followed.tick > self.last_shown

    @property
    def has_failed(self) -> bool:
        return any(side.recording.failure for side in self.sides)

    def marks(self, instance: Instance) -> dict[Edge, Mark]:
        """The mark of each way out of `instance`, or none while marks would mislead.

        That is while playing, and on a question, which is about the next tick.
        """
        is_hidden = self.playing or self.page.is_question
        return {} if is_hidden else marks(self.followed, instance)

    def with_hotkey(self, words: str, action: str) -> str:
        return f"{words} · {ACTIONS[action].cap}" if self.actions else words

    def colors_for(self, machine: Machine) -> StateColors:
        return (
            StateColors(self.theme, self.colors) if self.colors else colors_of(self.theme, machine)
        )
