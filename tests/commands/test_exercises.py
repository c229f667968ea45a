import shutil
from pathlib import Path

import pytest

from tests.commands.running import compare, run
from visualizer.grading import check
from visualizer.sources import LESSONS

SOLUTIONS = Path(__file__).parent / "solutions"


@pytest.mark.parametrize("exercise, reference", [("refactor", "switch.py"), ("dash", "judge.py")])
def test_the_starter_differs_and_the_solution_is_proved(exercise, reference, tmp_path, monkeypatch):
    monkeypatch.setattr(check, "TICKS", 3000)
    monkeypatch.chdir(shutil.copytree(LESSONS / "exercises" / exercise, tmp_path / exercise))
    shutil.copy(SOLUTIONS / f"{exercise}.py", "solution.py")

    assert f"`statelab compare {reference} pattern.py`" in Path("README.md").read_text("utf-8")
    assert run("trace", ".").status == 0
    rows = compare(reference, "pattern.py", "solution.py", "--json").rows
    assert [row["verdict"] for row in rows] == ["different", "equivalent"]
    ran = run("check", reference, "pattern.py", "solution.py")
    assert (ran.status, ran.out) == (0, "3 files checked: no findings.\n")
