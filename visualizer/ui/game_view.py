"""The window on a student's own game: its frames, its regions, and following a machine."""

import math
from dataclasses import replace
from functools import partial

from visualizer.analysis.findings import Finding
from visualizer.analysis.moment import GuardResult, Moment, moment_at
from visualizer.analysis.transitions import Instance
from visualizer.analysis.whereabouts import Pick
from visualizer.course.open_game import OpenGame
from visualizer.hosts.game.machines import GameMachine
from visualizer.hosts.game.pictures import GamePicture
from visualizer.playback.game_playback import Taken
from visualizer.ui import game_words
from visualizer.ui.frame import Frame, ShownMachine
from visualizer.ui.panels import bands, code
from visualizer.ui.player_input import GameInput
from visualizer.ui.regions import CONTROLS, GAP, HEADER, Regions
from visualizer.ui.shapes import Rect
from visualizer.ui.view import View

MESHES = 2000
"""The most shapes that the renderer keeps. A game has few, and its pictures need the memory."""
TOLD_TICKS = 180
"""How long a transition keeps the caption from a finding, while the game plays."""
CAPTION = 44
TIMELINE = 3 * bands.BAND + bands.PAD
"""The timeline's height, which is fixed so that a new machine does not move every panel."""
LEAST_CODE = code.TITLE + 6 * code.LINE + 4
SHARES = {None: 0.5, "stage": 0.68, "graph": 0.28, "code": 0.5}
"""The share of the width for the game and the code, by zoom."""


