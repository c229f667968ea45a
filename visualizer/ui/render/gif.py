"""Write a GIF a frame at a time. Pillow's own writer would hold every frame in memory."""

from collections.abc import Iterable
from typing import BinaryIO

from PIL import GifImagePlugin, Image, ImageChops

_SAME = 255
"""The palette's last entry, which means that a pixel is as it was in the frame before."""


def shared_palette(samples: Iterable[Image.Image]) -> Image.Image:
    small = [sample.resize((480, 270), Image.Resampling.NEAREST) for sample in samples]
    mosaic = Image.new("RGB", (480, 270 * len(small)))
    for number, sample in enumerate(small):
        mosaic.paste(sample, (0, 270 * number))
    return mosaic.quantize(_SAME, Image.Quantize.MAXCOVERAGE, kmeans=1)


def write_gif(
    file: BinaryIO, frames: Iterable[tuple[Image.Image, float]], palette: Image.Image
) -> None:
    """Write `frames` to `file` as a GIF. Each frame is an image and its duration in seconds."""
    before: Image.Image | None = None
    elapsed = 0.0
    for frame, seconds in frames:
        # A GIF counts in hundredths of a second: rounding the total keeps the speed true.
        hundredths = round((elapsed + seconds) * 100) - round(elapsed * 100)
        elapsed += seconds
        if before is None:
            box, part = (
                (0, 0, *frame.size),
                frame.quantize(palette=palette, dither=Image.Dither.NONE),
            )
            header = part.copy()
            header.putpalette(((palette.getpalette() or []) + [0] * 768)[:768])
            file.writelines(GifImagePlugin.getheader(header, info={"loop": 0})[0])
        else:
            change = ImageChops.difference(frame, before)
            box = change.getbbox() or (0, 0, 1, 1)
            part = frame.crop(box).quantize(palette=palette, dither=Image.Dither.NONE)
            changed = change.crop(box).point(lambda level: 255 * (level > 0)).convert("L")
            part.paste(_SAME, mask=changed.point(lambda level: 255 * (level == 0)))
        options = {"duration": hundredths * 10, "disposal": 1, "transparency": _SAME}
        file.writelines(GifImagePlugin.getdata(part, box[:2], **options))
        before = frame
    file.write(b";")
