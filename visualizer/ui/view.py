"""How the window is set, apart from the lesson: theme, text size, overlay."""

from collections.abc import Callable, Mapping
from typing import Literal

from msgspec import Struct, field

from visualizer.course.classroom import Classroom
from visualizer.course.lesson_file import ZOOMS
from visualizer.course.menu import PRACTICE, MenuEntry, menu_of, own_copy
from visualizer.errors import InputError
from visualizer.playback.steps import Cursor
from visualizer.ui.choice import Choice
from visualizer.ui.layouts import LayOut, lay_out_here
from visualizer.ui.theme import DARK, LIGHT, Theme

Overlay = Literal["help", "menu"]


class View(Struct):
    """The settings of one window."""

    room: Classroom
    theme: Theme = DARK
    large_text: bool = False
    is_interactive: bool = True
    """Whether the view takes keys and clicks. If not, as in an export, it must mention neither."""
    overlay: Overlay | None = None
    menu: list[MenuEntry] = []
    """The menu's entries, as they were when it was last opened."""
    menu_entry: int = 0
    choice: Choice = field(default_factory=Choice)
    lay_out: LayOut = lay_out_here
    rearranged: int = 0
    """The number of times that the user has asked for a fresh layout of the graph."""
    window_jobs: Mapping[str, Callable[[], object]] = {}
    """The actions that only a real window can perform, by name."""

    def swap_theme(self) -> None:
        self.theme = LIGHT if self.theme is DARK else DARK

    def swap_text_size(self) -> None:
        self.large_text = not self.large_text

    def rearrange(self) -> None:
        self.rearranged += 1

    def next_machine(self) -> None:
        self.choice.next_machine(self.room.playback.side.history)

    def next_instance(self) -> None:
        self.choice.next_instance(self.room.playback.side.history)

    def next_zoom(self) -> None:
        order = (None, *ZOOMS)
        at = order.index(self.room.zoom) if self.room.zoom in order else -1
        self.room.zoom = order[(at + 1) % len(order)]

    def go_to_difference(self) -> None:
        if (tick := self.room.run.difference) is None:
            self.room.tell("The sides have not differed so far.")
        else:
            self.room.playback.seek(Cursor(tick))

    def save_keys(self) -> None:
        try:
            self.room.tell(f"Saved the keys as {self.room.save_keys()}. Replay them with --keys.")
        except OSError as error:
            self.room.tell(f"Could not save the keys: {error.strerror}.")

    def swap_classes(self) -> None:
        self.room.zoom = None if self.room.zoom == "classes" else "classes"

    def close(self) -> None:
        """Close the help or the menu. If neither is open, deselect the clicked state or edge."""
        if not self.overlay:
            self.room.choose(None)
        self.toggle(None)

    def toggle(self, overlay: Overlay | None) -> None:
        self.overlay = None if self.overlay == overlay else overlay
        if self.overlay:
            self.room.playback.pause()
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