class GameView(View[OpenGame]):
    """The view of a game."""

    zooms = ("stage", "graph", "code")

    def _set_up(self) -> None:
        self.input = GameInput(self.room.playback)
        self._picture: GamePicture | None = None
        """The last picture shown, which stays until a restarted game has drawn one."""
        self.actions |= {
            "machine": self._next_machine,
            "instance": self._next_instance,
            "finding": self._next_finding,
            "start over": self.room.start_afresh,
        }
        self._finding = 0
        """The position of the finding to show, of those that belong to the cursor's tick."""
        self._picked: Pick | None = None
        self._picked_at = self.room.playback.cursor
        self.on = self.on._replace(
            choose_instance=self._follow, next_instance=self._next_instance, pick=self._pick
        )

    def frame(self) -> Frame:
        game, run, playback = self.room, self.room.run, self.room.playback
        moment, change = self._moment(), playback.change
        findings, finding = run.side.findings, self._shown_finding(change)
        line = finding.place if finding else change and change.transition.chosen_at
        moment = replace(moment, line=moment.line if moment.failure else run.stuck_at or line)
        if not playback.playing and playback.cursor != self._picked_at:
            self._picked = None  # A step shows the ways out of the state that it stops in.
        machines = self._machines(moment, change)
        results = partial(self._guard_results, moment, [one.instance for one in machines])
        moment = moment.with_results(results)
        first = min(machines, key=lambda shown: shown.rank, default=ShownMachine(Instance("")))
        if self._picked or game.zoom == "classes":
            run.side.structure(first.instance.machine)  # This starts the reading.
        self._picture = run.picture_at(moment.tick) or self._picture
        return Frame(
            **self._settings(),
            moments=[moment],
            machines=[machines],
            chosen=[first.instance],
            last_shown=run.last,
            animations={one.instance: playback.animation_of(one.instance) for one in machines},
            subject=self._rearranged,
            picture=self._picture,
            picked=self._picked,
            findings={run.side: findings},
            is_reading=run.side.is_reading,
            heading=game_words.heading_of(game, moment.failure),
            caption=game_words.caption_of(game, moment.failure, change, finding),
            buttons=game_words.buttons_of(game),
            hints=game_words.HINTS,
        )

    def regions(self, frame: Frame, whole: Rect) -> Regions:
        zoom = self.room.zoom
        buttons = Rect(GAP, whole.height - CONTROLS, whole.width - 2 * GAP, CONTROLS)
        band = buttons._replace(y=buttons.y - TIMELINE, height=TIMELINE)
        words = band._replace(y=band.y - CAPTION, height=CAPTION)
        header = Rect(0, 0, whole.width, HEADER)
        if zoom == "classes":
            body = words._replace(y=HEADER, height=words.y - HEADER)
            return Regions(header, (), None, (), words, band, buttons, classes=body)
        # A state's own lines need the room that the code has when it is zoomed.
        zoom = zoom or ("code" if frame.picked else None)
        left = Rect(GAP, HEADER, round(words.width * SHARES[zoom] - GAP / 2), words.y - HEADER)
        right = Rect(left.right + GAP, HEADER, words.width - left.width - GAP, left.height)
        stage, panes = left, list[Rect]()
        if zoom != "stage":
            across, down = frame.picture.size if frame.picture else (16, 9)
            most = left.height / 4 if zoom == "code" else left.height - LEAST_CODE - GAP
            stage = left._replace(height=round(min(left.width * down / across, most)))
            panes = [Rect(left.x, stage.bottom + GAP, left.width, left.height - stage.height - GAP)]
        graphs = 1 if zoom == "graph" and self.room.playback.machine else len(frame.instances) + 1
        return Regions(
            header, (stage,), right, (*panes,), words, band, buttons, stacked_graphs=graphs
        )

    def _shown_finding(self, change: Taken | None) -> Finding | None:
        """The finding to describe: one of this tick, or else any so far if no change is newer."""
        playback, findings = self.room.playback, self.room.run.side.findings
        tick = None if playback.playing else playback.cursor.tick
        age = playback.cursor.tick - change.cursor.tick if change else math.inf
        is_on_change = age <= TOLD_TICKS * playback.playing
        own = [f for f in findings if (f.tick or 0) == tick]
        own = own or [
            f for f in findings if not is_on_change and (f.tick or 0) <= playback.cursor.tick
        ]
        chosen = findings[self._finding % len(findings)] if findings else None
        return chosen if chosen in own else next(iter(own), None)

    def _next_finding(self) -> None:
        findings, shown = (
            self.room.run.side.findings,
            self._shown_finding(self.room.playback.change),
        )
        if not findings:
            self.room.tell("There are no findings so far.")
            return
        self._finding = (findings.index(shown) + 1) % len(findings) if shown else 0
        self._seek(findings[self._finding].tick or 0)

    def _guard_results(self, moment: Moment, lit: list[Instance]) -> list[GuardResult]:
        present = (instance for instance in lit if instance in moment.configuration)
        return [result for one in present for result in self.room.run.guard_results(moment, one)]

    def _moment(self) -> Moment:
        playback = self.room.playback
        return moment_at(playback.side, playback.cursor.tick, playback.cursor.index)

    def _machines(self, moment: Moment, change: Taken | None) -> list[ShownMachine]:
        """The game's machines. First in rank is the followed one, or the one that is paused on."""
        run, playback, machines = self.room.run, self.room.playback, self.room.run.machines
        told = change and change.transition.instance
        first = playback.machine or (told and not playback.playing and told.machine)
        scenes = next((m for m in machines if m.has_moved and self._is_outermost(m)), None)
        present = {instance.machine for instance in moment.configuration}
        active = (m for m in machines if m.has_moved and m.name in present)
        largest = max(active, key=lambda m: len(moment.machines[m.name].edges), default=None)
        ranked = sorted(
            machines, key=lambda m: (m.name != first, m != largest, m != scenes, -m.moves)
        )
        tracks = run.history.tracks
        by_age = sorted(
            moment.configuration, key=lambda i: (i == told, tracks[i].since(moment.tick))
        )
        lit = {instance.machine: instance for instance in by_age}
        if playback.machine and playback.number is not None:
            lit[playback.machine] = Instance(playback.machine, playback.number)
        return [
            ShownMachine(
                lit.get(machine.name, Instance(machine.name)),
                is_singled_out=machine.name == playback.machine and playback.number is not None,
                is_followed=machine.name == playback.machine,
                has_many=machine.has_many,
                rank=ranked.index(machine),
            )
            for machine in machines
        ]

    def _is_outermost(self, machine: GameMachine) -> bool:
        """Whether `machine` has had just one instance, since tick 0, as a game's screens do."""
        history = self.room.run.history
        is_alone = history.counts[machine.name] == 1
        return is_alone and history.tracks[Instance(machine.name)].ticks[0] == 0

    def _follow(self, instance: Instance) -> None:
        """Follow the machine of `instance`, or stop following it."""
        playback, self._picked = self.room.playback, None
        playback.follow(None if playback.machine == instance.machine else instance.machine)

    def _pick(self, instance: Instance, pick: Pick) -> None:
        """Follow the machine of `instance` and select `pick`, or deselect it on a second click."""
        playback = self.room.playback
        is_followed = playback.machine == instance.machine
        self._picked = None if is_followed and pick == self._picked else pick
        self._picked_at = playback.cursor
        self._select(instance)

    def _select(self, instance: Instance) -> None:
        if self.room.playback.machine != instance.machine:
            self.room.playback.follow(instance.machine)

    def _next_machine(self) -> None:
        playback, self._picked = self.room.playback, None
        names = [None, *(machine.name for machine in self.room.run.machines)]
        at = names.index(playback.machine) if playback.machine in names else 0
        playback.follow(names[(at + 1) % len(names)])

    def _next_instance(self, of: str | None = None) -> None:
        """Follow the next instance of a machine that has several, preferring the machine `of`.

        After the last instance, follow all of the machine's instances.
        """
        playback, present = self.room.playback, self._moment().configuration
        numbers = {
            machine.name: own
            for machine in self.room.run.machines
            if len(own := [number for name, number in present if name == machine.name]) > 1
        }
        if numbers:
            name = next((n for n in numbers if n == (of or playback.machine)), next(iter(numbers)))
            past = playback.number if name == playback.machine else None
            later = (number for number in numbers[name] if past is None or number > past)
            playback.follow(name, min(later, default=None))
