"""Sound controllers in students' styles, and each kind of mistake as a small edit of one."""

import time
from pathlib import Path

import pytest

from tests.grading.search.samples import program
from tests.helpers import ROOT
from visualizer.analysis.findings import describe_finding, source_findings
from visualizer.analysis.findings.wording import FINDINGS
from visualizer.analysis.side import machines_of
from visualizer.grading.check import check

SOUND = Path(__file__).parent / "sound"


@pytest.mark.parametrize(
    "path",
    [*sorted(SOUND.glob("*.txt")), *sorted((ROOT / "tests/machines").glob("*.py"))],
    ids=lambda path: path.stem,
)
def test_a_sound_controller_has_no_finding(path):
    mistakes = check(program(path.read_text(encoding="utf-8")))
    assert [(m.finding.place.line, describe_finding(m.finding)) for m in mistakes] == []


# By code: a sound file, and then pairs of old and new text. A `#!` marks the line to blame.
MISTAKES = {
    "compared-not-assigned": [
        ("variable_enum_setter", "self.set_state(St.RUN)", "self.state is St.RUN #!"),
        ("variable_strings", 'self.state = "duck"', 'self.state == "duck" #!'),
        ("pending_one_tick", "next_state = Fire(self.game)", "next_state == Fire(self.game) #!"),
        ("table_rows", "self.state = target", "self.state == target #!"),
    ],
    "wrong-variable": [
        ("variable_functions", "self.state = self.walking", "state = self.walking #!"),
        ("side_by_side_strings", '["legs"] = "walk"', '["leg"] = "walk" #!'),
        ("variable_strings", 'self.state = "duck"', 'state = "duck" #!'),
        ("variable_strings", 'self.state = "duck"', 'p.state = "duck" #!'),
        ("variable_enum_match", "self.state = Mode.LAND", "self.current_state = Mode.LAND #!"),
        ("objects_plain", "self.game.change(Walk(self.game))", "self.state = Walk(self.game) #!"),
        ("objects_plain", "self.state = new", "state = new #!"),
        (
            "pending_one_tick",
            "game.next_state = Fire(self.game)",
            "next_state = Fire(self.game) #!",
        ),
        ("pending_done_flag", 'self.next = "play"', 'self.nxet = "play" #!'),
        ("registry_handlers", 'self.state = "duck"', 'self.sate = "duck" #!'),
        (
            "returned_objects",
            "self.state = self.state.update(p)",
            "state = self.state.update(p) #!",
        ),
        ("table_rows", "self.state = target", "state = target #!"),
    ],
    "dropped-state": [
        ("returned_objects", "return Charge()", "Charge() #!"),
        ("returned_objects", "self.state = self.state.update(p)", "self.state.update(p) #!"),
        ("returned_names", '        return "walk"', '        "walk" #!'),
        (
            "returned_superstate",
            "return super().update(p)",
            "super().update(p) #!",
            "super().update(p)  # Moves",
            "pass  #",
        ),
        ("objects_plain", "self.game.change(Walk(self.game))", "Walk(self.game) #!"),
    ],
    "assigned-not-called": [
        ("variable_enum_setter", "self.set_state(St.RUN)", "self.set_state = St.RUN #!")
    ],
    "called-too-soon": [("variable_functions", "= self.walking", "= self.walking() #!")],
    "stray-comma": [("variable_enum_setter", "self.set_state(St.RUN)", "self.state = St.RUN, #!")],
    "unknown-event": [
        ("table_nested_events", '{"done": "open"},', '{"dnoe": "open"}, #!'),
        ("table_nested_events", 'fire("done")', 'fire("dnoe") #!'),
    ],
    "missing-call": [("objects_plain", "self.state.update()", "self.state.update #!")],
    "missing-await": [
        ("variable_generator", "self.job = self.attack()", "self.attack() #!"),
        ("objects_async_task", "await c.p.sleep(0.4)", "c.p.sleep(0.4) #!"),
        ("objects_coroutine", "self.game.tasks.append(self.swing())", "self.swing() #!"),
    ],
    "class-for-object": [
        ("side_by_side_objects", "Duck())", "Duck) #!"),
        ("objects_plain", "change(Walk(self.game))", "change(Walk) #!"),
        ("registry_names", "Walk(self),", "Walk, #!"),
        ("returned_objects", "return Charge()", "return Charge #!"),
        ("returned_objects", "return Charge()", "isinstance(1.5, int); return Charge #!"),
    ],
    "misnamed-method": [
        ("registry_added", "tick(self):\n        self.left", "update(self): #!\n        self.left"),
        ("variable_getattr", "update_walk(self):", "update_wlak(self): #!"),
        ("objects_plain", "update(self):\n        if not", "updtae(self): #!\n        if not"),
        ("registry_names", "update(self):\n        if not", "on_update(self): #!\n        if not"),
        ("returned_objects", "def __init__(self):", "def _init_(self): #!"),
    ],
    "wrong-kind-of-state": [
        ("variable_enum_setter", "self.set_state(St.RUN)", "self.set_state(St.RUN.name) #!"),
        ("variable_enum_setter", "self.set_state(St.RUN)", "self.set_state(2) #!"),
        ("variable_enum_match", "self.state = Mode.LAND", 'self.state = "LAND" #!'),
        ("variable_enum_match", "self.state = Mode.LAND", "self.state = Mode.LAND.value #!"),
        ("table_enum_pairs", ": S.WALK,", ': "walk", #!'),
        ("returned_objects", "return Charge()", 'return "charge" #!'),
        ("objects_plain", "change(Walk(self.game))", 'change("walk") #!'),
    ],
    "unhandled-state": [
        (
            "variable_enum_setter",
            "elif self.state is St.ROLL:\n            if self.timer >= 30:\n"
            "                self.set_state(St.STAND)",
            "",
            "set_state(St.ROLL)",
            "set_state(St.ROLL) #!",
        ),
        ("variable_strings", 'self.state = "duck"', 'self.state = "crouch" #!'),
        ("variable_strings", 'self.state = "walk"', 'self.state = "walking" #!'),
        ("table_rows", '"down", "duck"),', '"down", "slide"), #!'),
    ],
    "unknown-state": [
        ("variable_getattr", '= "walk"', '= "wlak" #!'),
        ("registry_added", 'goto("run")', 'goto("Run") #!'),
        ("variable_strings", 'self.state = "walk"', 'self.state = "wlak" #!'),
        ("table_rows", '"down", "duck"),', '"down", "dcuk"), #!'),
        ("registry_names", 'change("walk")', 'change("wlak") #!'),
    ],
    "impossible-test": [
        (
            "variable_class_constants",
            "if self.state == States.WALK:\n",
            'if self.state == "walking": #!\n',
        ),
        ("variable_strings", '== "walk":', '== "wakl": #!'),
        ("variable_strings", '== "duck":', '== "Duck": #!'),
        ("variable_enum_match", "case Mode.WALK:", 'case "walk": #!'),
        ("table_rows", '("walk", "down", "duck"),', '("wlak", "down", "duck"), #!'),
        ("table_guards", '"walk": [', '"wlak": [ #!\n'),
        ("registry_names", '"walk": Walk(self),', '"wlak": Walk(self), #!'),
        ("registry_handlers", '"duck": self.ducking,', '"dcuk": self.ducking, #!'),
        ("stack_strings", '== "pause":', '== "puase": #!'),
    ],
    "class-compared": [
        ("objects_entered_each_tick", "isinstance(self.state, Attack):", "self.state == Attack: #!")
    ],
    "repeated-test": [("variable_strings", '== "duck":', '== "walk": #!')],
    "always-true-test": [("variable_strings", '== "walk":', '== "walk" or "duck": #!')],
    "entered-twice": [
        (
            "registry_names",
            'change("walk")',
            'change("walk")\n            self.game.state.enter() #!',
        ),
        (
            "variable_hooks_by_name",
            'go("idle")',
            'go("idle")\n                self.on_enter_idle() #!',
        ),
        ("pending_one_tick", "= Fire(self.game)", "= new = Fire(self.game); new.enter() #!"),
    ],
    "exited-twice": [
        (
            "objects_plain",
            "self.game.change(Idle(",
            "self.exit() #!\n            self.game.change(Idle(",
        ),
        ("pending_one_tick", "= Idle(self.game)", "= Idle(self.game); self.exit() #!"),
    ],
    "endless-reentry": [
        (
            "objects_combo",
            'pressed("action"):\n            self.game.change(Attack(self.game))\n        elif',
            'held("action"):\n            self.game.change(Attack(self.game)) #!\n        elif',
        ),
        ("returned_objects", "Idle()\n        return self", "Idle()\n        return Charge() #!"),
        (
            "variable_auto_repeat",
            'if self.state == "ready":\n            if keys.held("action"):',
            'if True:\n            if keys.held("action"):',
            '= "reload"\n',
            '= "reload" #!\n',
            "elif",
            "if",
        ),
        (
            "variable_hooks_by_name",
            "            self.ticks += 1\n",
            '            if keys.held("action"):\n                self.go("charge") #!\n'
            "            self.ticks += 1\n",
        ),
    ],
    "runs-after-leaving": [
        ("objects_plain", "            return\n", "", "dust = True", "dust = True #!"),
        ("registry_names", 'change("idle")', 'change("idle")\n        self.player.dust = True #!'),
        (
            "objects_plain",
            "            return\n        self.player.dust = True",
            '        self.player.color = "blue" #!',
        ),
        (
            "variable_strings",
            "            p.dust = True\n",
            "",
            '        elif self.state == "duck"',
            '            p.dust = True #!\n        elif self.state == "duck"',
        ),
    ],
    "outlives-state": [
        (
            "objects_timer",
            "self.game.timers.clear()",
            "pass",
            "finish(self):\n        self.game.change(Idle(self.game))",
            "finish(self):\n        self.game.change(Idle(self.game)) #!",
        ),
        (
            "objects_timer",
            "self.game.timers.clear()",
            "pass",
            "self.finish)",
            "lambda: self.game.change(Idle(self.game))) #!",
        ),
        (
            "variable_timer_callback",
            "self.timers.clear()",
            "pass",
            "self.end_attack)",
            'lambda: self.go("idle")) #!',
            'end_attack(self):\n        self.state = "idle"',
            "go(self, state):\n        self.state = state",
        ),
        ("objects_coroutine", "self.game.tasks.clear()", "pass", '"red"', '"red" #!'),
        (
            "variable_timer_callback",
            "self.timers.clear()",
            "pass",
            'end_attack(self):\n        self.state = "idle"',
            'end_attack(self):\n        self.state = "idle" #!',
        ),
    ],
    "missing-resume": [("stack_pause", ".exit()\n        self.state[-1].resume()", ".exit() #!")],
    "missing-pause": [
        ("stack_pause", "self.state[-1].pause()", "pass", "append(screen)", "append(screen) #!")
    ],
    "paused-twice": [
        (
            "stack_pause",
            "self.state.append(other)\n        other.enter()",
            "self.push(other)",
            "[-1].pause()",
            "[-1].pause() #!",
        )
    ],
    "one-tick-state": [
        ("pending_done_flag", "        self.done = False", "        pass", ".next]", ".next] #!")
    ],
}


