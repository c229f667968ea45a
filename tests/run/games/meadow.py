"""A game to time: a scrolling level, a hero who plays by itself, and twenty slimes.

python meadow.py RESULTS FRAMES FPS writes its CPU time a frame, when each key came, and its
memory. Further numbers are the frames for each one that is drawn, and the slimes.
"""

import json
import random
import sys
import time

import pygame


class Slime:
    def __init__(self):
        self.x, self.y = random.randrange(800), random.randrange(100, 500)
        self.ticks, self.state = random.randrange(600), "sit"

    def update(self, hero):
        self.ticks += 1
        if self.state == "sit":
            if self.ticks > 600 and abs(hero.x - self.x) < 500:
                self.state, self.ticks = "chase", 0
        elif self.state == "chase":
            self.x += 1 if hero.x > self.x else -1
            if self.ticks > 200:
                self.state, self.ticks = "sit", 0


class Stand:
    def update(self, hero):
        if hero.ticks > 40:
            hero.change(Run())


class Run:
    def update(self, hero):
        hero.x = (hero.x + 4) % 800
        if hero.ticks > 80:
            hero.change(Stand())


class Hero:
    def __init__(self):
        self.x = 0
        self.change(Stand())

    def change(self, state):
        self.state, self.ticks = state, 0


def tile():
    surface = pygame.Surface((50, 50), pygame.SRCALPHA)
    for _ in range(4):
        color = [random.randrange(60, 200) for _ in range(3)]
        pygame.draw.circle(surface, color, (random.randrange(50), random.randrange(50)), 16)
    return surface.convert_alpha()


def main(results, frames, fps, every=1, count=20):
    pygame.display.init()
    random.seed(1)
    screen, clock = pygame.display.set_mode((800, 600)), pygame.time.Clock()
    tiles = [tile() for _ in range(16)]
    hero, slimes, keys = Hero(), [Slime() for _ in range(count)], []
    began = time.thread_time()
    for frame in range(frames):
        for event in pygame.event.get():
            if event.type == pygame.KEYDOWN:
                keys.append(time.clock_gettime(time.CLOCK_MONOTONIC))
        hero.ticks += 1
        hero.state.update(hero)
        for slime in slimes:
            slime.update(hero)
        if frame % every:
            clock.tick(fps)
            continue
        screen.fill((90, 150, 220))
        for place in range(17 * 5):
            column, row = divmod(place, 5)
            kind = (column + frame // 50) * (row + 3) % 16
            screen.blit(tiles[kind], (column * 50 - frame % 50, 350 + row * 50))
        for slime in slimes:
            screen.blit(tiles[slime.state == "sit"], (slime.x, slime.y))
        screen.blit(tiles[2], (hero.x, 300))
        pygame.display.flip()
        clock.tick(fps)
    ms = (time.thread_time() - began) / frames * 1000
    with open(results, "w") as file, open("/proc/self/status") as status:
        json.dump({"ms": ms, "keys": keys, "status": status.read()}, file)


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
