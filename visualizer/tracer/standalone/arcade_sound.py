"""pyglet's sound on the game's clock: it ends on the same tick in every run, heard or not."""

from __future__ import annotations

from contextlib import suppress
from types import SimpleNamespace
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

from .clock import GameClock

LATENCY = 0.04
"""Seconds that a sound is given to leave the sound card, since its end deletes the output."""


class ArcadeSound:
    """A patch that can silence pyglet's players, and ends sounds on the game's clock."""

    def __init__(self, pyglet: Any, clock: GameClock) -> None:
        media, self._loop = pyglet.media, pyglet.app.platform_event_loop
        self._is_quiet = True
        self._players: WeakKeyDictionary[Any, None] = WeakKeyDictionary()
        self._told: WeakSet[Any] = WeakSet()
        media.player.time = SimpleNamespace(perf_counter=clock.read)
        events = media.drivers.base.MediaEvent
        create, post = media.Player._create_audio_player, events.sync_dispatch_to_player

        def create_held_back(player: Any) -> None:
            create(player)
            if output := player._audio_player:
                self._players[player], play = None, output.play
                output.play = lambda: self._is_quiet or play()

        def post_unless_end(event: Any, player: Any) -> None:
            if event.event != "on_eos" or not _has_length(player):
                post(event, player)

        media.Player._create_audio_player = create_held_back
        events.sync_dispatch_to_player = post_unless_end

    def hush(self, is_quiet: bool) -> None:
        if is_quiet == self._is_quiet:
            return
        self._is_quiet = is_quiet
        for player in self._playing():
            output = player._audio_player
            output.stop()
            if not is_quiet:
                # The game's clock may have moved on, in a replay or a step.
                with suppress(Exception):  # Its source cannot seek.
                    player.source.seek(player.time * player.pitch)
                    player.last_seek_time = player.time
                    output.clear()
                    output.prefill_audio()
                output.play()

    def end_due(self) -> None:
        """Post an end event for each sound that has run out. The game's loop dispatches it."""
        due = [player for player in self._playing() if _has_run_out(player)]
        for player in due:
            if player not in self._told:
                self._loop.post_event(player, "on_eos")
        self._told = WeakSet(due)

    def _playing(self) -> list[Any]:
        return [player for player in self._players if player.playing and player._audio_player]


def _has_run_out(player: Any) -> bool:
    return _has_length(player) and (player.time - LATENCY) * player.pitch >= player.source.duration


def _has_length(player: Any) -> bool:
    return player.source is not None and player.source.duration is not None
