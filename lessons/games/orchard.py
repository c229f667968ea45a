"""Orchard: pick up all the gems, and avoid the bees.

It has three machines, each written in another way: the
scenes are Arcade views, the robot's states are objects, and
a bee's state is an Enum member that it switches on.
"""

from __future__ import annotations

import math
import random
from enum import Enum, auto

import arcade
from arcade import key

WIDTH, HEIGHT, GROUND = 800, 450, 64
SPEED, JUMP_SPEED, GRAVITY = 5, 17, 0.8
ART = ":resources:images/"
ROBOT = ART + "animated_characters/robot/robot_"
SKY = (44, 66, 104)


class RobotState:
    def enter(self, robot: Robot) -> None:
        pass

    def update(self, robot: Robot) -> None:
        pass


class Idle(RobotState):
    def enter(self, robot: Robot) -> None:
        robot.wear("idle")

    def update(self, robot: Robot) -> None:
        if robot.wants_jump:
            robot.change(Jump())
        elif robot.axis:
            robot.change(Walk())


class Walk(RobotState):
    def update(self, robot: Robot) -> None:
        robot.wear(f"walk{int(robot.center_x) // 20 % 8}")
        if robot.wants_jump:
            robot.change(Jump())
        elif not robot.axis:
            robot.change(Idle())


class Jump(RobotState):
    def enter(self, robot: Robot) -> None:
        robot.wear("jump")
        robot.change_y = JUMP_SPEED

    def update(self, robot: Robot) -> None:
        if robot.landed:
            robot.change(Idle())


class Robot(arcade.Sprite):
    def __init__(self) -> None:
        super().__init__(center_x=70, center_y=GROUND + 64)
        self.axis = 0
        self.wants_jump = self.landed = False
        self.change(Idle())

    def change(self, state: RobotState) -> None:
        self.state = state
        state.enter(self)

    def wear(self, pose: str) -> None:
        cache = arcade.texture.default_texture_cache
        self.texture = cache.load_or_get_texture(
            f"{ROBOT}{pose}.png"
        )

    def move(self, held: set[int]) -> None:
        self.axis = (key.RIGHT in held) - (key.LEFT in held)
        self.wants_jump = key.SPACE in held
        self.state.update(self)
        self.scale_x = self.axis or self.scale_x
        x = self.center_x + self.axis * SPEED
        self.change_y -= GRAVITY
        y = self.center_y + self.change_y
        self.landed = y <= GROUND + 64
        self.center_x = min(max(x, 30), WIDTH - 30)
        self.center_y = max(y, GROUND + 64)


class Mood(Enum):
    PATROL = auto()
    CHASE = auto()
    REST = auto()


class Bee(arcade.Sprite):
    def __init__(self, x: float, y: float) -> None:
        super().__init__(ART + "enemies/bee.png", 0.5, x, y)
        self.home = (x, y)
        self.ticks = random.randrange(600)
        self.state = Mood.PATROL

    def fly(self, robot: Robot) -> None:
        self.ticks += 1
        distance = math.dist(self.position, robot.position)
        match self.state:
            case Mood.PATROL:
                sway = 60 * math.sin(self.ticks / 50)
                x, y = self.home
                self.head_for((x + sway, y), 2)
                if distance < 190:
                    self.state, self.ticks = Mood.CHASE, 0
                    self.color = arcade.color.SALMON
            case Mood.CHASE:
                self.head_for(robot.position, 2)
                if self.ticks > 70:
                    self.state, self.ticks = Mood.REST, 0
                    self.color = arcade.color.LIGHT_GRAY
            case Mood.REST:
                self.head_for(self.home, 1)
                if self.ticks > 120:
                    self.state = Mood.PATROL
                    self.color = arcade.color.WHITE

    def head_for(
        self, goal: arcade.types.Point2, speed: float
    ) -> None:
        here = arcade.Vec2(*self.position)
        way = arcade.Vec2(*goal) - here
        step = min(speed, way.length())
        self.position = here + way.normalize() * step


class Notice(arcade.View):
    def __init__(self, heading: str, hint: str) -> None:
        super().__init__(background_color=SKY)
        self.lines = [
            arcade.Text(
                text,
                WIDTH / 2,
                y,
                font_size=size,
                anchor_x="center",
            )
            for text, y, size in (
                (heading, 250, 56),
                (hint, 170, 22),
            )
        ]

    def on_draw(self) -> None:
        self.clear()
        for line in self.lines:
            line.draw()


class Title(Notice):
    def __init__(self) -> None:
        hint = "Enter starts. Arrows walk, and Space jumps."
        super().__init__("Orchard", hint)

    def on_key_press(self, symbol: int, _: int) -> None:
        if symbol == key.ENTER:
            self.window.show_view(Play())


class Over(Notice):
    def __init__(self, heading: str) -> None:
        super().__init__(heading, "Press Enter.")

    def on_key_press(self, symbol: int, _: int) -> None:
        if symbol == key.ENTER:
            self.window.show_view(Title())


def sprites(
    image: str, places: list[tuple[int, int]]
) -> arcade.SpriteList[arcade.Sprite]:
    found: arcade.SpriteList[arcade.Sprite]
    found = arcade.SpriteList()
    for x, y in places:
        found.append(arcade.Sprite(ART + image, 0.5, x, y))
    return found


class Play(arcade.View):
    def __init__(self) -> None:
        super().__init__(background_color=SKY)
        self.held: set[int] = set()
        self.robot = Robot()
        self.bees = [
            Bee(x, y)
            for x, y in ((300, 290), (500, 380), (690, 290))
        ]
        self.grass = sprites(
            "tiles/grassMid.png",
            [(x, 32) for x in range(32, WIDTH + 64, 64)],
        )
        self.gems = sprites(
            "items/gemRed.png",
            [
                (200, 260),
                (400, 100),
                (560, 260),
                (760, 100),
            ],
        )

    def on_key_press(self, symbol: int, _: int) -> None:
        self.held.add(symbol)

    def on_key_release(self, symbol: int, _: int) -> None:
        self.held.discard(symbol)

    def on_update(self, delta_time: float) -> None:
        robot = self.robot
        robot.move(self.held)
        for gem in robot.collides_with_list(self.gems):
            gem.remove_from_sprite_lists()
        for bee in self.bees:
            bee.fly(robot)
        stung = any(
            map(robot.collides_with_sprite, self.bees)
        )
        if stung:
            self.window.show_view(Over("Stung!"))
        elif not self.gems:
            self.window.show_view(Over("Well done!"))

    def on_draw(self) -> None:
        self.clear()
        self.grass.draw()
        self.gems.draw()
        for sprite in (self.robot, *self.bees):
            arcade.draw_sprite(sprite)


if __name__ == "__main__":
    arcade.Window(WIDTH, HEIGHT, "Orchard").run(Title())
