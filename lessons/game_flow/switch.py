"""Three screens, as strings in an if chain."""

from lessons import CoinGame

SPEED = 4


class Controller:
    def __init__(self, game: CoinGame) -> None:
        self.game = game
        self.state = "start"
        self.next_state: str | None = None
        game.screen = "start"

    def update(self) -> None:
        game = self.game
        if self.next_state is not None:
            if self.state == "play":
                game.vx = 0
            self.state = self.next_state
            self.next_state = None
            if self.state == "play":
                game.new_round()
            game.screen = self.state

        if self.state == "start":
            if game.keys.pressed("action"):
                self.next_state = "play"
        elif self.state == "play":
            game.vx = SPEED * game.keys.axis
            if game.keys.pressed("jump") and game.grounded:
                game.jump()
            if game.time_left <= 0:
                self.next_state = "result"
            if game.keys.pressed("down"):
                self.next_state = "start"
        elif self.state == "result":
            if game.keys.pressed("action"):
                self.next_state = "start"
