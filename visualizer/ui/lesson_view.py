"""The window on a lesson: its frames, its pages' actions, and the menu."""

from visualizer.analysis.moment import Moment, alongside, moment_at
from visualizer.analysis.transitions import Instance
from visualizer.analysis.whereabouts import Pick
from visualizer.course.classroom import Classroom
from visualizer.course.lesson_file import ZOOMS
from visualizer.course.narration import findings_on, narrate
from visualizer.course.pages import AFTERMATH
from visualizer.course.what_if import SideLine, switched
from visualizer.model.recording import END
from visualizer.ui import lesson_words, line_choice
from visualizer.ui.actions import BY_KEY
from visualizer.ui.choice import Choice
from visualizer.ui.frame import Frame, Overlay, PageShown, ShownMachine
from visualizer.ui.menu_choice import MenuChoice
from visualizer.ui.page_regions import arrange_page
from visualizer.ui.palette import Palette
from visualizer.ui.panels import caption
from visualizer.ui.panels.code import place_in_view
from visualizer.ui.panels.timeline import timeline_height
from visualizer.ui.player_input import Moves
from visualizer.ui.regions import Regions
from visualizer.ui.shapes import Rect
from visualizer.ui.view import View


class LessonView(View[Classroom]):
    """The view of a classroom."""

    zooms = ZOOMS

    def _set_up(self) -> None:
        room = self.room
        self.input, self.choice = Moves(room), Choice()
        self.menu = MenuChoice(room)
        self._line: SideLine | None = None
        """The line that the keyboard last chose."""
        self._palette = Palette()
        self._stop: object = None
        self.actions |= {
            "larger step": lambda: room.playback.change_step(-1),
            "smaller step": lambda: room.playback.change_step(1),
            "difference": self._go_to_difference,
            "finding": self._go_to_finding,
            "other": lambda: room.playback.follow(
                (room.playback.followed + 1) % len(room.run.sides)
            ),
            "machine": lambda: self.choice.next_machine(room.playback.side.history),
            "instance": self._next_instance,
            "slower": lambda: room.playback.change_speed(-1),
            "faster": lambda: room.playback.change_speed(1),
            "page up": lambda: room.turn_page(-1),
            "page down": lambda: room.turn_page(1),
            "menu": lambda: self.toggle("menu"),
            "what if": lambda: self.toggle("what if"),
            "edit": lambda: room.edit(place_in_view(self.frame()).file),
            "save": self._save_keys,
        }
        self.on = self.on._replace(
            choose_instance=self.choice.choose,
            next_instance=self._next_instance,
            follow_side=lambda side: room.playback.follow(side),
            pick=self._pick,
            hold_key=self._hold_key,
            play_keys=room.play_keys,
            switch_line=self._switch_line,
            go_to_page=room.go_to_page,
            choose_in_menu=self.menu.choose,
            open_in_menu=self.open,
            scroll_menu=self.menu.scroll,
        )

    def frame(self) -> Frame:
        room, run, playback = self.room, self.room.run, self.room.playback
        followed = moment_at(playback.side, playback.cursor.tick, playback.cursor.index)
        self._follow_step(followed)
        moments = [
            followed if side is playback.side else alongside(side, playback.side, followed)
            for side in run.sides
        ]
        # What lies past a question, the first difference included, would give away its answer.
        stop = room.question
        last = min(stop.tick - (stop.index != END), run.last) if stop else run.last
        difference = run.difference if (run.difference or 0) <= last else None
        fields = () if difference is None else run.differing_fields(followed.tick)
        instances: list[list[Instance]] = [self.choice.instances(s.history) for s in run.sides]
        hint = line_choice.HINT if self._chosen_line else None
        return Frame(
            **self._settings(hint),
            moments=moments,
            machines=[[ShownMachine(instance) for instance in own] for own in instances],
            chosen=[self.choice.instance(side.history) for side in run.sides],
            last_shown=last,
            animations={i: playback.animation_of(i) for i in instances[playback.followed]},
            colors=self._palette.colors(run),
            subject=(room.lesson.target, self._rearranged),
            keys=run.keys,
            is_improvised=playback.improvised,
            latched=playback.latched,
            difference=room.outcome_tick if difference is None else difference,
            differing_fields=fields,
            findings={side: room.source_findings(side) for side in run.sides},
            drawings=[s.drawing(m.tick, m.index) for s, m in zip(run.sides, moments, strict=True)],
            picked=room.pick,
            page=self._page(),
            heading=lesson_words.heading_of(room, followed, last, self.is_interactive),
            caption=narrate(room),
            buttons=lesson_words.buttons_of(playback),
            hints=lesson_words.HINTS,
            menu=self.menu.entries,
            menu_entry=self.menu.number,
        )

    def regions(self, frame: Frame, whole: Rect) -> Regions:
        words = caption.height(self.room.lesson.pages, whole.width)
        return arrange_page(
            self.room, frame, self.large_text, whole, words, timeline_height(frame, whole.height)
        )

    def press_in_overlay(self, key: str) -> bool:
        is_enter = key == "SPACE" or BY_KEY.get(key) == "play"
        if self.overlay == "menu":
            if is_enter:
                self.open(self.menu.number)
            return is_enter or self.menu.move(key)
        if line := self._chosen_line:
            if is_enter:
                self._switch_line(line)
            elif line_choice.is_move(key):
                self._line = line_choice.moved(self.room.lesson, line, key)
                self.room.playback.follow(list(self.room.lesson.programs).index(self._line.side))
            return is_enter or line_choice.is_move(key)
        return False

    def close(self) -> None:
        """Close the overlay. If there is none, deselect what was clicked, or else end a what-if."""
        room = self.room
        if not self.overlay and room.lesson.is_what_if and not room.pick:
            room.change_lines(lambda lesson: lesson.at(lesson.version))
        elif not self.overlay:
            room.choose(None)
        super().close()

    def toggle(self, overlay: Overlay | None) -> None:
        room = self.room
        if overlay == "what if":
            place = place_in_view(self.frame())
            here = SideLine(room.playback.side.name, place.file, place.line)
            self._line = line_choice.moved(room.lesson, here)
            room.zoom = "code" if room.zoom == "code" else None
        super().toggle(overlay)
        if self.overlay == "menu":
            self.menu.refresh()

    def open(self, number: int) -> None:
        self.overlay = None
        self.menu.choose(number)
        self.menu.open()

    @property
    def _chosen_line(self) -> SideLine | None:
        line = self._line if self.overlay == "what if" else None
        return line if line and line.side in self.room.lesson.programs else None

    def _switch_line(self, line: SideLine) -> None:
        self.room.change_lines(lambda lesson: switched(lesson, line))

    def _page(self) -> PageShown:
        room, lesson = self.room, self.room.lesson
        is_step = room.zoom == "step" and lesson.version in lesson.steps
        return PageShown(
            lesson,
            room.page,
            room.slide.for_changed_code() if room.slide and self._chosen_line else room.slide,
            has_question=room.question is not None,
            is_question=room.hides_future,
            combinations=room.combinations if lesson.flags else None,
            problem=room.page_problem if lesson.flags else None,
            verdict=room.verdict(lesson.version) if is_step else None,
            chosen_line=self._chosen_line,
        )

    def _follow_step(self, moment: Moment) -> None:
        """When playback stops at a new cursor, select the instance that is changing state there.

        If the page names an instance, select that instance instead.
        """
        playback, choice, slide = self.room.playback, self.choice, self.room.slide
        stop = None if playback.playing else (playback.side, playback.cursor)
        if stop and stop != self._stop:
            choice.follow(moment)
            if slide and slide.instance:
                choice.choose(slide.instance)
        self._stop = stop

    def _next_instance(self, machine: str | None = None) -> None:
        self.choice.next_instance(self.room.playback.side.history, machine)

    def _select(self, instance: Instance) -> None:
        self.choice.choose(instance)

    def _pick(self, instance: Instance, pick: Pick) -> None:
        self._select(instance)
        self.room.choose(pick)

    def _hold_key(self, key: int) -> None:
        playback = self.room.playback
        if playback.playing or not key:
            playback.hold(key)
        else:
            playback.latch(key)

    def _go_to_difference(self) -> None:
        """Go to where a what-if shows, on other keys if need be, or to the first difference."""
        room, outcome = self.room, self.room.outcome
        tick = room.run.difference if room.outcome_tick is None else room.outcome_tick
        if outcome and room.zoom == "code":
            room.zoom = None  # The difference is on the stage or the graph.
        if room.outcome_tick is None and outcome and outcome.keys:
            room.play_keys(outcome.keys, AFTERMATH)
        elif tick is None:
            room.tell("The sides have not differed so far.")
        else:
            self._seek(tick)

    def _go_to_finding(self) -> None:
        """Go to the next tick that has a finding, or else to the first."""
        room, now = self.room, self.room.playback.cursor.tick
        eventful = {0, 1}.union(*(side.history.eventful for side in room.run.sides))
        ticks = sorted((t for t in eventful if t <= room.run.last), key=lambda t: (t <= now, t))
        if (tick := next((t for t in ticks if any(findings_on(room, t))), None)) is None:
            room.tell("There are no findings so far.")
        else:
            self._seek(tick)

    def _save_keys(self) -> None:
        try:
            self.room.tell(f"Saved the keys as {self.room.save_keys()}. Replay them with --keys.")
        except OSError as error:
            self.room.tell(f"Could not save the keys: {error.strerror}.")
