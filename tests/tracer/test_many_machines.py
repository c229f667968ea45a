"""Stacks, superstates, machines side by side and instances: traced and compared."""

import pytest

from tests.commands.running import compare, run
from tests.helpers import MACHINES, controller, recorded, transitions, write


def trace(file, keys, *fields):
    ran = run("trace", file, "--keys", keys, "--json")
    assert ran.err == ""
    return [tuple(row[f] for f in fields if f in row) for row in ran.rows]


def test_a_stack_pushes_pauses_pops_and_resumes():
    assert trace(MACHINES / "stack.py", "action:1 wait:1 action:1", "event", "state", "stack") == [
        *(("change", ["Play"]), ("enter", "Play")),
        *(("pause", "Play"), ("change", ["Play", "Paused"]), ("enter", "Paused")),
        *(("exit", "Paused"), ("change", ["Play"]), ("resume", "Play")),
    ]


def test_a_stack_behind_a_state_that_gives_its_top(tmp_path):
    text = (MACHINES / "stack.py").read_text("utf-8").replace("self.state", "self.screens")
    text += "\n    @property\n    def state(self):\n        return self.screens[-1]\n"
    found = trace(write(tmp_path, text), "action:1 down:1", "machine", "instance", "stack")
    assert found[-2] == ("Controller.screens", 0, ["Play", "Paused", "Menu"])


def test_pause_is_no_hook_of_a_flat_machine(tmp_path):
    text = "class Idle:\n    def pause(self): pass\n" + controller(
        "self.state.pause()", "self.state = Idle()"
    )
    assert {event for (event,) in trace(write(tmp_path, text), "wait:1", "event")} == {"change"}


def test_a_superstates_edge_is_the_one_taken():
    found = trace(MACHINES / "hierarchy.py", "right:1 jump:1", "from", "to", "label", "line")
    assert [row for row in found if row][1:] == [
        ("Idle", "Walk", "axis", 32),
        ("Walk", "Jump", "jump pressed", 22),
    ]


def test_machines_side_by_side_go_by_their_keys():
    found = trace(MACHINES / "side_by_side.py", "right+action:1", "machine", "instance", "event")
    first, second = ("change", "enter"), ("exit", "change", "enter")
    assert found == [
        (machine, 0, event)
        for events in (first, second)
        for machine in ("legs", "hands")
        for event in events
    ]


def test_each_instance_has_its_own_changes_and_values():
    found = trace(MACHINES / "instances.py", "right:10", "tick", "machine", "instance", "values")
    assert [row for row in found if row[1] == "Guard.state"] == [
        *((0, "Guard.state", number, {}) for number in range(3)),
        (5, "Guard.state", 0, {"timer": 5, "patience": 5}),
        (10, "Guard.state", 1, {"timer": 10, "patience": 10}),
    ]


def test_instances_that_the_controller_sets_from_outside(tmp_path):
    top = "from dataclasses import dataclass\n@dataclass\n"
    top += "class Door:\n    key: str\n    state: str = 'shut'\n"
    update = """
    for door in self.doors:
        if door.state == "shut" and self.player.keys.held(door.key):
            door.state = "open"
        elif door.state == "open" and self.player.keys.held("down"):
            door.state = "shut"
    """
    file = write(tmp_path, top + controller(update, "self.doors = [Door('left'), Door('right')]"))
    found = trace(file, "right:1 left:1", "tick", "machine", "instance", "to", "label")
    assert [row for row in found if row[1] == "Door.state"] == [
        (0, "Door.state", 0, "Shut", None),
        (0, "Door.state", 1, "Shut", None),
        (1, "Door.state", 1, "Open", "held(key)"),
        (2, "Door.state", 0, "Open", "held(key)"),
    ]


