"""The window on a lesson: its frames, its pages' actions, and the menu."""

from visualizer.analysis.moment import Moment, alongside, moment_at
from visualizer.analysis.transitions import Instance
from visualizer.analysis.whereabouts import Pick
from visualizer.course.classroom import Classroom
from visualizer.course.lesson_file import ZOOMS
from visualizer.course.menu import PRACTICE, MenuEntry, menu_of, own_copy
from visualizer.course.narration import narrate
from visualizer.errors import InputError
from visualizer.model.recording import END
from visualizer.ui import lesson_words
from visualizer.ui.actions import BY_KEY
from visualizer.ui.choice import Choice
from visualizer.ui.frame import Frame, Overlay, PageShown, ShownMachine
from visualizer.ui.page_regions import arrange_page
from visualizer.ui.palette import Palette
from visualizer.ui.panels import caption
from visualizer.ui.panels.timeline import timeline_height
from visualizer.ui.player_input import Moves
from visualizer.ui.regions import Regions
from visualizer.ui.shapes import Rect
from visualizer.ui.view import View

_MENU = {"UP": -1, "PAGEUP": -1, "DOWN": 1, "PAGEDOWN": 1}
_MENU_GROUPS = {"LEFT": -1, "RIGHT": 1, "TAB": 1}


class LessonView(View[Classroom]):
    """The view of a classroom."""

    zooms = ZOOMS

    def _set_up(self) -> None:
        room = self.room
        self.input, self.choice = Moves(room), Choice()
        self.menu: list[MenuEntry] = []
        """The menu's entries, as they were when it was last opened."""
        self.menu_entry = 0
        self._palette = Palette()
        self._stop: object = None
        self.actions |= {
            "larger step": lambda: room.playback.change_step(-1),
            "smaller step": lambda: room.playback.change_step(1),
            "difference": self._go_to_difference,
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
            "classes": self._swap_classes,
            "save": self._save_keys,
        }
        self.on = self.on._replace(
            choose_instance=self.choice.choose,
            next_instance=self._next_instance,
            follow_side=lambda side: room.playback.follow(side),
            pick=self._pick,
            hold_key=self._hold_key,
            play_keys=room.play_keys,
            choose_in_menu=self.choose_in_menu,
            open_in_menu=self.open,
            scroll_menu=self.scroll_menu,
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
        instances: list[list[Instance]] = [self.choice.instances(s.history) for s in run.sides]
        return Frame(
            **self._settings(),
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
            difference=difference,
            differing_fields=() if difference is None else run.differing_fields(followed.tick),
            findings={side: room.source_findings(side) for side in run.sides},
            drawings=[s.drawing(m.tick, m.index) for s, m in zip(run.sides, moments, strict=True)],
            picked=room.pick,
            page=self._page(),
            heading=lesson_words.heading_of(room, followed, last, self.is_interactive),
            caption=narrate(room),
            buttons=lesson_words.buttons_of(playback),
            hints=lesson_words.HINTS,
            menu=self.menu,
            menu_entry=self.menu_entry,
        )

    def regions(self, frame: Frame, whole: Rect) -> Regions:
        words = caption.height(self.room.lesson.pages, whole.width)
        return arrange_page(
            self.room, frame, self.large_text, whole, words, timeline_height(frame, whole.height)
        )

    def press_in_menu(self, key: str) -> bool:
        if self.overlay != "menu":
            return False
        if key in _MENU:
            self.move_in_menu(_MENU[key])
        elif key in _MENU_GROUPS:
            self.change_menu_group(_MENU_GROUPS[key])
        elif key == "SPACE" or BY_KEY.get(key) == "play":
            self.open(self.menu_entry)
        else:
            return False
        return True

    def close(self) -> None:
        """Close the help or the menu. If neither is open, deselect the clicked state or edge."""
        if not self.overlay:
            self.room.choose(None)
        super().close()

    def toggle(self, overlay: Overlay | None) -> None:
        super().toggle(overlay)
        if self.overlay == "menu":
            self.menu, target = menu_of(self.room), self.room.lesson.target
            here = (number for number, entry in enumerate(self.menu) if entry.target == target)
            self.menu_entry = next(here, self.menu_entry % len(self.menu))

    def choose_in_menu(self, entry: int) -> None:
        self.menu_entry = entry

    def move_in_menu(self, by: int) -> None:
        self.menu_entry = (self.menu_entry + by) % len(self.menu)

    def scroll_menu(self, notches: float) -> None:
        self.menu_entry = min(max(self.menu_entry - round(notches), 0), len(self.menu) - 1)

    def change_menu_group(self, by: int) -> None:
        groups = [entry.group for entry in self.menu]
        order = list(dict.fromkeys(groups))
        at = order.index(groups[self.menu_entry])
        self.menu_entry = groups.index(order[(at + by) % len(order)])

    def open(self, number: int) -> None:
        self.overlay, self.menu_entry, entry = None, number, self.menu[number]
        if entry.group != PRACTICE:
            self.room.open(entry.target)
            return
        try:
            folder = own_copy(*entry.target)
        except InputError as error:
            self.room.tell(str(error))
        except OSError as error:
            self.room.tell(f"Could not copy the exercise: {error.strerror}.")
        else:
            self.room.tell(f"The task is in README.md. Edit your copy in {folder}")
            self.room.open((str(folder),))

    def _page(self) -> PageShown:
        room, lesson = self.room, self.room.lesson
        is_step = room.zoom == "step" and lesson.version in lesson.steps
        return PageShown(
            lesson,
            room.page,
            room.slide,
            has_question=room.question is not None,
            is_question=room.hides_future,
            combinations=room.combinations if lesson.flags else None,
            problem=room.page_problem if lesson.flags else None,
            verdict=room.verdict(lesson.version) if is_step else None,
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
        if (tick := self.room.run.difference) is None:
            self.room.tell("The sides have not differed so far.")
        else:
            self._seek(tick)

    def _save_keys(self) -> None:
        try:
            self.room.tell(f"Saved the keys as {self.room.save_keys()}. Replay them with --keys.")
        except OSError as error:
            self.room.tell(f"Could not save the keys: {error.strerror}.")

    def _swap_classes(self) -> None:
        self.room.zoom = None if self.room.zoom == "classes" else "classes"
