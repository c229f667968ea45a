"""Measurements that each need a fresh process: python -m tests.benchmarks.probes NAME."""

import json
import os
import statistics
import sys
import time
from pathlib import Path

SIZE = (1920, 1080)
FRAMES = 1800


def open_window(*target, keys=None):
    from visualizer.course.catalogue import find_lesson
    from visualizer.course.classroom import Classroom
    from visualizer.ui.display import opengl
    from visualizer.ui.lesson_view import LessonView

    room = Classroom(find_lesson(target), keys)
    with opengl(on_screen=True):
        from visualizer.ui.window import Window

        room.limit_waits()
        window = Window(LessonView(room), SIZE)
    room.preparation.wait()
    return window


def family():
    """This process and its workers."""
    tasks = Path(f"/proc/{os.getpid()}/task").iterdir()
    return [
        os.getpid(),
        *(pid for task in tasks for pid in (task / "children").read_text().split()),
    ]


def cpu_seconds():
    stats = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in family())
    return sum(int(stat[11]) + int(stat[12]) for stat in stats) / os.sysconf("SC_CLK_TCK")


def megabytes():
    pages = sum(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in family())
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def time_frames(frame, count=FRAMES):
    """In milliseconds."""
    for number in range(120):
        frame(number)
    main, began = [], cpu_seconds()
    for number in range(count):
        start = time.thread_time()
        frame(number)
        main.append((time.thread_time() - start) * 1000)
    whole = (cpu_seconds() - began) / count * 1000
    slowest = statistics.mean(sorted(main)[-count // 100 :])
    return {"whole": whole, "median": statistics.median(main), "slowest": slowest}


def live(window):
    """A frame of live play, on the keys of the lesson's demo."""
    playback, demo = window.room.playback, window.room.lesson.demo
    playback.play()
    playback.hold(1)

    def frame(number):
        window.dispatch_events()
        playback.hold(demo[number % len(demo)])
        window.advance(1 / 60)

    return frame


def empty():
    import arcade

    window = arcade.Window(*SIZE, antialiasing=False)

    def frame(_number):
        window.dispatch_events()
        window.clear()
        window.flip()

    return time_frames(frame)


def playing(*target):
    return time_frames(live(open_window(*target)))


def glance(*target):
    return time_frames(live(open_window(*target)), FRAMES // 6)


def time_steps(window, back="B", forward="N"):
    """From the key to the finished picture, by the clock."""
    from pyglet.window import key

    window.room.playback.pause()
    times = []
    for symbol in ([getattr(key, back)] * 8 + [getattr(key, forward)] * 8) * 8:
        start = time.perf_counter()
        window.on_key_press(symbol, 0)
        window.ctx.finish()
        times.append((time.perf_counter() - start) * 1000)
    return statistics.median(times)


def hour():
    from visualizer.playback.steps import Cursor

    window = open_window("player")
    window.room.playback.patience = None
    run, demo, result = window.room.run, window.room.lesson.demo, {}
    time_frames(live(window), 100)
    start = megabytes()
    for name, ticks in (("minute", 3600), ("hour", 216_000 - 1100)):
        run.keys += (demo * (ticks // len(demo) + 1))[: ticks - len(run.keys)]
        window.room.playback.seek(Cursor(ticks))
        result[name] = time_frames(live(window), 900) | {"step": time_steps(window)}
        result[name]["tick"] = time_steps(window, "LEFT", "RIGHT")
    return result | {"megabytes": megabytes() - start}


def idle():
    """Percent of one core, paused, in the real event loop."""
    import pyglet

    window = open_window("player")
    window.room.watch()
    window.room.playback.pause()
    marks = []
    for seconds in (2, 12):
        pyglet.clock.schedule_once(lambda _: marks.append(cpu_seconds()), seconds)
    pyglet.clock.schedule_once(lambda _: pyglet.app.exit(), 12.1)
    window.run()
    window.room.close()
    return (marks[1] - marks[0]) * 10


def reload(folder, how="save"):
    """Seconds from a save, or a click on a line, to the new picture at the demo's end."""
    from visualizer.course.what_if import SideLine
    from visualizer.playback.steps import Cursor

    window = open_window(folder)
    import pyglet

    room, file, saves, times = window.room, Path(folder, "pattern.py"), [], []
    room.watch()
    room.playback.seek(Cursor(len(room.run.keys)))

    def save(_seconds):
        saves.append((room.run, time.perf_counter()))
        if how == "save":
            file.write_text(f"{file.read_text()}# {len(saves)}\n")
        else:
            line = (93, 95, 64, 50, 69)[len(saves) - 1]
            window.panels.view.on.switch_line(SideLine("pattern", str(file), line))
            window.on_expose()

    def show(show=window.show):
        show()
        if len(times) < len(saves) and room.run is not saves[-1][0]:
            window.ctx.finish()
            times.append(time.perf_counter() - saves[-1][1])

    window.show = show
    # Long enough for "Reloaded." to go, so that each save finds the window idle.
    pyglet.clock.schedule_interval(save, 5.03)
    pyglet.clock.schedule_once(lambda _: pyglet.app.exit(), 29)
    window.run()
    room.close()
    assert len(times) == 5
    return statistics.median(times)


def first_frame(which, *options):
    """Ends the process at the first flip, having printed the time."""

    def report(window):
        window.ctx.finish()
        print(time.time(), flush=True)
        os._exit(0)

    if which == "empty":
        import arcade

        window = arcade.Window(*SIZE, antialiasing=False)
        window.clear()
        window.flip()
        report(window)

    from visualizer.cli import main
    from visualizer.course.classroom import Classroom

    # The command starts to watch files once its first frame is shown.
    Classroom.watch = lambda _room: report(sys.modules["arcade"].get_window())
    sys.argv = ["statelab", "--size", "1920x1080", *options]
    main()


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
