"""Work out a lesson's slides in the background, on a run of their own."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future
from functools import partial

from visualizer.background import in_background
from visualizer.course.lesson import Lesson
from visualizer.course.pages import Slide, Slides, slides_of


class Preparation:
    """The background work on a lesson's slides. It starts when they are first asked for."""

    def __init__(self, lesson: Lesson, renames: Mapping[str, str] | None) -> None:
        self._lesson, self._renames = lesson, renames
        self._slides: Future[Slides] | None = None
        self._so_far: dict[int, Slide] = {}

    @property
    def is_done(self) -> bool:
        return bool(self._slides and self._slides.done())

    @property
    def slides(self) -> Slides:
        return self.start().result()

    def serves(self, lesson: Lesson) -> bool:
        """Whether these slides were prepared for `lesson`, with no failure so far."""
        if self.is_done and (self.start().exception() or not self.slides.is_whole):
            return False
        return lesson == self._lesson

    def has_slide(self, number: int) -> bool:
        """Whether `slide(number)` would return or raise without waiting."""
        return number in self._so_far or self.is_done

    def slide(self, number: int) -> Slide:
        return self._so_far.get(number) or self.slides.slide(number)

    def wait(self) -> None:
        self.start().exception()

    def start(self) -> Future[Slides]:
        work = partial(slides_of, self._lesson, self._renames, self._so_far.update)
        self._slides = self._slides or in_background(work)
        return self._slides

    def on_problem(self, tell: Callable[[str], object]) -> None:
        """Start the work, and call `tell` at its end if a page has a mistake."""
        self.start().add_done_callback(lambda _: (problem := self.slides.problem) and tell(problem))
