import gc
import os
import shutil
import signal
import sys
from contextlib import nullcontext

import pytest
from hypothesis import HealthCheck, settings

from tests.helpers import need, statelab
from tests.in_process import in_this_process
from visualizer.course.catalogue import find_lesson
from visualizer.course.classroom import Classroom
from visualizer.watchdog import PATIENCE, WAIT_SECONDS
from visualizer.world.keys import parse_script

LOGIC = ("analysis", "course", "lessons", "run", "tracer", "ui")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A background job starts with Ctrl+C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_xdist_auto_num_workers():
    """One more than the cores, since many tests wait for a clock or for another process."""
    return (os.cpu_count() or 1) + 1


def pytest_collection_finish():
    """Spare the collector the tests' own objects, and run it as seldom as a worker does."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def needs():
    """Skip a test when a program is missing, but never in CI on Linux."""

    def check(*programs):
        for program in programs:
            if sys.platform != "linux" and not shutil.which(program):
                pytest.skip(f"needs {program}")
            need(shutil.which(program), f"needs {program}")

    return check


@pytest.fixture(scope="session")
def drawing(tmp_path_factory):
    """Skip a test when this machine has no OpenGL at all, but never in CI."""
    result = statelab("export", "player", "-o", tmp_path_factory.mktemp("gl") / "probe.png")
    need("OpenGL" not in result.stderr, result.stderr.strip())


@pytest.fixture(scope="module")
def playwright():
    """For one module at a time, since Playwright keeps an event loop running meanwhile."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="module")
def browser(needs, playwright):
    needs("chromium")
    return playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def firefox(needs, playwright):
    needs("firefox-esr")
    program = shutil.which("firefox-esr")
    return playwright.firefox.launch(channel="moz-firefox", executable_path=program)


@pytest.fixture(autouse=True)
def host(request):
    """Record controllers in this process for the tests of logic, unless one asks for workers."""
    marks = {mark.name for mark in request.node.iter_markers()}
    is_logic = request.path.parent.name in LOGIC and not marks & {"workers", "windows"}
    is_logic &= "impatient" not in request.fixturenames
    with in_this_process() if is_logic else nullcontext():
        yield


@pytest.fixture
def impatient(monkeypatch):
    """Give stuck code a quarter of its usual time. The value is the seconds that it may wait."""
    monkeypatch.setenv(PATIENCE, "0.25")
    return WAIT_SECONDS * 0.25


@pytest.fixture
def open_room():
    rooms = []

    def open_room(*target, keys=None):
        script = None if keys is None else parse_script(keys)
        rooms.append(Classroom(find_lesson([str(name) for name in target]), script))
        rooms[-1].run.record()
        return rooms[-1]

    yield open_room
    for room in rooms:
        room.close()
