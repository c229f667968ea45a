"""A controller's source text: its file, and the files of its own that it imports."""

import ast
import re
import sys
import threading
import tokenize
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from visualizer.errors import InputError

MAX_BYTES = 1_000_000
LESSONS = Path(__file__).resolve().parent.parent / "lessons"
_NEWER = re.compile(r"\Af-string|^\s*((async )?def|class) \w+\[|^\s*type \w+.*=", re.MULTILINE)
_parsing = threading.Lock()
"""A lock for parsing: Python 3.11 can raise SystemError if two threads parse at once."""


class Source(Struct, frozen=True):
    """One Python file's text."""

    module: str
    """The file's dotted module name, relative to the main file's folder."""
    file: str
    text: str
    off: frozenset[int] = frozenset()
    """The lines whose statements are switched off, and so run as `pass`."""
    older: str | None = None
    """The text to parse instead, if `text` has syntax that only a newer Python knows."""

    @property
    def package(self) -> str:
        is_package = Path(self.file).name == "__init__.py"
        return self.module if is_package else self.module.rpartition(".")[0]

    def parse(self) -> ast.Module:
        """Parse the text. Raises SyntaxError for whatever Python cannot compile."""
        try:
            with _parsing, warnings.catch_warnings(action="ignore"):
                tree = ast.parse(self.older or self.text, self.file)
        except SyntaxError as error:
            if sys.version_info < (3, 12) and _NEWER.search(f"{error.msg}\n{error.text}"):
                error.msg += ". That may need Python 3.12, and statelab is running on 3.11"
            raise
        except (ValueError, RecursionError, MemoryError) as error:
            raise SyntaxError(str(error) or "nested too deeply", (self.file, 1, 1, "")) from None
        for block, at in self._statements(tree) if self.off else ():
            # `from __future__` may follow a docstring, but not a `pass`.
            is_docstring = block is tree.body and at == 0 and ast.get_docstring(tree) is not None
            if block[at].lineno in self.off and not is_docstring:
                block[at] = ast.copy_location(ast.Pass(), block[at])
        return tree

    def statement_lines(self) -> dict[int, range]:
        """Map each line that starts a statement to all the lines of that statement, as written."""
        found: dict[int, range] = {}
        for block, at in self._statements(replace(self, off=frozenset()).parse()):
            found.setdefault(block[at].lineno, line_range(block[at]))
        return found

    def _statements(self, tree: ast.Module) -> Iterator[tuple[list[ast.stmt], int]]:
        """Yield each statement as its block and its index there, outermost first."""
        lines = self.text.split("\n")
        for node in ast.walk(tree):
            for block in (field for _, field in ast.iter_fields(node) if isinstance(field, list)):
                for at, one in enumerate(block):
                    # Python parses an `elif` as a statement, but it is a part of one.
                    is_if = isinstance(one, ast.If)
                    is_elif = is_if and lines[one.lineno - 1].lstrip().startswith("elif")
                    if isinstance(one, ast.stmt) and not is_elif:
                        yield block, at

    def definitions(self) -> dict[str, ast.stmt]:
        """The file's classes and functions, by dotted name. Empty if the file does not parse."""

        def within(parent: ast.AST, prefix: str) -> Iterator[tuple[str, ast.stmt]]:
            for node in ast.iter_child_nodes(parent):
                if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
                    yield prefix + node.name, node
                    yield from within(node, f"{prefix}{node.name}.")

        try:
            return dict(within(self.parse(), ""))
        except SyntaxError:
            return {}


class Program(Struct, frozen=True):
    """A controller's main file, and the user's other files that it imports."""

    sources: tuple[Source, ...]
    """The program's files, with the main one first."""
    seed: int = 0
    """The seed of the program's `random`."""

    @property
    def main(self) -> Source:
        return self.sources[0]

    def with_source(self, new: Source) -> "Program":
        """A copy of the program with `new` in place of the source of the same file."""
        return replace(self, sources=tuple(new if s.file == new.file else s for s in self.sources))

    @property
    def as_written(self) -> "Program":
        """A copy of the program with no statement switched off."""
        return replace(self, sources=tuple(replace(s, off=frozenset()) for s in self.sources))


