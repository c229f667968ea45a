"""A game's sound: what comes out, as SDL writes it to a file, and when the game sees it end."""

import array
import sys
import time
import wave

import pytest

from tests.helpers import write
from tests.run.helpers import changes, looped, playing, traced

RATE = 22050
MIXER = f"pygame.mixer.quit()\npygame.mixer.init({RATE}, -16, 1, 256, allowedchanges=0)\n"


def ramp(folder, seconds):
    """A sound in which each sample tells how far in it is: 1000, and 1000 more each second."""
    samples = array.array("h", (1000 + 1000 * n // RATE for n in range(int(seconds * RATE))))
    with wave.open(str(folder / "ramp.wav"), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(samples.tobytes())
    return repr(str(folder / "ramp.wav"))


@pytest.mark.skipif(sys.platform == "win32", reason="SDL locks the file that it writes")
@pytest.mark.parametrize(
    "start",
    [
        "pygame.mixer.Sound({}).play()",
        "pygame.mixer.Sound({}).play(loops=2)",
        "music.load({}); music.play()",
    ],
    ids=["sound", "loop", "music"],
)
def test_sound_is_heard_in_play_and_not_in_a_pause_a_step_or_a_replay(tmp_path, monkeypatch, start):
    output = tmp_path / "output.raw"
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(output))

    def heard():
        """The second of the sound that each sample so far is from, without the silence."""
        data = output.read_bytes()
        return [sample / 1000 - 1 for sample in array.array("h", data[: len(data) & ~1]) if sample]

    def wait_for_output():
        size = output.stat().st_size
        played.until(lambda: output.stat().st_size > size + 8192)

    before = f"{MIXER}music = pygame.mixer.music\n{start.format(ramp(tmp_path, 20))}"
    with playing(looped(tmp_path, "pass", before), is_silent=False) as played:
        played.until(lambda: len(heard()) > RATE / 4 and played.tick > 60)
        played.press("F8")
        wait_for_output()
        until_pause = heard()
        played.press("RIGHT", "RIGHT")
        wait_for_output()
        assert heard() == until_pause and until_pause[0] < 0.05

        played.press("R")
        wait_for_output()
        assert heard() == []
        tick = played.tick
        played.press("F8")
        played.until(heard)
        # In a WAV file, SDL seeks only to whole seconds.
        assert tick // 60 - 0.05 < heard()[0] < tick / 60 + 0.15


@pytest.mark.skipif(sys.platform == "win32", reason="SDL locks the file that it writes")
def test_a_sound_stops_at_its_maxtime_though_the_game_never_asks(tmp_path, monkeypatch):
    output = tmp_path / "output.raw"
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(output))
    before = f"{MIXER}pygame.mixer.Sound({ramp(tmp_path, 1)}).play(loops=-1, maxtime=200)"
    with playing(looped(tmp_path, "pass", before), is_silent=False) as played:
        played.until(lambda: played.tick > 20)
        size = output.stat().st_size
        played.until(lambda: output.stat().st_size > size + 16384)
        samples = output.read_bytes()
    assert any(samples) and not any(samples[-4096:])


WAITS = {
    "any channel": ("sound.play()", "not pygame.mixer.get_busy()", 30),
    "one channel": ("channel = sound.play(loops=1)", "not channel.get_busy()", 60),
    "a fade": ("sound.play(-1); sound.fadeout(250)", "not sound.get_num_channels()", 15),
    "a queue": ("one.set_endevent(END); one.play(sound); one.queue(sound)", "len(ends) == 2", 60),
    "a pause": (
        "one.play(sound); one.pause(); time.sleep(1); one.unpause()",
        "not one.get_busy()",
        30,
    ),
    "music": ("music.play()", "not music.get_busy()", 30),
    "its end": ("music.set_endevent(END); music.play(start=0.25)", "ends", 15),
    "its place": ("music.play(-1)", "music.get_pos() >= 750", 45),
}


@pytest.mark.parametrize(("start", "test", "tick"), WAITS.values(), ids=WAITS)
def test_a_sound_ends_on_the_clock_of_the_game(tmp_path, start, test, tick):
    file = ramp(tmp_path, 0.5)
    before = (
        f"{MIXER}music, one, END, ends = pygame.mixer.music, pygame.mixer.Channel(1), 32900, []\n"
        f"sound = pygame.mixer.Sound({file})\nmusic.load({file})\n{start}"
    )
    frame = f"ends += [e for e in events if e.type == END]\nif {test}: state = 'b'"
    (_, (seen, _)) = changes(traced(looped(tmp_path, frame, before), "wait:70"))
    assert tick <= seen <= tick + 2


def test_a_game_that_waits_for_a_sound_replays_alike(tmp_path):
    frame = "pygame.display.flip()\nwhile pygame.mixer.get_busy(): pass\nstate = 'b'"
    before = f"pygame.mixer.Sound({ramp(tmp_path, 0.4)}).play()"
    with playing(looped(tmp_path, frame, before)) as played:
        played.press("F8")
        time.sleep(0.1)
        played.press("F8")
        played.until(lambda: "A → B" in played.text)
        played.press("F8", "R")
        assert "It went the same way" in played.text
        assert played.changes == [0, 24]


def test_an_arcade_sound_ends_on_the_clock_of_the_game(drawing, tmp_path):
    game = f"""
        import arcade
        class Game(arcade.Window):
            def on_update(self, seconds):
                if not sound.is_playing(player): self.state = "over"
        game, sound = Game(64, 48), arcade.load_sound({ramp(tmp_path, 1)})
        game.state, player = "playing", sound.play(speed=2)
        arcade.run()
    """
    (_, (seen, _)) = changes(traced(write(tmp_path, game), "wait:40"))
    assert 30 <= seen <= 35


def test_a_fast_arcade_sound_goes_on_from_its_own_place(drawing, tmp_path):
    game = f"""
        import arcade
        game, sound = arcade.Window(64, 48), arcade.load_sound({ramp(tmp_path, 20)})
        game.state, player = "playing", sound.play(speed=2)
        def seek(place):
            if player.time > 0.1:
                game.state = "right" if abs(place / player.time - 2) < 0.1 else "wrong"
        player.source.seek = seek
        arcade.run()
    """
    with playing(write(tmp_path, game), is_silent=False) as played:
        played.until(lambda: played.tick > 20)
        played.press("F8", "RIGHT", "F8")
        played.until(lambda: "Playing → " in played.text)
        assert "Playing → Right" in played.text


def test_a_thread_that_reads_the_clock_does_not_move_it(tmp_path):
    """pyglet's thread for sound does, at moments that no replay repeats."""
    frame = """
        first = time.time()
        thread = threading.Thread(target=lambda: [time.time() for _ in range(500)])
        thread.start(); thread.join()
        state = 'moved' if time.time() - first > 1e-4 else 'still'
    """
    assert changes(traced(looped(tmp_path, frame, "import threading"), "wait:1"))[-1][1] == "Still"
