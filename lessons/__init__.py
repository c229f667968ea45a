"""The course. Controllers import the scenes from here, for their type hints only."""

from visualizer.world.player import Player
from visualizer.world.scenes import (
    Acrobat,
    CoinGame,
    Enemy,
    Fighter,
    Prey,
)

__all__ = [
    "Acrobat",
    "CoinGame",
    "Enemy",
    "Fighter",
    "Player",
    "Prey",
]