def test_a_global_is_a_machine_too(tmp_path):
    update = """
    global game_state
    if game_state == "title" and self.player.keys.pressed("action"):
        game_state = "play"
    elif game_state == "play" and self.player.keys.pressed("down"):
        game_state = "title"
    """
    file = write(tmp_path, "game_state = 'title'\n" + controller(update))
    found = trace(file, "action:1", "tick", "machine", "to", "line")
    assert [row for row in found if row[1] == "game_state"] == [
        (0, "game_state", "Title", 1),
        (1, "game_state", "Play", 10),
    ]


def test_a_machine_that_is_made_anew_is_still_one_instance(tmp_path):
    top = "class Machine:\n    def __init__(self):\n        self.current = 'idle'\n"
    update = """
    if self.machine.current == "idle" and self.player.keys.axis:
        self.machine.current = "walk"
    if self.player.keys.pressed("action"):
        self.machine = Machine()
    """
    text = controller(update).replace("self.state = 'idle'", "self.machine = Machine()")
    text += "    state = property(lambda self: self.machine.current)\n"
    found = trace(
        write(tmp_path, top + text), "action:1 right:1 action:1", "tick", "instance", "to"
    )
    assert found == [(0, 0, "Idle"), (2, 0, "Walk"), (3, 0, "Idle")]


def test_a_stack_that_only_grows_is_stopped(tmp_path):
    file = write(tmp_path, controller("self.state.append('idle')", "self.state = []"))
    assert "deeper than the limit of 200" in run("trace", file, "--keys", "wait:300").err


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("side_by_side", "ticks >= 10", "ticks >= 9", "b's hands goes to Empty"),
        ("stack", "game.push(Menu())", "game.state[-1] = Menu()", "b goes to [Play, Menu]"),
        ("hierarchy", "vy < 0", "vy < 1", "b goes to Fall"),
        ("instances", "(5, 10, 40)", "(1, 2)", None),
    ],
)
def test_what_is_in_the_controllers_state_is_compared(tmp_path, name, old, new, message):
    text = (MACHINES / f"{name}.py").read_text("utf-8")
    files = write(tmp_path, text, "a.py"), write(tmp_path, text.replace(old, new), "b.py")
    ran = run("trace", *files, "--keys", "action:1 down:1 jump:1 right:50")
    assert (message or "Both sides agree") in ran.out.splitlines()[-1]
    if message:
        assert compare(*files, "--json").rows[0]["verdict"] == "different"


def test_popping_and_pushing_is_the_same_as_replacing_the_top(tmp_path):
    ways = {"a": "self.state[-1] = new", "b": "self.state.pop(); self.state.append(new)"}
    update = "new = 'walk' if self.player.keys.axis else 'idle'\nif new != self.state[-1]:\n    "
    init = "self.state = ['play', 'idle']"
    files = [
        write(
            tmp_path, controller(update + way, init).replace("self.state = 'idle'", ""), f"{n}.py"
        )
        for n, way in ways.items()
    ]
    assert compare(*files, "--json").rows[0]["verdict"] == "equivalent"


@pytest.mark.parametrize("owner", ["Door", "_Door"])
def test_a_private_state_is_found_under_its_mangled_name(tmp_path, owner):
    text = (
        f"class {owner}:\n"
        "    def __init__(self): self.__state = 'shut'\n"
        "    def update(self):\n"
        "        if self.__state == 'shut': self.__state = 'open'\n"
        "        elif self.__state == 'open': self.__state = 'shut'\n"
    ) + controller("self.door.update()", f"self.door, self.state = {owner}(), 'idle'")
    assert (1, "Shut", "Open") in trace(write(tmp_path, text), "wait:1", "tick", "from", "to")


def test_a_request_of_one_part_is_no_self_loop_of_another_of_its_class():
    with recorded("hunt-shared-state", keys="left+right:1 wait:200") as run:
        taken = [(t.instance.machine, t.target) for tick, t in transitions(run.sides[1]) if tick]
    assert taken == [("A", "Stunned"), ("B", "Stunned"), ("A", "Awake"), ("B", "Awake")]
