import ast
import subprocess
import sys
from collections import Counter

import pytest

from tests.helpers import ROOT, statelab

ORDER = (
    "errors background files sources typeface watchdog serving worker model world reading layout "
    "tracer hosts analysis playback grading course ui commands cli __main__"
).split()
SOURCES = sorted(
    path
    for path in (ROOT / "visualizer").rglob("*.py")
    if path.parent.name != "visualizer" or path.stem != "__init__"
)


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


def part(path):
    return path.relative_to(ROOT / "visualizer").parts[0].removesuffix(".py")


def test_imports_run_one_way():
    backwards = [
        (path.name, name)
        for path in SOURCES
        for name in imports(path)
        if name.startswith("visualizer.")
        and ORDER.index(name.split(".")[1]) > ORDER.index(part(path))
    ]
    assert backwards == []


def test_only_the_ui_imports_arcade_and_nothing_imports_the_lessons():
    users = {(part(p), name.split(".")[0]) for p in SOURCES for name in imports(p)}
    assert {user for user, name in users if name in ("arcade", "pyglet", "lessons")} == {"ui"}


def classes():
    trees = {path: ast.parse(path.read_text(encoding="utf-8")) for path in SOURCES}
    nodes = (node for tree in trees.values() for node in tree.body)
    return [node for node in nodes if isinstance(node, ast.ClassDef) and node.name[0] != "_"]


def test_every_public_class_says_what_it_is():
    assert [node.name for node in classes() if not ast.get_docstring(node)] == []


def test_no_two_public_classes_share_a_name():
    assert [name for name, count in Counter(c.name for c in classes()).items() if count > 1] == []


@pytest.mark.parametrize(
    "command", ["list", "trace player", f"graph {ROOT}/lessons/player/switch.py", "--help"]
)
def test_commands_without_a_picture_never_load_arcade(command):
    result = statelab(*command.split(maxsplit=1), PYTHONPROFILEIMPORTTIME="1")
    assert result.returncode == 0
    assert "pyglet" not in result.stderr


def test_the_window_leaves_networkx_to_the_layout_worker():
    code = "import sys, visualizer.ui.screen; sys.exit('networkx' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
