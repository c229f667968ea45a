"""Whole commands, in folders named as students name them."""

import os
import subprocess
import sys
import zipfile

import pytest
from PIL import Image

from tests.helpers import ROOT, STATELAB, controller, json_lines, shell_words, statelab, write
from tests.run.helpers import looped
from visualizer.hosts.game.interpreter import find_python

pytestmark = pytest.mark.windows


@pytest.fixture
def desktop(tmp_path):
    (folder := tmp_path / "デスクトップ 바탕 화면").mkdir()
    return folder


@pytest.fixture
def temp(desktop, monkeypatch):
    (folder := desktop / "一時").mkdir()
    for name in ("TMPDIR", "TEMP", "TMP"):
        monkeypatch.setenv(name, str(folder))
    return folder


def test_a_copy_is_compared_and_its_printed_command_works(desktop):
    folder = "表示 [1] $x"  # In Shift JIS, the second byte of 表 is a backslash.
    assert statelab("new", folder, "--from", "hunt-landing", cwd=desktop).returncode == 0
    compared = statelab("compare", folder + os.sep, cwd=desktop)
    assert compared.returncode == 1
    command = shell_words(compared.stdout.partition("See it: ")[2].splitlines()[0])
    traced = statelab("trace", *command[1 : command.index("--tick")], cwd=desktop)
    assert "The sides first differ" in traced.stdout


def test_a_hang_is_named_with_its_file(desktop, impatient):
    file = write(desktop, controller("import time; time.sleep(600)"), "課題 1.py")
    last = json_lines(statelab("trace", file, "--keys", "wait:1", "--json"))[-1]
    assert (last["file"], last["line"], last["message"][:5]) == (str(file), 7, "stuck")


def test_a_pipe_in_a_narrow_code_page_stops_nothing(desktop):
    file = write(
        desktop, controller("if go:\n print('待機'); self.state = '걷기'", "global go; go = 1")
    )
    narrow = os.environ | {"PYTHONIOENCODING": "cp1252"}
    traced = subprocess.run([*STATELAB, "trace", file], env=narrow, capture_output=True)
    assert (traced.returncode, b"\\uac77\\uae30" in traced.stdout) == (0, True)
    dot = subprocess.check_output([*STATELAB, "graph", file, "--format", "dot"], env=narrow)
    assert "걷기" in dot.decode()


def test_an_export_replaces_its_file_and_leaves_no_other(desktop, drawing):
    picture = write(desktop, "old", "スライド 1.png")
    assert statelab("export", "enemy", "--page", "3", "-o", picture).returncode == 0
    with Image.open(picture) as image:
        assert image.size == (1280, 720) and len(image.getcolors(1 << 24)) > 1000
    assert list(desktop.iterdir()) == [picture]


def test_marking_takes_names_that_windows_refuses_and_leaves_no_copy(desktop, temp, impatient):
    with zipfile.ZipFile(desktop / "提出 1.zip", "w") as archive:
        archive.writestr("CON/aux.py", controller("pass"))
        archive.writestr("山田: 太郎?/pattern.py", controller("import time; time.sleep(600)"))
        for name in ("con.txt", "notes?.txt", "a./b.txt"):
            archive.writestr(f"山田: 太郎?/{name}", "not for the console")
    marked = statelab("mark", "refactor", "提出 1.zip", "-o", "成績", "--json", cwd=desktop)
    rows = [(row["student"], row["verdict"]) for row in json_lines(marked)]
    assert rows == [("CON", "different"), ("山田: 太郎?", "error")]
    assert sorted(os.listdir(desktop / "成績/feedback")) == ["_CON.txt", "山田_ 太郎_.txt"]
    assert list(temp.iterdir()) == []


def test_a_file_in_other_capitals_does_not_replace_the_reference(desktop):
    write(desktop, "import switch\nraise ValueError(hasattr(switch, 'mine'))", "class/a/pattern.py")
    write(desktop, "mine = 1", "class/a/Switch.py")
    [row] = json_lines(statelab("mark", "refactor", desktop / "class", "--json"))
    assert "ValueError: False" in row["message"]


# Like Ctrl+C on Windows, `interrupt_main` wakes no wait: it is seen only when the wait ends.
INTERRUPTED = """
import _thread, os, threading, time
from visualizer.cli import main

def interrupt():
    while not os.path.exists("running"):
        time.sleep(0.05)
    _thread.interrupt_main()

threading.Thread(target=interrupt, daemon=True).start()
main()
"""


@pytest.mark.parametrize(
    "command",
    ["compare c.py c.py c.py", "check c.py", "trace c.py --keys wait:9999", "mark refactor class"],
)
def test_ctrl_c_stops_a_command_that_would_take_hours(desktop, temp, command):
    running = repr(str(desktop / "running"))
    slow = controller(f"import time; open({running}, 'w').close(); time.sleep(1)")
    for name in ("c.py", "class/a/pattern.py"):
        write(desktop, slow, name)
    stopped = subprocess.run(
        [sys.executable, "-P", "-c", INTERRUPTED, *command.split()],
        cwd=desktop,
        capture_output=True,
        timeout=120,
    )
    assert (stopped.returncode, stopped.stderr.strip()) == (1, b"Aborted!")
    assert list(temp.iterdir()) == []


def test_a_busy_worker_ends_with_its_parent(desktop):
    endless = """
        import time

        def answer(request, watchdog):
            print("busy", flush=True)
            time.sleep(120)
            yield
    """
    write(desktop, endless, "endless.py")
    parent = (
        "import os; from visualizer.worker import Worker\n"
        "worker = Worker('endless'); worker.send(1); input(); os._exit(0)"
    )
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (desktop, ROOT)))}
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", parent], env=env, **pipes) as process:
        assert process.stderr.readline().strip() == b"busy"
        # The worker shares this stream, which so ends only when the worker does.
        assert process.communicate(b"\n", timeout=60)[1] == b""


def test_a_handout_holds_a_lessons_own_words(desktop):
    write(desktop, controller("self.state = '걷기'  # 待機"), "授業 1/課題.py")
    assert statelab("export", "授業 1/課題.py", "-o", "配布 1.html", cwd=desktop).returncode == 0
    page = (desktop / "配布 1.html").read_text("utf-8")
    assert "걷기" in page and "待機" in page


def test_a_game_is_photographed_and_leaves_no_folder(desktop, drawing, temp):
    game = looped(desktop / "私の game", "screen.fill((255, 0, 0)); state = 'b'")
    ran = statelab("run", game, "--keys", "wait:5", "-o", desktop / "画面.png")
    assert (ran.returncode, ran.stderr, list(temp.iterdir())) == (0, "", [])
    with Image.open(desktop / "画面.png") as image:
        assert (255, 0, 0) in (colour for count, colour in image.getcolors(1 << 24) if count > 2000)


def test_an_environment_from_another_system_is_passed_over(desktop, monkeypatch):
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(desktop)
    write(desktop, "", "venv/pyvenv.cfg")
    write(desktop, "", "venv/bin/python" if os.name == "nt" else "venv/Scripts/python.exe").chmod(
        0o755
    )
    assert find_python(None, desktop) == sys.executable
    assert find_python(sys.executable.removesuffix(".exe"), desktop) == sys.executable