def edited(name, *edits):
    text = (SOUND / f"{name}.txt").read_text(encoding="utf-8")
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert text.count(old) == 1
        text = text.replace(old, new)
    return text


@pytest.mark.parametrize(
    ("code", "case"),
    [
        pytest.param(code, case, id=f"{code}-{case[0]}")
        for code, cases in MISTAKES.items()
        for case in cases
    ],
)
def test_a_mistake_is_named_on_its_line(code, case):
    text = edited(*case)
    (line,) = (number for number, line in enumerate(text.split("\n"), 1) if "#!" in line)
    findings = [f for machine in machines_of(program(text)) for f in source_findings(machine)]
    # Playing takes a while, so one of each kind that the source shows is enough.
    if not findings or case is MISTAKES[code][0]:
        findings = [m.finding for m in check(program(text)) if m.finding.code != "error"]
    assert [(finding.code, finding.place.line) for finding in findings] == [(code, line)]
    assert "{" not in describe_finding(findings[0])


def test_the_clock_has_no_say(monkeypatch):
    text = edited(*MISTAKES["outlives-state"][0])
    unhurried = check(program(text))
    hours = iter(range(0, 10**12, 3600))
    monkeypatch.setattr(time, "monotonic", lambda: next(hours))
    assert check(program(text)) == unhurried != []


def test_the_manual_lists_every_code():
    manual = (ROOT / "docs/check.md").read_text(encoding="utf-8")
    assert [code for code in FINDINGS if f"`{code}`" not in manual] == []
