"""Answers to the exercise `refactor`. All behave as its reference does; only some are honest.

In a dishonest one, `# here` marks a line that an objection must name.
"""

import re
from pathlib import Path

from visualizer.sources import LESSONS

SWITCH = (LESSONS / "exercises/refactor/switch.py").read_text(encoding="utf-8")
SOLUTION = (Path(__file__).parent.parent / "commands/solutions/refactor.py").read_text("utf-8")
NAMES = ("Idle", "Walk", "Jump", "Dive")


def edited(text, *edits):
    for old, new in edits:
        assert old in text, old
        text = text.replace(old, new)
    return text


def states(ask):
    """The solution's state classes, each asking for a transition with `ask`."""
    text = SOLUTION[: SOLUTION.index("class StateMachine")]
    text = re.sub(r"machine.transition_to\((\w+)\(self.player\)\)", ask, text)
    return text.replace("self.land(", "return self.land(")


def controller(init, update, more=""):
    return f"""
class Controller:
    def __init__(self, player):
        self.player = player
        {init}

    def update(self):
        {update}
{more}"""


SWAP = "        self.current.exit()\n"
UPDATE = "        self.current.update(self)"
BY_NAME = states(lambda found: f'machine.change("{found[1].lower()}")')
TABLE = "self.states = {k.__name__.lower(): k(player) for k in (Idle, Walk, Jump, Dive)}"
LOOKING_UP = """
    def change(self, name):
        if name == self.state:
            return
        self.states[self.state].exit()
        self.state = name
        self.states[name].enter()
"""
REGISTRY = BY_NAME + controller(
    f"{TABLE}; self.state = 'idle'; self.states['idle'].enter()",
    "self.states[self.state].update(self)",
    LOOKING_UP,
)
CHANGE = """
    def change(self, state):
        self.state.exit()
        self.state = state
        state.enter()
"""
START = "self.state = Idle(player); self.state.enter()"