def line_range(node: ast.stmt) -> range:
    """The numbers of a statement's lines, with those of its decorators."""
    first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
    return range(first, (node.end_lineno or first) + 1)


def check_size(path: Path, limit: int = MAX_BYTES) -> None:
    """Raise InputError if `path` is not a file, or is larger than `limit` bytes."""
    if not path.is_file():
        raise InputError(f"{path} is not a file." if path.exists() else f"There is no file {path}.")
    if path.stat().st_size > limit:
        raise InputError(f"{path} is larger than the limit of {limit / 1e6:g} MB.")


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    """Read a UTF-8 text file, such as a lesson file or a key script."""
    check_size(path, limit)
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def check_python(path: Path, limit: int = MAX_BYTES) -> None:
    """Raise InputError as `check_size` does, or if `path` is a lesson's C#."""
    check_size(path, limit)
    if path.suffix.lower() == ".cs":
        raise InputError(f"{path} is C#, and statelab runs only Python.")


def read_python(path: Path) -> str:
    check_python(path)
    try:
        with tokenize.open(path) as file:
            return file.read()
    except (SyntaxError, UnicodeDecodeError) as error:
        raise InputError(f"{path} cannot be decoded ({error}). Save it as UTF-8.") from None


def read_program(path: Path, texts: Mapping[Path, str] | None = None) -> Program:
    """Read a Python file and the user's files that it imports, directly or not.

    For a path that is in `texts`, that text is used instead of the file on disk.
    """

    def read(module: str, file: Path) -> Source:
        return Source(
            module, str(file), texts[file] if texts and file in texts else read_python(file)
        )

    sources = [read(path.stem.replace(".", "_"), path)]
    seen = {sources[0].module}
    folders = [path.parent]
    for source in sources:
        folders += _added_to_path(source, path.parent)
        for module in imported_modules(source):
            files = (locate_module(module, folder) for folder in folders)
            if module not in seen and (file := next(filter(None, files), None)):
                seen.add(module)
                sources.append(read(module, file))
    return Program(tuple(sources))


def _added_to_path(source: Source, top: Path) -> list[Path]:
    """Guess, from the strings in `source`, which folders below `top` it adds to `sys.path`."""
    if not re.search(r"sys\.path\b|from sys import.*\bpath\b", source.text):
        return []
    texts = re.findall(r"""["']([^"'\n]+)["']""", source.text)
    names = {name for text in texts for name in re.split(r"[/\\]", text)}
    found = [top]
    for folder in found:
        inside = (entry for entry in sorted(folder.iterdir()) if entry.name in names)
        found += [entry for entry in inside if entry.is_dir() and not entry.is_symlink()]
    return found[1:]


def imported_module(source: Source, node: ast.ImportFrom) -> str:
    """The absolute dotted name of the module in a `from` import, which may be a relative import."""
    package = source.package.split(".") if node.level and source.package else []
    return ".".join(filter(None, [*package[: len(package) - node.level + 1], node.module]))


def imported_modules(source: Source) -> Iterator[str]:
    try:
        tree = source.parse()
    except SyntaxError:
        return  # Loading reports it, on its line.
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            base = imported_module(source, node) if isinstance(node, ast.ImportFrom) else ""
            relative = isinstance(node, ast.ImportFrom) and node.level
            for alias in node.names:
                parts = f"{base}.{alias.name}".lstrip(".").split(".")
                # A neighbour called enum.py must not hide the standard library's.
                if relative or parts[0] not in sys.stdlib_module_names:
                    yield from (".".join(parts[: end + 1]) for end in range(len(parts)))


def locate_module(module: str, folder: Path) -> Path | None:
    if module == "lessons" or module.endswith("*"):
        return None
    root = LESSONS.parent if module.startswith("lessons.") else folder
    stem = root.joinpath(*module.split("."))
    for file in (stem / "__init__.py", stem.with_suffix(".py")):
        # Listing the folder keeps `Idle` from matching idle.py where case is ignored.
        if file.is_file() and any(entry.stem == stem.name for entry in stem.parent.iterdir()):
            return file
    return None
