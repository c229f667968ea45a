"""Folders as a release wrote or shipped them, each with the events that it gave then."""

import hashlib
import json
import shutil

import pytest

from tests.commands.running import run
from tests.helpers import ROOT, write
from visualizer.course.catalogue import find_lesson
from visualizer.course.releases import texts_of
from visualizer.errors import InputError
from visualizer.sources import LESSONS

RELEASED = ROOT / "tests/released"
NAMES = sorted(
    p.relative_to(RELEASED).with_suffix("").as_posix() for p in RELEASED.rglob("*.jsonl")
)


@pytest.mark.parametrize("name", NAMES)
def test_a_released_folder_gives_the_same_events_and_has_all_its_pages(name):
    expected = [
        json.loads(line) for line in (RELEASED / f"{name}.jsonl").read_text("utf-8").splitlines()
    ]
    if name == "refactor":  # It gave the first enter before the first change, against the source.
        expected[1:3] = expected[2:0:-1]
    ran = run("trace", RELEASED / name, "--json")
    fields = ("tick", "side", "event", "from", "to", "state", "until")
    assert (ran.status, ran.err) == (0, "")
    assert [{f: row[f] for f in fields if f in row} for row in ran.rows] == expected


@pytest.mark.parametrize("release", ["0.1", "0.2"])
def test_each_releases_text_of_every_lesson_is_kept(release):
    """If this fails after a change to a lesson, add its old text to lessons/released/."""
    for name, digest in json.loads((RELEASED / "texts.json").read_text("utf-8"))[release].items():
        text = texts_of(release).get(LESSONS / name) or (LESSONS / name).read_text("utf-8")
        assert hashlib.sha256(text.encode()).hexdigest()[:16] == digest, name


def hunt(folder, old, release=""):
    text = f'title = "x"\n[hunt]\nlesson = "player"\n{release}\n'
    write(folder, text + f'[[hunt.patch]]\nold = "{old}"\nnew = "pass"\n', "lesson.toml")
    return find_lesson([str(folder)]).programs["right"].main.text


def test_a_hunt_has_the_text_of_its_release_or_else_the_first_that_fits(tmp_path):
    today = (LESSONS / "player/pattern.py").read_text("utf-8")
    assert "and player.grounded" in hunt(tmp_path, "self.player.dust = False")
    assert hunt(tmp_path, "self.player.dust = False", 'release = "0.3"') == today
    assert hunt(tmp_path, "self.current.act()") == today
    with pytest.raises(InputError, match="There is no release '7'"):
        hunt(tmp_path, "self.current.act()", 'release = "7"')


def test_an_old_copy_of_a_lesson_counts_its_change_from_the_old_text(tmp_path):
    shutil.copytree(LESSONS / "add_a_state", tmp_path / "old")
    for side in ("switch", "pattern"):
        write(tmp_path / "old", texts_of("0.2")[LESSONS / f"add_a_state/{side}.py"], f"{side}.py")
    write(tmp_path / "old", 'title = "x"\n[change.duck]\nfrom = "player"\n', "lesson.toml")
    costs = find_lesson([str(tmp_path / "old")]).changes["duck"]
    assert [costs[side].functions_edited for side in ("switch", "pattern")] == [2, 4]
