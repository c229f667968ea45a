"""Pausing, stepping and replaying a real game, through the panels but with no window."""

import time
from concurrent.futures import Future
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image

from tests.helpers import statelab, write
from tests.run.helpers import SCENES, Played, line_of, live, looped, playing
from tests.ui.test_screen import texts
from visualizer.hosts.game.pictures import GamePicture, KeptPictures
from visualizer.ui.desktop import first_size
from visualizer.ui.game_view import GameView
from visualizer.ui.screen import Screen
from visualizer.ui.shapes import Text


def test_stepping_back_shows_each_transition_with_its_picture_and_runs_nothing():
    with playing(SCENES) as played:
        played.play_for(3)
        played.press("RETURN")
        played.until(lambda: "Menu → Level" in played.text)
        played.press("RIGHT", hold=True)
        played.until(lambda: "Stand → Run" in played.text)
        played.press("F8")
        last = played.game.run.last
        played.playback.follow("Control.scene")
        played.press("B")
        assert "Menu.exit, swap, Level.enter" in played.text and "# menu is done" in played.text
        assert played.corner == "g"
        played.press("LEFT")
        assert (played.corner, played.game.run.last) == ("b", last)

        played.playback.follow("Player.state")
        played.press("END", "RIGHT", "RIGHT")
        assert played.game.run.last == last + 2 and "Stand → Run" in played.text
        played.press("T", "F8")  # The key was let go of meanwhile.
        played.until_paused()
        assert "Run → Stand" in played.text


def test_many_instances_have_counts_and_one_can_be_followed():
    with playing(SCENES) as played:
        played.press("RETURN")
        played.until(lambda: "3 instances" in played.text)
        played.press("F8", "I", "I", "N")
        played.until_paused()
        assert "following #1, one of 3" in played.text
        assert "Slime.state #1: Sit → Hop" in played.text and "ticks = 150" in played.text
        assert "1 other" in played.text or "2 others" in played.text
        played.playback.follow("Slime.state")
        assert "×2" in played.text and "×1" in played.text


def test_the_timeline_has_a_band_for_each_stay_and_a_click_goes_to_its_tick(tmp_path):
    frame = "n += 1\nif n == 40: state = 'walking'\nif n == 80: state = 'sleeping'"
    with playing(looped(tmp_path, frame, "n = 0")) as played:
        played.play_for(120)
        played.press("F8")
        layers, band = played.screen.layers(1280, 720), played.screen.regions.timeline
        shapes = (shape for layer in layers if layer.clip == band for shape in layer.shapes)
        names = {shape.text: shape for shape in shapes if isinstance(shape, Text)}
        assert list(names) == ["state", "A", "Walking", "Sleeping"]
        played.screen.press(names["Walking"].x, names["Walking"].y)
        assert 39 <= played.tick < 79


def test_the_clock_stands_still_in_a_pause(tmp_path):
    frame = "if time.time() - last > 0.5 or clock.get_time() > 500: state = 'b'\nlast = time.time()"
    with playing(looped(tmp_path, frame, "last = time.time()")) as played:
        played.play_for(3)
        played.press("F8")
        time.sleep(0.7)
        played.press("F8")
        played.play_for(5)
        assert played.changes == [0]


def test_a_state_that_only_the_run_shows_is_added(tmp_path):
    frame = "for e in events:\n    if e.type == pygame.KEYDOWN: state = pygame.key.name(e.key) * 3"
    with playing(looped(tmp_path, frame)) as played:
        played.press("Q")
        played.until(lambda: "A → Qqq" in played.text)
        machine = played.game.run.history.machines["state"]
        assert [(e.source, e.target) for e in machine.edges if e.learnt] == [("A", "Qqq")]


def test_a_crash_is_mended_by_a_save_and_one_key(tmp_path):
    file = write(tmp_path, SCENES.read_text(), "game.py")
    with playing(file) as played:
        played.press("RETURN")
        played.play_for(5)
        played.press("X")
        played.until_paused()
        game, crashed, run = played.game, played.tick, played.game.run
        line = line_of(file, "raise ValueError")
        assert f"game.py, line {line}: ValueError: no such move" in played.text
        assert "3 instances" in played.text
        played.press("B")
        assert "Menu → Level" in played.text
        played.press("END")

        file.write_text(SCENES.read_text().replace('raise ValueError("no such move")', "if:"))
        played.until(lambda: game.is_saved)
        assert game.run is run
        played.press("R")
        assert "SyntaxError" in played.text and not game.is_over
        mended = "self.player.change(Run())"
        file.write_text(SCENES.read_text().replace('raise ValueError("no such move")', mended))
        played.press("R")
        assert (played.tick, game.run.failure) == (crashed, None)
        assert "on the new code" in played.text
        assert "Run" in [t.target for t in game.run.history.ticks[crashed].transitions]


@pytest.mark.parametrize(
    ("before", "said"),
    [
        ("state = str(random.random())", "It went the same way"),
        ("state = 'again' if os.path.exists(SAVED) else 'first'", "another way: from tick 0 on"),
        ("screen.fill('red' if os.path.exists(SAVED) else 'blue')", "the picture differs"),
    ],
)
def test_a_replay_of_unchanged_code_says_how_it_went(tmp_path, before, said):
    before = f"import os\nSAVED = __file__ + '.save'\n{before}\nopen(SAVED, 'w').close()"
    frame = "if pygame.key.get_pressed()[pygame.K_k]: state = random.choice('xyz')"
    with playing(looped(tmp_path, frame, before)) as played:
        played.press("K", hold=True)
        played.play_for(20)
        played.press("F8")
        tick = played.tick
        played.press("R")
        assert played.tick == tick and said in played.text


