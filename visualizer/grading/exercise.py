"""What a submission is marked against."""

from msgspec import Struct

from visualizer.hosts.lesson.scene_file import SceneFile
from visualizer.sources import Program


class Exercise(Struct, frozen=True):
    """The teacher's files and settings for an exercise. Nothing here comes from a submission."""

    id: str
    title: str
    file: str
    """The name of the file that students hand in."""
    reference: Program
    reference_name: str
    """What the reference's file is called in the exercise's folder."""
    scene: SceneFile
    demo: bytes
    hooks: tuple[str, ...]
    given: dict[str, bytes]
    """The other Python files that students were given, by name. A submission may import them."""
    starter: bytes = b""
    """The text of `file` in the exercise's own folder, if it is there."""
    superstates: tuple[str, ...] = ()
    """The superstates that a submission must have, each with a transition of its own."""
