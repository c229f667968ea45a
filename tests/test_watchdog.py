"""Code is stuck only if it is."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import pytest

from tests.helpers import STATELAB, controller, recorded, write

pytestmark = pytest.mark.windows
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")


@contextmanager
def started(*arguments):
    """In a process group of its own, as a shell would run it."""
    with subprocess.Popen(
        [*STATELAB, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as process:
        try:
            yield process
        except BaseException:
            with suppress(OSError, AttributeError):
                os.killpg(process.pid, signal.SIGKILL)
            raise


@pytest.mark.parametrize(
    "statement",
    ["sum(range(10**13))", "while True: time.sleep(0.01)", "while True: print(); time.sleep(0.2)"],
)
def test_a_long_call_or_a_polling_loop_is_named(tmp_path, statement, impatient):
    with recorded(write(tmp_path, controller(f"import time\n{statement}")), keys="wait:1") as run:
        assert run.failure.line == 8
        assert "stuck on this line" in run.failure.message


@posix
def test_being_suspended_is_not_being_stuck(tmp_path, impatient):
    file = write(tmp_path, controller("import time; print('now'); time.sleep(0.5)"))
    with started("trace", file, "--keys", "wait:2") as process:
        process.stdout.readline()
        time.sleep(0.3)
        os.killpg(process.pid, signal.SIGSTOP)
        time.sleep(impatient + 1)
        os.killpg(process.pid, signal.SIGCONT)
        assert b"stuck" not in process.stdout.read()
        assert process.wait() == 0


def test_a_slow_reader_is_not_being_stuck(tmp_path, impatient):
    file = write(tmp_path, controller("print('x' * 1000)"))
    with started("trace", file, "--keys", "wait:500") as process:
        process.stdout.readline()
        time.sleep(impatient + 2)
        assert b"stuck" not in process.stdout.read()
        assert process.wait() == 0


@posix
def test_ctrl_c_leaves_no_worker_behind(tmp_path):
    mark = tmp_path / "running"
    slow = controller("time.sleep(2)", f"import time; open({str(mark)!r}, 'w').close()")
    file = write(tmp_path, slow.replace("time.sleep", "__import__('time').sleep"))
    with started("compare", file, file, file, file) as process:
        while not mark.exists():
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)
        process.wait(60)
        with pytest.raises(ProcessLookupError):
            os.killpg(process.pid, 0)


@pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")
def test_an_exception_that_windows_handles_is_no_failure(tmp_path):
    update = """
        import ctypes
        try:
            ctypes.windll.kernel32.RaiseException(0x8001010D, 0, 0, None)
        except OSError:
            pass
    """
    with recorded(write(tmp_path, controller(update)), keys="wait:2") as run:
        assert (run.failure, run.last) == (None, 2)
