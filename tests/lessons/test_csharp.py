"""The lessons' C# does what their Python does, against a stand-in for Unity."""

import re
import subprocess
from pathlib import Path

import pytest

from tests.commands.running import run
from tests.helpers import random_keys, recorded
from visualizer.course.catalogue import shipped
from visualizer.world.scene import fixed_update_due

UNITY = Path(__file__).with_name("UnityEngine.cs")
LESSONS = ["player", "game-flow", "context", "async", "physics"]
STING, FIXED = 32, 64


def source_of(name):
    return (shipped()[name].folder / "Controller.cs").read_text(encoding="utf-8")


def compiled(source, folder):
    """Compile `source` with a report of each hook and each change. A warning is an error."""
    source = re.sub(
        r"(?:void|Task) (Enter|Exit)\([^)]*\)\s*\{",
        lambda hook: f'{hook[0]} Loop.Tell("{hook[1].lower()}", this);',
        source,
    )
    source = re.sub(
        r"public (\S+) Current \{ get; private set; \}",
        r"\1 current; public \1 Current { get { return current; } "
        r'private set { Loop.Tell("swap", current = value); } }',
        source,
    )
    (folder / "Controller.cs").write_text(source, encoding="utf-8")
    # Unity sets a [SerializeField], which a compiler alone takes for a field that is never set.
    command = ["mcs", "-warnaserror", "-nowarn:649", "-out:game.exe", UNITY, "Controller.cs"]
    subprocess.run(command, cwd=folder, check=True)
    return folder / "game.exe"


def played(name, game, keys):
    """The lines that the Python and the C# each report on `keys`, or on the demo."""
    with recorded(name) as lesson:
        lesson.use_keys(keys := keys or bytes(lesson.keys))
        lesson.record()
        side, python, script = lesson.sides[-1], [], bytearray()
        for tick in range(len(keys) + 1):
            python += [f"{tick} {p.kind} {p.state}" for p in side.history.ticks[tick].begun]
            if tick:
                scene = {"pose": "stand", "screen": ""} | side.values(tick)
                words = "{vx:g} {grounded} {color} {dust} {pose} {screen}".format(**scene)
                python.append(f"{tick} scene {words}")
                is_stung = side.values(tick - 1).get("hit", False)
                script.append(keys[tick - 1] | STING * is_stung | FIXED * fixed_update_due(tick))
    return python, subprocess.check_output(["mono", game], input=script).decode().splitlines()


@pytest.mark.parametrize("name", LESSONS)
def test_it_makes_the_same_changes_and_calls_the_same_hooks(needs, tmp_path, name):
    needs("mcs", "mono")
    game = compiled(source_of(name), tmp_path)
    for keys in (None, *(random_keys(seed, 1500) for seed in range(3))):
        python, csharp = played(name, game, keys)
        assert csharp == python
        assert {"exit", "swap", "enter"} < {line.split()[1] for line in python}


def test_a_forgotten_hook_would_be_seen(needs, tmp_path):
    needs("mcs", "mono")
    game = compiled(source_of("player").replace("Current.Exit();", ""), tmp_path)
    python, csharp = played("player", game, None)
    assert [line for line in python if "exit" in line] and not any("exit" in c for c in csharp)


@pytest.mark.parametrize("name", LESSONS)
def test_it_fits_a_pane_ends_its_lesson_and_is_copied(tmp_path, name):
    assert max(map(len, source_of(name).splitlines())) <= 60
    last = shipped()[name].file.page[-1]
    assert (last.listing, last.optional) == ("Controller.cs", True)
    run("new", tmp_path / "mine", "--from", name)
    assert (tmp_path / "mine/Controller.cs").read_text(encoding="utf-8") == source_of(name)
