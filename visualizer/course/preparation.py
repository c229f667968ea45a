"""Work out a lesson's slides in the background, on a run of their own."""

import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future

from visualizer.course.lesson import Lesson
from visualizer.course.pages import Slide, Slides, slides_of


class Preparation:
    """The background work on a lesson's slides. It starts when they are first asked for."""

    def __init__(self, lesson: Lesson, renames: Mapping[str, str] | None) -> None:
        self._lesson, self._renames = lesson, renames
        self._slides: Future[Slides] = Future()
        self._so_far: dict[int, Slide] = {}
        self._thread: threading.Thread | None = None

    @property
    def is_done(self) -> bool:
        return self._slides.done()

    @property
    def slides(self) -> Slides:
        self.wait()
        return self._slides.result()

    def serves(self, lesson: Lesson) -> bool:
        """Whether these slides were prepared for `lesson`, with no failure so far."""
        if self.is_done and (self._slides.exception() or not self.slides.is_whole):
            return False
        return lesson == self._lesson

    def has_slide(self, number: int) -> bool:
        """Whether `slide(number)` would return or raise without waiting."""
        return number in self._so_far or self.is_done

    def slide(self, number: int) -> Slide:
        return self._so_far.get(number) or self.slides.slide(number)

    def wait(self) -> None:
        self.start()
        self._slides.exception()

    def start(self) -> None:
        if not self._thread:
            self._thread = threading.Thread(target=self._prepare, daemon=True)
            self._thread.start()

    def on_done(self, call: Callable[[], object]) -> None:
        self._slides.add_done_callback(lambda _: call())

    def on_problem(self, tell: Callable[[str], object]) -> None:
        self.on_done(lambda: (problem := self._slides.result().problem) and tell(problem))

    def _prepare(self) -> None:
        try:
            slides = slides_of(self._lesson, self._renames, self._so_far.update)
        except BaseException as error:
            self._slides.set_exception(error)
        else:
            self._slides.set_result(slides)
