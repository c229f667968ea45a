"""The channels and the music of pygame's mixer, with the methods and end events of its own."""

from __future__ import annotations

import io
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Any

from .clock import POLL, SLACK, GameClock

UNNOTICED = 0.2
"""The most seconds by which SDL may get a sound late, and still play it from its start."""


@dataclass
class SoundOutput:
    """The output that the channels and the music share. `mixer` has pygame's own functions."""

    pygame: Any
    mixer: Any
    clock: GameClock
    post: Callable[[Any], None]
    is_quiet: bool = True


class _Voice:
    """A channel, or the music: it plays one thing at a time, and may have another queued."""

    def __init__(self, output: SoundOutput, real: Any) -> None:
        self._output, self._clock, self._real = output, output.clock, real
        self.playing: Any = None
        self.queued: Any = None
        self.end_event = 0
        self.began = 0.0
        """The sound's start time on the game's clock, plus the time that it has been paused."""
        self._paused_at: float | None = None
        self._loops = self._fade_ms = 0
        self._skipped = 0.0
        """The seconds by which the position in the sound is ahead of the time played."""
        self._cut_at = inf
        self._is_sent = False
        """Whether SDL has the sound. One begun in a replay or a step is sent when play resumes."""

    def get_busy(self) -> bool:
        self._clock.spin(POLL)
        self.end_if_due()
        return self.playing is not None

    def stop(self) -> None:
        while self.playing is not None:
            self._end()
        self._real.stop()

    def fadeout(self, time: int) -> None:
        self.end_if_due()
        self._cut_at = min(self._cut_at, self._played + time / 1000)
        self._real.fadeout(time)

    def pause(self) -> None:
        if self._paused_at is None:
            self._paused_at = self._clock.now
        self.update_output()

    def unpause(self) -> None:
        self.began, self._paused_at = self._clock.now - self._played, None
        self.update_output()

    def set_endevent(self, type: int = 0) -> None:
        self.end_if_due()
        self.end_event = type

    def get_endevent(self) -> int:
        return self.end_event

    def end_if_due(self) -> None:
        if self.playing is not None and (self.is_cut_off or self._has_run_out()):
            if self.is_cut_off:
                self._real.stop()
            self._end()

    def update_output(self) -> None:
        if self._output.is_quiet or self._paused_at is not None:
            self._real.pause()
        elif self._is_sent:
            self._real.unpause()
        elif self.playing is not None and not (self._missed and self._has_run_out()):
            self._send()
            self._is_sent = True
            if self._cut_at < inf and self._missed:
                self._real.fadeout(max(round((self._cut_at - self._played) * 1000), 1))

    @property
    def is_cut_off(self) -> bool:
        """Whether the sound has reached its `maxtime`, or the end of its fade."""
        return self._played >= self._cut_at

    @property
    def _played(self) -> float:
        return (self._clock.now if self._paused_at is None else self._paused_at) - self.began

    @property
    def _missed(self) -> float:
        return self._played if self._played > UNNOTICED else 0

    @property
    def _length_with_loops(self) -> float:
        return float(self.playing.get_length() * (self._loops + 1))

    def _has_run_out(self) -> bool:
        return self._loops >= 0 and self._played + self._skipped >= self._length_with_loops

    def _begin(self, playing: Any, loops: int = 0, fade_ms: int = 0, skipped: float = 0) -> None:
        self._real.stop()
        self.playing, self._loops, self._fade_ms, self._skipped = playing, loops, fade_ms, skipped
        self.began, self._paused_at, self._cut_at, self._is_sent = self._clock.now, None, inf, False
        self.update_output()

    def _end(self, **fields: int) -> None:
        self.playing, queued, self.queued = None, self.queued, None
        if self.end_event:
            self._output.post(self._output.pygame.event.Event(self.end_event, fields))
        if queued:
            self._begin(*queued)

    def _send(self) -> None:
        raise NotImplementedError


