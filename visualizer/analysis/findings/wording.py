"""Findings as words: what happened, and the usual repair."""

from visualizer.analysis.findings.finding import Finding

FINDINGS = {
    "double-transition": (
        "One update goes from {} to {}, and then on to {}. "
        "Use elif, or return after the first transition."
    ),
    "one-tick-state": (
        "{} lasts one tick, on the way from {} to {}, though no key changed. "
        "Check the conditions into it and out of it."
    ),
    "missing-enter": (
        "{} becomes the current state here, but its enter hook is not called. "
        "Call enter on the new state after each change, in the one method that changes state."
    ),
    "missing-exit": (
        "{} stops being the current state here, but its exit hook is not called. "
        "Call exit on the old state before each change, in the one method that changes state."
    ),
    "nested-transition": (
        "The state changes to {} inside {}'s {} hook, so the rest of that hook runs in the wrong "
        "state. Decide in update, or queue the change."
    ),
    "overlapping-hooks": (
        "{}'s {} hook starts while {}'s {} hook is still awaited. "
        "Queue changes, and run one at a time."
    ),
    "unreachable-state": "No transition leads from {} to {}. Add a way in.",
    "unknown-state": "This transition names {}, and there is no such state.",
    "misnamed-hook": "Nothing calls {}(), so it never runs.",
    "no-state": (
        "Controller.state is missing or None after the first update. "
        "Make __init__ set the first state, under that name or behind a property called state."
    ),
    "compared-not-assigned": (
        "This line only compares, and throws the answer away, so {} does not change. "
        "Write a single = to assign."
    ),
    "wrong-variable": (
        "This line puts {} into {}, which nothing reads afterwards, so the state does not change. "
        "Assign to the variable that the machine reads."
    ),
    "dropped-state": (
        "This line gives {}, and nothing takes it, so the state does not change. "
        "Put return in front of it, or hand it to the code that changes state."
    ),
    "missing-call": "This line names {0}, but does not call it. Add the brackets: {0}().",
    "assigned-not-called": (
        "This line replaces the method {0}, and does not call it, so the state does not change. "
        "Write {0}({1})."
    ),
    "called-too-soon": (
        "This line calls {0} at once, and keeps its result, None, as the state. "
        "Leave out the brackets, so that the state is {0} itself."
    ),
    "stray-comma": (
        "The comma after {} makes a tuple, which no test of the state matches. Remove the comma."
    ),
    "unknown-event": (
        'The event "{}" is written differently where it is sent and in the table, so no row ever '
        "matches it. Write it the same way in both."
    ),
    "missing-await": (
        "{}() is a coroutine or a generator, so this call alone runs none of it. "
        "Await it, or keep it and advance it on each update."
    ),
    "class-for-object": (
        "{0} is the class itself, and the machine needs an object of it. "
        "Make one, with brackets: {0}(...)."
    ),
    "misnamed-method": "Nothing calls {}(), so it never runs. Correct its name.",
    "wrong-kind-of-state": (
        "This line sets the state to {}, which is {}, but the rest of the machine expects {}. "
        "Nothing handles it, so the machine is stuck from here on. Use the same kind everywhere."
    ),
    "unhandled-state": (
        "This line sets the state to {0}, but no branch is for {0} and no transition leaves it, "
        "so the machine is stuck from here on. Add a branch for it, or correct the name."
    ),
    "impossible-test": (
        "Nothing ever sets the state to {}, so this line never matches. "
        "Write the state here just as it is written where it is set."
    ),
    "class-compared": (
        "The state is an object, and is never equal to {}, so this test never matches. "
        "Ask for its class with isinstance."
    ),
    "repeated-test": (
        "The branch on line {1} has already taken {0}, so this one never runs. "
        "Test for another state here, or join the two branches."
    ),
    "always-true-test": (
        "{0} stands alone after 'or', so it is not compared with the state. "
        "Compare the state on both sides of 'or', or use 'in' with a list of states."
    ),
    "contradictory-test": (
        "The state cannot be both {} and {}, so this test is never true. Did you mean 'or'?"
    ),
    "entered-twice": (
        "{}'s enter hook runs twice for one visit: from this line, and from line {}. "
        "Leave the call to the method that changes state."
    ),
    "exited-twice": (
        "{}'s exit hook runs twice for one visit: from this line, and from line {}. "
        "Leave the call to the method that changes state."
    ),
    "endless-reentry": (
        "This line enters {0} anew on every tick, so {1} keeps starting over, and {0} gets "
        "nowhere. Enter {0} only when the machine is in another state."
    ),
    "runs-after-leaving": (
        "{0} has already been left for {1}, but its code runs on to this line, and overwrites the "
        "{2} that line {3} has just set. Return straight after the transition, or use else."
    ),
    "outlives-state": (
        "{0} started a timer or a coroutine on line {1}, and was then left. It still runs, and "
        "here it changes {2} in the middle of {3}. Cancel it on the way out of {0}."
    ),
    "missing-resume": (
        "{} was paused, and is on top of the stack again, but its resume hook is not called. "
        "After a pop, call resume on the state that is uncovered."
    ),
    "missing-pause": (
        "{} is covered here without its pause hook, and yet it is resumed later. "
        "Before a push, call pause on the state that is on top."
    ),
    "paused-twice": (
        "{} is paused again here, with no resume since its last pause. "
        "Pause a state only when it is covered, and resume it when it is uncovered."
    ),
    "entered-again": (
        "{0}'s enter hook runs again here, though {0} was never left. "
        "Call a superstate's hooks only when a transition crosses into it or out of it."
    ),
    "left-on-stack": (
        "{0} is pushed while an older {0} is still on the stack, and nothing pops it, so the stack "
        "grows each time. Clear the stack, or pop back to the first {0}."
    ),
    "back-to-itself": (
        "The way back from {0} leads to {0} itself, so it is never left. "
        "Remember the previous state only when it is another one."
    ),
    "entered-too-early": (
        "The state becomes {0} only here, after its enter hook has run, so the change that the "
        "hook asks for on line {1} is lost. Set the state first, and then call enter."
    ),
    "missed-press": (
        'Only fixed_update tests "{}" here, and it does not run on every tick, so this press was '
        "lost. Store the press in update, and clear it where it is used."
    ),
    "overwritten": (
        "This line always replaces the {0} that {1} has just set on line {2}. "
        "Move it into the states that need it."
    ),
    "error": "{}",
}
"""The sentence of each finding, by code. A finding's arguments fill the gaps."""
CASES = {
    "unmade": "{0} has no {1}. Make it in __init__, as in self.{1} = {2}(...).",
    "listener": (
        "This code of {0} changes the state while {1} is current, though {0} was left. "
        "Is it still a listener or a callback? Remove it in {0}'s exit hook."
    ),
}
"""The sentence of each special case."""


def describe_finding(finding: Finding) -> str:
    hint = f" Did you mean {finding.meant}?" if finding.meant else ""
    sentence = CASES[finding.case] if finding.case else FINDINGS[finding.code]
    return sentence.format(*finding.arguments) + hint
