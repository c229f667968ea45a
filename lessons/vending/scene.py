"""A vending machine: its fields, keys and drawing."""

from lessons import Canvas, Scene

FULL = 2


class Vendor(Scene):
    KEYS = {
        "jump": "coin",
        "action": "choose",
        "down": "refund",
        "left": "refill",
    }

    credit = 0
    cans = FULL
    display = ""
    tray = ""

    def drop_can(self) -> None:
        self.cans -= 1
        self.credit = 0
        self.tray = "can"

    def take_coin(self) -> None:
        self.credit += 1
        self.tray = ""

    def reject_coin(self) -> None:
        self.tray = "coin"

    def return_credit(self) -> None:
        self.credit = 0
        self.tray = "coin"

    def fill(self) -> None:
        self.cans = FULL
        self.tray = ""

    def draw(self, canvas: Canvas) -> None:
        canvas.look_at(0, width=3)
        canvas.box(-1.3, 0, 2.6, 2.4, "firebrick")
        canvas.box(-1.15, 1.8, 2.3, 0.45, "black")
        canvas.text(0, 2.02, self.display, "lime")

        canvas.box(-1.15, 0.8, 1.5, 0.85, "lightcyan")
        for n in range(self.cans):
            x = -0.95 + 0.65 * n
            canvas.box(x, 0.85, 0.42, 0.65, "royalblue")
        for n in range(self.credit):
            y = 1 + 0.45 * n / max(self.credit - 1, 1)
            canvas.circle(0.8, y, 0.19, "gold")

        canvas.box(-1.15, 0.12, 2.3, 0.55, "black")
        if self.tray == "can":
            canvas.box(-0.7, 0.15, 0.65, 0.42, "royalblue")
        elif self.tray == "coin":
            canvas.circle(-0.8, 0.39, 0.19, "gold")
            canvas.text(0.25, 0.39, "back", "gold")
