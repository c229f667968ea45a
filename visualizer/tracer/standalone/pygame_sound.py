"""pygame's mixer on the game's clock: a sound ends on the same tick in every run, heard or not.

A game is told what is playing from the tracer's records. SDL gets only what is to be heard now.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

from .clock import GameClock
from .pygame_voices import MixerChannel, MixerMusic, SoundOutput


class PygameSound:
    """A patch for the parts of `pygame.mixer` that start a sound, end it, or ask if it plays."""

    def __init__(self, pygame: Any, clock: GameClock, post: Callable[[Any], None]) -> None:
        self._pygame, self._real = pygame, SimpleNamespace(**vars(pygame.mixer))
        self._output = SoundOutput(pygame, self._real, clock, post)
        self._channels: dict[int, MixerChannel] = {}
        self._music = MixerMusic(self._output, SimpleNamespace(**vars(pygame.mixer.music)))
        self._reserved = 0
        self._patch(pygame.mixer)

    def hush(self, is_quiet: bool) -> None:
        if is_quiet == self._output.is_quiet:
            return
        self._output.is_quiet = is_quiet
        for voice in (*self._channels.values(), self._music):
            with suppress(self._pygame.error):  # The game has closed its mixer.
                voice.update_output()

    def end_due(self) -> None:
        """End the finished sounds that SDL cannot be left to end.

        These have an end event or a queued sound, or were cut short. Other sounds end when the game
        asks about them.
        """
        for voice in (*self._channels.values(), self._music):
            if voice.end_event or voice.queued or voice.is_cut_off:
                voice.end_if_due()

    def _channel(self, number: int) -> MixerChannel:
        if number not in self._channels:
            self._channels[number] = MixerChannel(self._output, number)
        return self._channels[number]

    def _busy(self, sound: object = None) -> list[MixerChannel]:
        channels = (self._channels[number] for number in sorted(self._channels))
        return [c for c in channels if c.get_busy() and sound in (None, c.playing)]

    def _free(self, first: int = 0) -> int | None:
        numbers = range(first, self._real.get_num_channels())
        return next((number for number in numbers if not self._channel(number).get_busy()), None)

    def _patch(self, mixer: Any) -> None:
        ours, real = self, self._real

        class Channel:
            def __init__(self, id: int) -> None:
                self._number = ours._channel(id).number

            def __getattr__(self, name: str) -> Any:
                return getattr(ours._channel(object.__getattribute__(self, "_number")), name)

        class Sound(real.Sound):  # type: ignore[name-defined, misc]
            def play(self, *arguments: Any, **keywords: Any) -> Channel | None:
                if (number := ours._free(ours._reserved)) is None:
                    return None
                channel = Channel(number)
                channel.set_volume(1)
                channel.play(self, *arguments, **keywords)
                return channel

            def stop(self) -> None:
                for channel in ours._busy(self):
                    channel.stop()

            def fadeout(self, time: int) -> None:
                for channel in ours._busy(self):
                    channel.fadeout(time)

            def get_num_channels(self) -> int:
                return len(ours._busy(self))

        def find_channel(force: bool = False) -> Channel | None:
            number = self._free()
            if number is None and force:
                number = min(reversed(self._busy()), key=lambda channel: channel.began).number
            return None if number is None else Channel(number)

        def set_num_channels(count: int) -> None:
            for number in [number for number in self._channels if number >= count]:
                self._channels.pop(number).stop()
            real.set_num_channels(count)

        def set_reserved(count: int) -> Any:
            self._reserved = count
            return real.set_reserved(count)

        def on_all(method: str) -> Callable[..., None]:
            def call(*arguments: Any) -> None:
                for channel in self._busy():
                    getattr(channel, method)(*arguments)

            return call

        def closing(close: Callable[[], None]) -> Callable[[], None]:
            def forget_and_close() -> None:
                self._channels, self._music.playing, self._music.queued = {}, None, None
                close()

            return forget_and_close

        mixer.Sound, mixer.Channel, mixer.find_channel = Sound, Channel, find_channel
        mixer.set_num_channels, mixer.set_reserved = set_num_channels, set_reserved
        mixer.get_busy = lambda: bool(self._busy())
        mixer.quit, self._pygame.quit = closing(mixer.quit), closing(self._pygame.quit)
        for name in ("stop", "pause", "unpause", "fadeout"):
            setattr(mixer, name, on_all(name))
        for name in filter(vars(mixer.music).__contains__, dir(self._music)):
            if not name.startswith("_"):
                setattr(mixer.music, name, getattr(self._music, name))
        for name in {"Sound", "Channel"}.intersection(vars(self._pygame)):  # pygame-ce has both.
            setattr(self._pygame, name, getattr(mixer, name))
