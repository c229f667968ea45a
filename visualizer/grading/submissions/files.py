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

from visualizer.errors import InputError

MAX_ZIP_BYTES = 200_000_000
"""The size limit of a zip, both packed and unpacked."""
MAX_ZIP_ENTRIES = 100_000
# Moodle writes "." for a name that a student lacks, which does not make their folder a hidden one.
_CLUTTER = re.compile(
    r"\._.*|\.(?! |.*_assignsubmission_).*|~\$.*|__macosx|__pycache__|venv|site-packages"
    r"|node_modules|thumbs\.db|desktop\.ini",
    re.I,
)
_UTF8_FLAG = 0x800
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError)

Parts = tuple[str, ...]


class BadSubmission(InputError):
    """A fault in what a student handed in. Unlike other errors, it affects only that student."""


class Item(Struct, frozen=True):
    """A file, folder or link that was handed in, or system clutter such as `__MACOSX`."""

    parts: Parts
    origin: str
    """The item's path on the teacher's disk, continued inside any zips that hold the item."""
    kind: Literal["file", "folder", "link", "clutter"]
    size: int = 0
    read: Callable[[], bytes] = bytes

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def is_zip(self) -> bool:
        return self.kind == "file" and self.name.lower().endswith(".zip")


Entries = dict[str, list[Item]]
"""The items in one folder, grouped by the name of the top-level file or folder that they lie in."""


def is_code_name(name: str) -> bool:
    """Whether a file's name is that of a Python file or a zip, in any case."""
    return name.lower().endswith((".py", ".zip"))


def is_loose(entry: list[Item]) -> bool:
    """Whether `entry`, what was handed in under one name, is a single file and not a folder."""
    return entry[0].kind == "file" and len(entry[0].parts) == 1


def folder_items(folder: Path, above: Parts = ()) -> Iterator[Item]:
    """Yield every item below `folder`. Links are not followed: they could lead to the solution."""
    with os.scandir(folder) as entries:
        found = sorted(entries, key=lambda entry: entry.name)
    for entry in found:
        path, parts = folder / entry.name, (*above, _composed(entry.name))
        if entry.is_symlink() and not _CLUTTER.fullmatch(entry.name):
            yield Item(parts, str(path), "link")
        elif _CLUTTER.fullmatch(entry.name) or not (entry.is_dir() or entry.is_file()):
            yield Item(parts, str(path), "clutter")
        elif entry.is_dir():
            yield Item(parts, str(path), "folder")
            with suppress(PermissionError):  # Its row will say that there is no file.
                yield from folder_items(path, parts)
        else:
            yield Item(parts, str(path), "file", entry.stat().st_size, partial(_read_file, path))


def _check_size(size: int, origin: str) -> None:
    if size > MAX_ZIP_BYTES:
        raise BadSubmission(f"{origin} is larger than the limit of {MAX_ZIP_BYTES / 1e6:g} MB.")


def open_zip(file: Path | IO[bytes], origin: str) -> zipfile.ZipFile:
    if isinstance(file, Path):
        _check_size(file.stat().st_size, origin)
    try:
        return zipfile.ZipFile(file)
    except _DAMAGE:
        raise BadSubmission(f"{origin} is not a zip, or is damaged.") from None


def zip_items(
    archive: zipfile.ZipFile, origin: str, encoding: str | None, limit: int
) -> list[Item]:
    """List a zip's files and folders, refusing it if it unpacks to more than `limit` bytes.

    `encoding` decodes the names that are not in UTF-8.
    """
    members = archive.infolist()
    if len(members) > MAX_ZIP_ENTRIES:
        raise BadSubmission(f"{origin} has more than the limit of {MAX_ZIP_ENTRIES:,} files.")
    names = [_composed(_decoded(member, origin, encoding)) for member in members]
    # Old Windows tools part folders with a backslash, which in Shift JIS is also half a letter.
    separator = "/" if any("/" in name for name in names) else "\\"
    items = []
    for member, name in zip(members, names, strict=True):
        if re.search(r"^[/\\]|^[A-Za-z]:|(^|[/\\])\.\.([/\\]|$)", name):
            raise BadSubmission(f"{origin} is refused: {name} would lie outside its folder.")
        parts = tuple(part for part in name.split(separator) if part not in ("", "."))
        if not parts:
            continue
        clutter = next((n for n, part in enumerate(parts, 1) if _CLUTTER.fullmatch(part)), None)
        path = "/".join((origin, *parts[:clutter]))
        if clutter:
            items.append(Item(parts[:clutter], path, "clutter"))
        elif stat.S_ISLNK(member.external_attr >> 16):
            items.append(Item(parts, path, "link"))
        elif name.endswith(separator):
            items.append(Item(parts, path, "folder"))
        else:
            read = partial(_read, archive, member, path)
            items.append(Item(parts, path, "file", member.file_size, read))
    if sum(item.size for item in items) > limit:
        raise BadSubmission(f"{origin} unpacks to more than the limit of {limit / 1e6:g} MB.")
    return sorted(items, key=lambda item: item.parts)


def unzipped(item: Item, encoding: str | None, limit: int) -> list[Item]:
    _check_size(item.size, item.origin)
    return zip_items(open_zip(io.BytesIO(item.read()), item.origin), item.origin, encoding, limit)


def _composed(name: str) -> str:
    """Join accents to their letters (macOS stores them apart), and turn bad bytes into "?"."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def _decoded(member: zipfile.ZipInfo, origin: str, encoding: str | None) -> str:
    if member.flag_bits & _UTF8_FLAG:
        return member.orig_filename
    raw = member.orig_filename.encode("cp437")
    with suppress(UnicodeDecodeError):
        return raw.decode()  # macOS writes UTF-8 without saying so.
    if not encoding:
        raise InputError(
            f"The names in {origin} are not in UTF-8. Give their code page with --encoding: "
            "cp932 for Japanese, cp949 for Korean, gbk for Chinese, cp850 for Western Europe."
        )
    try:
        return raw.decode(encoding)
    except UnicodeDecodeError:
        raise BadSubmission(f"The names in {origin} do not fit --encoding {encoding}.") from None


def _read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except PermissionError:  # Unpacking keeps the permissions that a student's file had.
        raise BadSubmission(f"{path} may not be read. Change its permissions.") from None


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo, origin: str) -> bytes:
    # The other methods unpack a whole block at once, however large it turns out.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadSubmission(f"{origin} is packed in an unusual way. Make an ordinary zip.")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)
    except RuntimeError:
        raise BadSubmission(f"{origin} is locked with a password.") from None
    except _DAMAGE:
        raise BadSubmission(f"{origin} is damaged.") from None
