"""What the command line opened, and the lessons that lie beside it in a course."""

from collections.abc import Mapping

from msgspec import Struct

from visualizer.course.catalogue import Entry, course_in, find_lesson, shipped
from visualizer.course.lesson import Lesson
from visualizer.errors import InputError

LessonTarget = tuple[str, ...]
"""A target as on the command line: a lesson's id, a folder, or one or two files."""


class HomeLesson(Struct, frozen=True):
    """The lesson that the command line opened, and the scene and renames that were given for it."""

    lesson: Lesson
    scene: str | None
    renames: Mapping[str, str] | None
    originals: dict[LessonTarget, LessonTarget] = {}
    """The lesson that each copy made for editing stands in for."""

    @property
    def own_course(self) -> dict[str, Entry]:
        """The lessons now in the course folder given on the command line, or {} without one."""
        return course_in(self.lesson.course) if self.lesson.course else {}

    def find(self, target: LessonTarget) -> Lesson:
        scene = self.scene if self._has_options(target) else None
        return find_lesson(target, scene, self.lesson.seed, self.lesson.is_short)

    def renames_for(self, target: LessonTarget) -> Mapping[str, str] | None:
        return self.renames if self._has_options(target) else None

    def beyond(self, here: LessonTarget, by: int) -> list[LessonTarget]:
        """The course's lessons after `here`, or before it if `by` is negative, nearest first."""
        own, here = self.own_course, self.originals.get(here, here)
        course: list[LessonTarget] = [(name,) for name in (own if here[0] in own else shipped())]
        course = course[::-1] if by < 0 else course
        return course[course.index(here) + 1 :] if here in course else []

    def passed_over(self) -> str | None:
        """The error that kept the course from opening at its first lesson, or None."""
        first = next(iter(self.own_course), None)
        if first and (first,) != self.lesson.target:
            try:
                self.find((first,))
            except InputError as error:
                return str(error)
        return None

    def _has_options(self, target: LessonTarget) -> bool:
        """Whether the scene and renames given on the command line apply to `target`."""
        target = self.originals.get(target, target)
        return target == self.lesson.target or target[0] in self.own_course
