"""List the files of a folder or a zip. Each is read only when it is needed."""

import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, Literal

from msgspec import Struct
from msgspec.structs import replace

from visualizer.errors import InputError

MAX_ZIP_BYTES = 200_000_000
"""Packed, and unpacked."""
MAX_ZIP_ENTRIES = 100_000
_CLUTTER = re.compile(
    r"\..*|~\$.*|__macosx|__pycache__|venv|site-packages|node_modules|thumbs\.db|desktop\.ini", re.I
)
_UTF8_FLAG = 0x800
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)

Parts = tuple[str, ...]


class Item(Struct, frozen=True):
    """A file, a folder or a link that was handed in."""

    parts: Parts
    origin: str
    """Its path as the teacher has it, through any zips."""
    kind: Literal["file", "folder", "link"]
    size: int = 0
    read: Callable[[], bytes] = bytes

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def is_zip(self) -> bool:
        return self.kind == "file" and self.name.lower().endswith(".zip")


def folder_items(folder: Path, above: Parts = ()) -> Iterator[Item]:
    """Links are never followed: one could lead to the teacher's own solution."""
    with os.scandir(folder) as entries:
        found = sorted(entries, key=lambda entry: entry.name)
    for entry in found:
        path, parts = folder / entry.name, (*above, _composed(entry.name))
        if _CLUTTER.fullmatch(entry.name):
            continue
        if entry.is_symlink():
            yield Item(parts, str(path), "link")
        elif entry.is_dir():
            yield Item(parts, str(path), "folder")
            with suppress(PermissionError):  # Its row will say that there is no file.
                yield from folder_items(path, parts)
        elif entry.is_file():
            yield Item(parts, str(path), "file", entry.stat().st_size, path.read_bytes)


def _check_size(size: int, origin: str) -> None:
    if size > MAX_ZIP_BYTES:
        raise InputError(f"{origin} is larger than the limit of {MAX_ZIP_BYTES / 1e6:g} MB.")


def open_zip(file: Path | IO[bytes], origin: str) -> zipfile.ZipFile:
    if isinstance(file, Path):
        _check_size(file.stat().st_size, origin)
    try:
        return zipfile.ZipFile(file)
    except _DAMAGE:
        raise InputError(f"{origin} is not a zip, or is damaged.") from None


def zip_items(archive: zipfile.ZipFile, origin: str, encoding: str, limit: int) -> list[Item]:
    """`encoding` is for the names that are not in UTF-8, and `limit` for the unpacked size."""
    members = archive.infolist()
    if len(members) > MAX_ZIP_ENTRIES:
        raise InputError(f"{origin} has more than the limit of {MAX_ZIP_ENTRIES:,} files.")
    names = [_composed(_decoded(member, encoding)) for member in members]
    # Old Windows tools part folders with a backslash, which in Shift JIS is also half a letter.
    separator = "/" if any("/" in name for name in names) else "\\"
    items = []
    for member, name in zip(members, names, strict=True):
        if re.search(r"^[/\\]|^[A-Za-z]:|(^|[/\\])\.\.([/\\]|$)", name):
            raise InputError(f"{origin} is refused: {name} would lie outside its folder.")
        parts = tuple(part for part in name.split(separator) if part not in ("", "."))
        if not parts or any(map(_CLUTTER.fullmatch, parts)):
            continue
        path = "/".join((origin, *parts))
        if stat.S_ISLNK(member.external_attr >> 16):
            items.append(Item(parts, path, "link"))
        elif name.endswith(separator):
            items.append(Item(parts, path, "folder"))
        else:
            read = partial(_read, archive, member, path)
            items.append(Item(parts, path, "file", member.file_size, read))
    if sum(item.size for item in items) > limit:
        raise InputError(f"{origin} unpacks to more than the limit of {limit / 1e6:g} MB.")
    return sorted(items, key=lambda item: item.parts)


def unzipped(item: Item, encoding: str, limit: int) -> list[Item]:
    return zip_items(open_zip(io.BytesIO(item.read()), item.origin), item.origin, encoding, limit)


def opened(items: list[Item], encoding: str) -> list[Item]:
    """A zip that is all there is, as a folder: it may hold the whole class."""
    if len(items) != 1 or not (only := items[0]).is_zip:
        return items
    _check_size(only.size, only.origin)
    inside = unzipped(only, encoding, MAX_ZIP_BYTES)
    top = (*only.parts[:-1], only.name[: -len(".zip")])
    return [replace(item, parts=(*top, *item.parts)) for item in inside] or items


def _composed(name: str) -> str:
    """macOS stores accents apart from their letters. Bytes that are no text become "?"."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def _decoded(member: zipfile.ZipInfo, encoding: str) -> str:
    if member.flag_bits & _UTF8_FLAG:
        return member.orig_filename
    raw = member.orig_filename.encode("cp437")
    try:
        return raw.decode()  # macOS writes UTF-8 without saying so.
    except UnicodeDecodeError:
        return raw.decode(encoding, "backslashreplace")


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo, origin: str) -> bytes:
    # The other methods unpack a whole block at once, however large it turns out.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{origin} is packed in an unusual way. Make an ordinary zip.")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)
    except RuntimeError:
        raise InputError(f"{origin} is locked with a password.") from None
    except _DAMAGE:
        raise InputError(f"{origin} is damaged.") from None