def test_pictures_stay_within_their_budget_and_transitions_keep_theirs():
    pictures = KeptPictures(budget=400_000)
    noise = Image.effect_noise((480, 60), 30).convert("RGB").tobytes("raw", "RGBX")
    for tick in range(600):
        pictures.keep(GamePicture(tick, (480, 60), (480, 60), noise), is_eventful=tick % 10 == 0)
        assert pictures.size <= 400_000
    assert {*range(0, 600, 10), 599} <= set(pictures.ticks)
    assert pictures.at(0).size[0] < pictures.at(590).size[0] == 480


def test_a_program_with_no_game_loop_gets_a_message(drawing, tmp_path):
    script = write(tmp_path, "state = 'a'")
    result = statelab("run", script, "-o", tmp_path / "out.png")
    assert (result.returncode, "c.py has no game loop" in result.stderr) == (2, True)
    assert list(tmp_path.iterdir()) == [script]


def test_a_gif_shows_the_game_at_true_speed(drawing, tmp_path):
    result = statelab("run", SCENES, "--keys", "wait:10 enter:20", "-o", tmp_path / "out.gif")
    assert result.returncode == 0, result.stderr
    with Image.open(tmp_path / "out.gif") as gif:
        colors, length = [], 0
        for number in range(gif.n_frames):
            gif.seek(number)
            pixel, length = gif.convert("RGB").getpixel((300, 60)), length + gif.info["duration"]
            colors.append("rgb"[pixel.index(max(pixel))])
    assert (colors[0], colors[-1]) == ("b", "g") and 500 <= length <= 600


def test_a_tap_within_one_frame_is_seen_by_a_game_that_polls(tmp_path):
    with playing(
        looped(tmp_path, "if pygame.key.get_pressed()[pygame.K_k]: state = 'b'")
    ) as played:
        played.press("K")
        played.until(lambda: "A → B" in played.text)


def test_a_crashed_game_leaves_no_folder_even_if_the_window_is_ended_outright(tmp_path):
    with closing(live(looped(tmp_path, "1 / (pygame.time.get_ticks() < 50)"))) as game:
        folder, played = Path(game.run.process._folder), Played(game)
        assert folder.exists()
        game.playback.play()
        played.until(lambda: game.run.failure and not folder.exists())
        assert "ZeroDivisionError" in played.text


def test_a_large_graph_has_the_labels_of_the_active_state(tmp_path):
    ways = [(at, (at + step) % 12, f"n == {at}.{step}") for at in range(12) for step in (1, 2)]
    frame = "\n".join(f"if state == 's{a}' and {test}: state = 's{b}'" for a, b, test in ways)
    file = looped(tmp_path, frame.replace("n == 0.", "n == 99."), "state, n = 's0', 0")
    with closing(live(file)) as game:
        text = Played(game).text
    assert "n == 99.1" in text and "n == 99.2" in text


def test_three_small_machines_fit_the_window_on_a_screen_of_720_lines():
    with playing(SCENES) as played:
        played.press("RETURN")
        played.until(lambda: "3 instances" in played.text)
        played.screen.layers(*first_size(1280, 720, 1))
        assert len(played.screen.column.shown) == 3


def test_a_machine_that_keeps_changing_is_shown_before_those_that_changed_once(tmp_path):
    names = [f"{word}_state" for word in ("a", "b", "c", "d", "z")]
    frame = "".join(
        f"if {name} == 'in' and n == {n}: {name} = 'on'\n" for n, name in enumerate(names)
    )
    frame += "if z_state == 'on' and n == 6: z_state = 'in'\nn += 1"
    with playing(looped(tmp_path, frame, f"n = 0\n{' = '.join(names)} = 'in'")) as played:
        played.play_for(10)
        assert "z_state" in played.text
        assert "z_state" in played.screen.column.shown


def test_a_graph_is_scaled_to_its_panel_until_it_is_laid_out_again():
    class Stalling:
        is_stalled = False

        def submit(self, function, *arguments):
            future = Future()
            self.is_stalled or future.set_result(function(*arguments))
            return future

    def zoom(width):
        return min(layer.zoom for layer in screen.layers(width, 720))

    with closing(live(SCENES)) as game:
        screen = Screen(GameView(game), executor=(executor := Stalling()))
        zoom(1280)
        executor.is_stalled = True
        assert zoom(1280) == 1 and zoom(800) == pytest.approx(0.62, abs=0.05)


def test_a_click_on_a_state_selects_it_until_the_next_step():
    with playing(SCENES) as played:
        played.play_for(5)
        played.press("F8")
        played.until(lambda: "Level" in played.text)
        screen = played.screen
        graph = screen.column.shown["Control.scene"]
        screen.press(
            *next(r.centre for t, _, r in texts(screen) if t.text == "Level" and graph.overlap(r))
        )
        assert (screen.view.frame().picked, played.playback.machine) == ("Level", "Control.scene")
        played.press("LEFT")
        assert screen.view.frame().picked is None
