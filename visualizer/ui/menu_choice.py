"""The chosen entry of the menu of lessons."""

from visualizer.course.classroom import Classroom
from visualizer.course.menu import PRACTICE, MenuEntry, menu_of, own_copy
from visualizer.errors import InputError

_MOVES = {"UP": -1, "PAGEUP": -1, "DOWN": 1, "PAGEDOWN": 1}
_GROUPS = {"LEFT": -1, "RIGHT": 1, "TAB": 1}


class MenuChoice:
    """The menu's entries, as they were when it was last opened, and which one is chosen."""

    def __init__(self, room: Classroom) -> None:
        self._room = room
        self.entries: list[MenuEntry] = []
        self.number = 0

    def refresh(self) -> None:
        """List the entries again, and choose the lesson that is open."""
        self.entries, target = menu_of(self._room), self._room.lesson.target
        target = self._room.home.originals.get(target, target)
        here = (number for number, entry in enumerate(self.entries) if entry.target == target)
        self.number = next(here, self.number % len(self.entries))

    def choose(self, number: int) -> None:
        self.number = number

    def scroll(self, notches: float) -> None:
        self.number = min(max(self.number - round(notches), 0), len(self.entries) - 1)

    def move(self, key: str) -> bool:
        """Move to another entry or group, and return whether `key` is one that does."""
        groups = [entry.group for entry in self.entries]
        order = list(dict.fromkeys(groups))
        if key in _MOVES:
            self.number = (self.number + _MOVES[key]) % len(self.entries)
        elif key in _GROUPS:
            at = order.index(groups[self.number]) + _GROUPS[key]
            self.number = groups.index(order[at % len(order)])
        return key in _MOVES or key in _GROUPS

    def open(self) -> None:
        """Open the chosen entry. An exercise opens as the user's own copy."""
        room, entry = self._room, self.entries[self.number]
        if entry.group != PRACTICE:
            room.open(entry.target)
            return
        try:
            folder = own_copy(*entry.target)
        except InputError as error:
            room.tell(str(error))
        except OSError as error:
            room.tell(f"Could not copy the exercise: {error.strerror}.")
        else:
            room.tell(f"The task is in README.md. Edit your copy in {folder}")
            room.open((str(folder),))
