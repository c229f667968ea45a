"""The files of a lesson's folder that its pages show: listings and images."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from visualizer.course.lesson_file import Page, file_in
from visualizer.errors import InputError, about
from visualizer.sources import Source, check_size, read_text

MAX_IMAGE_BYTES, MAX_PIXELS = 20_000_000, 50_000_000
IMAGE_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")


class Attachments(Struct, frozen=True):
    """A lesson's listings, and the content of its image files, by the names that pages give."""

    listings: dict[str, Source] = {}
    images: dict[str, bytes] = {}

    def __iter__(self) -> Iterator[str]:
        return iter((*self.listings, *self.images))


def read_attachments(pages: Sequence[Page], folder: Path) -> Attachments:
    found = Attachments()
    for number, page in enumerate(pages, 1):
        if page.listing and page.listing not in found.listings:
            with about(f"page {number}, listing"):
                path = _inside(folder, page.listing)
                found.listings[page.listing] = Source(path.stem, str(path), read_text(path))
        if page.image and page.image not in found.images:
            with about(f"page {number}, image"):
                found.images[page.image] = _read_image(_inside(folder, page.image))
    return found


def _inside(folder: Path, name: str) -> Path:
    if Path(name).anchor or ".." in Path(name).parts:
        raise InputError(f"{name!r} is outside the lesson's folder. Put a copy in it.")
    return file_in(folder, name)


def _read_image(path: Path) -> bytes:
    from PIL import Image  # Slow to import, and most lessons have no image.

    check_size(path, MAX_IMAGE_BYTES)
    content = path.read_bytes()
    too_large = InputError(f"{path.name} has more than {MAX_PIXELS // 10**6} million pixels.")
    try:
        with Image.open(io.BytesIO(content), formats=IMAGE_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            image.load()
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError):
        raise InputError(
            f"{path.name} cannot be read as a picture. Save it as PNG or JPEG."
        ) from None
    return content
