"""Two zombies, and a key to stun each."""

from lessons import Canvas, Entity, Scene


class Zombie(Entity):
    color = "gray"
    pose = "stand"


class Yard(Scene):
    KEYS = {"left": "stun A", "right": "stun B"}

    def __init__(self) -> None:
        super().__init__()
        self.a = Zombie()
        self.b = Zombie()

    def draw(self, canvas: Canvas) -> None:
        canvas.look_at(0, width=4)
        canvas.label_at(0, 2.6)
        canvas.landscape()
        for x, name, zombie in (
            (-0.7, "A", self.a),
            (1.1, "B", self.b),
        ):
            canvas.zombie(x, zombie.color, pose=zombie.pose)
            canvas.text(x, 1.8, name)