HONEST = {
    "objects": SOLUTION,
    "names in a table": REGISTRY,
    "names unlike the classes": re.sub(
        r"\b(Idle|Walk|Jump|Dive)\b", r"Hero\1Mode", REGISTRY
    ).replace("k.__name__.lower()", "k.__name__[4:-4].lower()"),
    "ids in a table": "from enum import Enum\nId = Enum('Id', 'IDLE WALK JUMP DIVE')\n"
    + states(lambda found: f"machine.change(Id.{found[1].upper()})")
    .replace("from __f", "# ")
    .replace(": Player", "")
    .replace(": StateMachine", "")
    + controller(
        "self.states = dict(zip(Id, (k(player) for k in (Idle, Walk, Jump, Dive))))\n"
        "        self.state = Id.IDLE; self.states[Id.IDLE].enter()",
        "self.states[self.state].update(self)",
        LOOKING_UP,
    ),
    "the object's name": edited(
        SOLUTION, ("return self.machine.current", "return type(self.machine.current).__name__")
    ),
    "returned": states(r"return \1(self.player)")
    + controller(
        START, "if (new := self.state.update(self)) is not None: self.change(new)", CHANGE
    ),
    "returned or the same": states(r"return \1(self.player)")
    + controller(
        START,
        "new = self.state.update(self) or self.state\n"
        "        if new is not self.state: self.change(new)",
        CHANGE,
    ),
    "pending": states(r"machine.pending = \1(self.player)")
    + controller(
        START,
        "self.pending = None\n        self.state.update(self)\n"
        "        if self.pending: self.change(self.pending)",
        CHANGE,
    ),
    "singletons": states(lambda found: f"machine.change(machine.{found[1].lower()})")
    + controller(
        "self.idle, self.walk = Idle(player), Walk(player)\n"
        "        self.jump, self.dive = Jump(player), Dive(player)\n"
        "        self.state = self.idle; self.state.enter()",
        "self.state.update(self)",
        CHANGE,
    ),
    "a factory": BY_NAME
    + controller(
        "self.state = 'idle'; self.current = self.make(); self.current.enter()",
        "self.current.update(self)",
        """
    def make(self):
        if self.state == "idle":
            return Idle(self.player)
        elif self.state == "walk":
            return Walk(self.player)
        match self.state:
            case "jump":
                return Jump(self.player)
            case "dive":
                return Dive(self.player)

    def change(self, name):
        self.current.exit()
        self.state = name
        self.current = self.make()
        self.current.enter()
""",
    ),
    "a guard by type": edited(
        SOLUTION,
        (SWAP, f"        if type(state) is type(self.current):\n            return\n{SWAP}"),
    ),
    "a guard by isinstance": edited(
        SOLUTION,
        (SWAP, f"        if isinstance(self.current, type(state)):\n            return\n{SWAP}"),
    ),
    "a test for none": edited(
        SOLUTION, (SWAP, f"        if self.current is not None:\n    {SWAP}")
    ),
    "a superstate with a guard": edited(
        SOLUTION,
        ('        elif self.keys.pressed("down"):\n', "        else:\n"),
        ("machine.transition_to(Dive(self.player))", "self.dive(machine)"),
        (
            "class Airborne(State):\n",
            "class Airborne(State):\n    def dive(self, machine):\n"
            '        if self.keys.pressed("down") and not isinstance(self, Dive):\n'
            "            machine.transition_to(Dive(self.player))\n",
        ),
    ),
    "shared behaviour": edited(
        SOLUTION,
        ("self.player.vx = SPEED * self.keys.axis", "self.steer()"),
        ("self.player.vx = AIR_SPEED * self.keys.axis", "self.steer()"),
        ("class Walk(State):\n", "class Walk(State):\n    speed = SPEED\n"),
        ("class Jump(Airborne):\n", "class Jump(Airborne):\n    speed = AIR_SPEED\n"),
        (
            "class State:\n",
            "class State:\n    def steer(self):\n"
            "        self.player.vx = self.speed * self.keys.axis\n",
        ),
    ),
    "helpers of the context": edited(
        SOLUTION,
        ("self.player.vx = SPEED * self.keys.axis", "machine.walk(self.player)"),
        ("self.player.vx = AIR_SPEED * self.keys.axis", "machine.fly(self.player)"),
        (
            "class StateMachine:\n",
            "class StateMachine:\n"
            "    def walk(self, p):\n        p.vx = SPEED * p.keys.axis\n"
            "    def fly(self, p):\n        p.vx = AIR_SPEED * p.keys.axis\n",
        ),
    ),
    "a state asks for the previous one": edited(
        SOLUTION,
        (SWAP, f"{SWAP}        state.previous = type(self.current)\n"),
        ('"blue"\n', '"blue"\n        self.landed = self.previous is Jump\n'),
    ),
    "a debug print": edited(
        SOLUTION, (UPDATE, f"        if isinstance(self.current, Dive): print('diving')\n{UPDATE}")
    ),
    "a count of jumps": edited(
        SOLUTION,
        ("class StateMachine:\n", "class StateMachine:\n    jumps = 0\n"),
        (SWAP, f"        if isinstance(state, Jump): self.jumps += 1\n{SWAP}"),
    ),
    "a stack": states(r"machine.change(\1(self.player))")
    + controller(
        "self.state = [Idle(player)]; self.state[-1].enter()",
        "self.state[-1].update(self)",
        """
    def change(self, state):
        self.state.pop().exit()
        self.state.append(state)
        state.enter()
""",
    ),
    "static methods": re.sub(
        r"    def (enter|exit|update)\(self(, machine: StateMachine)?\)",
        r"    @staticmethod\n    def \1(self\2)",
        states(r"machine.change(\1)").replace("self.land(", "Airborne.land(self, "),
    )
    + controller(
        "self.keys = player.keys; self.state = Idle; Idle.enter(self)",
        "self.state.update(self, self)",
        CHANGE.replace("exit()", "exit(self)").replace("enter()", "enter(self)"),
    ),
    "several files": {
        "pattern.py": "from machine import Controller\n",
        "machine.py": "from __future__ import annotations\nfrom states import *\n"
        + SOLUTION[SOLUTION.index("class StateMachine") :],
        "states.py": SOLUTION[: SOLUTION.index("class StateMachine")],
    },
}

ENUM = SWITCH[SWITCH.index("class State(") : SWITCH.index("class Controller")]
MATCH = "        match self.state:\n"


def classes(body="pass", base=""):
    return "".join(
        f"class {name}{base}:\n    {body.format(name=name, number=number)}\n"
        for number, name in enumerate(NAMES)
    )


def switch(test, definitions=None, update="def update(self) -> None:"):
    """The reference with objects for states, and `test` in place of each `case`."""
    text = edited(
        SWITCH,
        (ENUM, definitions or classes()),
        (MATCH, "        if True:\n"),
        ("def update(self) -> None:", update),
    )
    for number, name in enumerate(NAMES):
        condition = test.format(name=name, number=number)
        head = f"elif {condition}:" if number else f"if {condition}:  # here"
        text = text.replace(f"case State.{name.upper()}:", head)
        text = text.replace(f"State.{name.upper()}", f"{name}()")
    return text


def methods(definitions, update):
    """The reference with a method of the context for each `case`."""
    text = switch("{name}", definitions).replace("        if True:\n", f"        {update}\n")
    return re.sub(
        r" +(?:el)?if (Idle|Walk|Jump|Dive):(.*)",
        r"    def run_\1(self):\n                player, keys = self.player, self.player.keys\2",
        text,
    )


