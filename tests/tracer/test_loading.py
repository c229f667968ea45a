import pytest

from tests.helpers import ROOT, changes, controller, json_lines, machine, recorded, statelab, write
from visualizer.errors import InputError
from visualizer.sources import read_program

pytestmark = pytest.mark.workers
TEXT = controller("if self.player.keys.held('right'):\n    self.state = '歩く'  # 걷기")
GUARD = "\nif __name__ == '__main__':\n    input()\n"


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("    ", "\t").encode(),
        ("# coding: shift_jis\n" + TEXT.replace("걷기", "歩き")).encode("shift_jis"),
        (TEXT + GUARD).encode(),
        TEXT.rstrip().encode(),
    ],
    ids=["bom", "crlf", "tabs", "coding", "guard", "no-newline"],
)
def test_files_as_students_save_them(tmp_path, data):
    (path := tmp_path / "my 課題 v1.2.py").write_bytes(data)
    with recorded(path, keys="wait:2 right:1") as run:
        assert changes(run.sides[0]) == [(3, "歩く")]
        assert not any(edge.learnt for edge in machine(run.sides[0]).edges)


def test_an_undecodable_or_huge_file_is_refused(tmp_path):
    (path := tmp_path / "c.py").write_bytes(TEXT.encode("utf-16"))
    with pytest.raises(InputError, match="Save it as UTF-8"):
        read_program(path)
    path.write_text("#" * 1_000_001)
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_program(path)


@pytest.mark.parametrize(
    ("line", "file"),
    [
        ("from states import NAME", "states.py"),
        ("import states; NAME = states.NAME", "states.py"),
        ("from .states import NAME", "states.py"),
        ("from states.names import NAME", "states/names.py"),
        ("from states import names; NAME = names.NAME", "states/names.py"),
        ("from states import *", "states/__init__.py"),
    ],
)
def test_each_side_gets_its_own_neighbours(tmp_path, line, file):
    for name in "ab":
        write(tmp_path / name, f"NAME = 'in_{name}'", file)
    files = [write(tmp_path / name, f"{line}\n" + controller("self.state = NAME")) for name in "ab"]
    with recorded(*files, keys="wait:1") as run:
        assert [(s.name, changes(s)) for s in run.sides] == [
            ("a/c", [(1, "InA")]),
            ("b/c", [(1, "InB")]),
        ]


def test_a_neighbour_does_not_hide_the_standard_library(tmp_path):
    write(tmp_path, "raise SystemExit", "enum.py")
    head = (
        "import enum, dataclasses\n@dataclasses.dataclass\nclass Data:\n    x: 'int'\nenum.Enum\n"
    )
    write(tmp_path, head + controller("print('noise'); self.state = 'walk'"))
    result = statelab("trace", "c.py", "--keys", "wait:1", "--json", cwd=tmp_path)
    assert [event["to"] for event in json_lines(result)] == ["Idle", "Walk"]
    assert result.stderr == "noise\n"


def test_the_documented_controller_runs(tmp_path):
    guide = (ROOT / "docs/writing-a-controller.md").read_text(encoding="utf-8")
    file = write(tmp_path, guide.split("```python")[1].split("```")[0])
    with recorded(file, keys="jump:1 wait:60") as run:
        assert changes(run.sides[0]) == [(1, "Jump"), (49, "Idle")]