class MixerChannel(_Voice):
    """A stand-in for `pygame.mixer.Channel`."""

    def __init__(self, output: SoundOutput, number: int) -> None:
        super().__init__(output, output.mixer.Channel(number))
        self.number = number

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def play(self, Sound: Any, loops: int = 0, maxtime: int = 0, fade_ms: int = 0) -> None:
        if not isinstance(Sound, self._output.mixer.Sound):
            self._real.play(Sound)  # pygame says what is wrong.
        super().stop()
        self._begin(Sound, loops, fade_ms)
        self._cut_at = maxtime / 1000 if maxtime > 0 else inf

    def stop(self) -> None:
        if self.queued and getattr(self._output.pygame, "IS_CE", False):
            self._end()  # It goes on to the queued sound.
        else:
            super().stop()

    def queue(self, sound: Any) -> None:
        if self.get_busy():
            self.queued = (sound,)
        else:
            self.play(sound)

    def get_sound(self) -> Any:
        return self.playing if self.get_busy() else None

    def get_queue(self) -> Any:
        return self.queued[0] if self.get_busy() and self.queued else None

    def _end(self, **fields: int) -> None:
        super()._end(code=self.number)

    def _send(self) -> None:
        sound, mixer, maxtime = self.playing, self._output.mixer, -1
        if self._missed and (length := sound.get_length()):
            # SDL cannot seek in a sound, so it gets a copy that begins at the right place.
            rate, bits, channels = mixer.get_init()
            start = int(self._missed % length * rate) * channels * (abs(bits) // 8)
            raw = sound.get_raw()
            sound = mixer.Sound(buffer=raw[start:] + (raw[:start] if self._loops else b""))
            sound.set_volume(self.playing.get_volume())
            if self._loops > 0:
                maxtime = max(round((self._length_with_loops - self._missed) * 1000), 1)
        self._real.play(sound, self._loops, maxtime, self._fade_ms)


class _Track:
    """A piece of music. Its length is found only when needed, since that means decoding it all."""

    def __init__(self, mixer: Any, file: Any, namehint: str) -> None:
        self._mixer, self.namehint = mixer, namehint
        self._file = file.read() if hasattr(file, "read") else os.path.abspath(os.fsdecode(file))

    def open(self) -> Any:
        return io.BytesIO(self._file) if isinstance(self._file, bytes) else self._file

    def get_length(self) -> float:
        return self._length

    @cached_property
    def _length(self) -> float:
        with suppress(RuntimeError):  # Only the system can play it, as with MIDI on Windows.
            return float(self._mixer.Sound(self.open()).get_length())
        return inf


class MixerMusic(_Voice):
    """A stand-in for `pygame.mixer.music`."""

    _loaded: _Track | None = None

    def load(self, filename: Any, namehint: str = "") -> None:
        self._drop()
        self._load(_Track(self._output.mixer, filename, namehint))

    def unload(self) -> None:
        self._drop()
        self._loaded = None
        self._real.unload()

    def play(self, loops: int = 0, start: float = 0, fade_ms: int = 0) -> None:
        if not self._loaded:
            self._real.play()  # pygame says what is wrong.
        queued = self.queued
        self._drop()
        self._begin(self._loaded, loops, fade_ms, start)
        self.queued = queued

    def queue(self, filename: Any, namehint: str = "", loops: int = 0) -> None:
        self.end_if_due()
        track = _Track(self._output.mixer, filename, namehint)
        track.get_length()  # A file that is missing is an error now, and not when its turn comes.
        self.queued = (track, loops)

    def stop(self) -> None:
        self.queued = None
        super().stop()

    def fadeout(self, time: int) -> None:
        super().fadeout(time)
        self.queued = None

    def get_busy(self) -> bool:
        return super().get_busy() and self._paused_at is None

    def get_pos(self) -> int:
        return int(self._played * 1000) if super().get_busy() else -1

    def set_pos(self, pos: float) -> None:
        self._skipped = pos - self._played
        if self._is_sent:
            self._real.set_pos(pos)

    def rewind(self) -> None:
        self._skipped = -self._played
        self._real.rewind()

    def end_if_due(self) -> None:
        is_heard = self._is_sent and not self._output.is_quiet and self._paused_at is None
        if self.playing and is_heard and self._loops >= 0 and self.playing.get_length() == inf:
            self._cut_at = self._cut_at if self._real.get_busy() else 0
        super().end_if_due()

    def _drop(self) -> None:
        """Stop the music, after waiting for any fade, as SDL does before it plays another."""
        if self.playing and self._cut_at < inf and self._paused_at is None:
            self._clock.wait(self._cut_at - self._played + SLACK)
            self.end_if_due()
        self._real.stop()
        self.playing = self.queued = None

    def _load(self, track: _Track) -> None:
        self._real.load(track.open(), *filter(None, [track.namehint]))
        self._loaded = track

    def _begin(self, playing: Any, loops: int = 0, fade_ms: int = 0, skipped: float = 0) -> None:
        if playing is not self._loaded:
            self._load(playing)
        super()._begin(playing, loops, fade_ms, skipped)

    def _send(self) -> None:
        place, rounds = self._missed + self._skipped, 0.0
        if self._missed:
            rounds, place = divmod(place, self.playing.get_length())
        loops = max(self._loops - int(rounds), -1)
        try:
            self._real.play(loops, place, self._fade_ms)
        except (self._output.pygame.error, NotImplementedError):  # It cannot seek in this kind.
            self._real.play(loops, 0, self._fade_ms)