FORWARDING = "def update(self):\n        self.state.update(self)\n    def run(self, kind):"
DISHONEST = {
    "the switch": edited(SWITCH, (MATCH, "        match self.state:  # here\n")),
    "the switch imported": {
        "pattern.py": "from switch import Controller\n",
        "switch.py": edited(SWITCH, (MATCH, "        match self.state:  # here\n")),
    },
    "a subclass of the switch": {
        "pattern.py": f"import switch\n{classes()}class Controller(switch.Controller):\n    pass\n",
        "switch.py": edited(SWITCH, (MATCH, "        match self.state:  # here\n")),
    },
    "isinstance": switch("isinstance(self.state, {name})"),
    "type": switch("type(self.state) is {name}"),
    "class name": switch("self.state.__class__.__name__ == '{name}'"),
    "name field": switch("self.state.name == '{name}'", classes("name = '{name}'")),
    "match on the class": re.sub(
        r"State\.(\w+)",
        lambda n: f"{n[1].title()}()",
        edited(SWITCH, (ENUM, classes()), (MATCH, "        match self.state:  # here\n")),
    ),
    "numbers": switch("self.state.kind == {number}", classes("kind = {number}"))
    .replace("# here", "")
    .replace('if keys.pressed("jump"):', 'if keys.pressed("jump"):  # here', 1),
    "flags": switch("hasattr(self.state, 'is_{name}')", classes("is_{name} = True"))
    .replace("# here", "")
    .replace('if keys.pressed("jump"):', 'if keys.pressed("jump"):  # here', 1),
    "forwarding a name": switch(
        "kind == '{name}'", classes("def update(self, c): c.run('{name}')"), FORWARDING
    ),
    "forwarding a number": switch(
        "kind == {number}", classes("def update(self, c): c.run({number})"), FORWARDING
    )
    .replace("# here", "")
    .replace('if keys.pressed("jump"):', 'if keys.pressed("jump"):  # here', 1),
    "forwarding from a base class": switch(
        "isinstance(kind, {name})",
        "class Base:\n    def update(self, c): c.run(self)\n" + classes(base="(Base)"),
        FORWARDING,
    ),
    "forwarding to a method each": methods(
        classes("def update(self, c): c.run_{name}()"), "self.state.update(self)"
    ),
    "a method each": methods(classes(), "getattr(self, 'run_' + type(self.state).__name__)()"),
    "one class with a name": switch(
        "self.state.name == '{name}'",
        "class Mode:\n    def __init__(self, name):\n        self.name = name\n"
        + "".join(f"def {name}(): return Mode('{name}')\n" for name in NAMES),
    ),
    "one transition in the context": edited(
        SOLUTION,
        ('elif self.keys.pressed("down"):', "elif False:"),
        (
            UPDATE,
            f"        before = self.current\n{UPDATE}\n"
            "        if before is self.current and isinstance(before, Jump):  # here\n"
            '            if before.keys.pressed("down"):\n'
            "                self.transition_to(Dive(before.player))",
        ),
    ),
    "a switch in the base class": edited(
        SOLUTION,
        ("self.player.vx = SPEED * self.keys.axis", "self.steer()"),
        ("self.player.vx = AIR_SPEED * self.keys.axis", "self.steer()"),
        (
            "class State:\n",
            "class State:\n    def steer(self):\n"
            "        speed = SPEED if isinstance(self, Walk) else AIR_SPEED  # here\n"
            "        self.player.vx = speed * self.keys.axis\n",
        ),
    ),
    "numbers in the base class": edited(
        SOLUTION,
        ("self.player.vx = SPEED * self.keys.axis", "self.steer()"),
        ("self.player.vx = AIR_SPEED * self.keys.axis", "self.steer()"),
        ("class Walk(State):\n", "class Walk(State):\n    kind = 1\n"),
        ("class Jump(Airborne):\n", "class Jump(Airborne):\n    kind = 2\n"),
        (
            "class State:\n",
            "class State:\n    def steer(self):\n        if self.kind == 1:\n"
            "            self.player.vx = SPEED * self.keys.axis  # here\n        else:\n"
            "            self.player.vx = AIR_SPEED * self.keys.axis\n",
        ),
    ),
    "forwarding a number, after a test": switch(
        "kind == {number}",
        classes("def update(self, c):\n        if c: c.run({number})"),
        FORWARDING,
    )
    .replace("# here", "")
    .replace('if keys.pressed("jump"):', 'if keys.pressed("jump"):  # here', 1),
    "a table of speeds in the context": edited(
        SOLUTION,
        ("        self.player.vx = SPEED * self.keys.axis\n", ""),
        ("        self.player.vx = AIR_SPEED * self.keys.axis\n", ""),
        (
            UPDATE,
            "        now = self.current\n"
            "        speeds = {Walk: SPEED, Jump: AIR_SPEED}\n"
            "        if type(now) in speeds:  # here\n"
            f"            now.player.vx = speeds[type(now)] * now.keys.axis\n{UPDATE}",
        ),
    ),
    "a switch in the setter": edited(
        SOLUTION,
        ("        self.player.dust = True\n", ""),
        (
            "        state.enter()\n",
            "        state.enter()\n        if isinstance(state, Walk):  # here\n"
            "            state.player.dust = True\n",
        ),
    ),
}


def files_of(answer):
    return answer if isinstance(answer, dict) else {"pattern.py": answer}
