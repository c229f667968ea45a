"""Common English words in the names of game states, which tell a typo or a flag's purpose."""

from visualizer.model.names import words

_PASSING = """
    aim air airborne alert attack block boost brake cast charge chase climb combo cooldown crawl
    crouch dash defend dive dodge duck fall fight fire flee float fly follow glide grab guard hang
    heal hide hit hover hunt hurt idle intro jump kick knockback land launch load menu move patrol
    pause play punch ready recover reload retreat rise roll run search shield shoot skid slam slide
    sneak spin sprint stand start strike stun swim swing throw title turn wait walk wander windup
"""
_OTHER = """
    active alive angry blue boot broken calm close complete credits damage dead death defeat die
    done double down dying empty end exit finish frozen full game gameover green ground happy help
    high inventory left level lock lose lost low main normal off on open options over quit red rest
    result right score screen settings shop sit sleep splash stop tired unlock up victory wall watch
    win won yellow
"""
_SCREENS = """
    begin credits defeat end ending gameover guide help home instruction instructions intro
    leaderboard lobby lose lost menu option options over pause play rules screen settings shop
    splash start story title tutorial victory win won
"""
_FILLERS = {"is", "in", "on", "at", "show", "showing", "game", "main", "has", "flag", "player"}
_FILLERS |= {"active", "mode", "open", "page", "you", "loop"}
"""Words round the one that matters in a flag's name, as in `is_in_main_menu`."""


def _forms(listed: str) -> frozenset[str]:
    found = set()
    for word in listed.split():
        is_short = word[-1] not in "aeiouwy" and word[-2] in "aeiou" and word[-3:-2] not in "aeiou"
        stem = word + word[-1] if is_short and len(word) < 5 else word.removesuffix("e")
        found |= {word, f"{stem}ing", f"{stem}ed"}
    return frozenset(found)


_PASSING_FORMS = _forms(_PASSING)
_KEPT_UP = _forms(
    "active aggro alarm alert angry awake chase flee follow hunt lit on open pursue scare search"
) | {"opened"}
_SCREEN_FORMS = _forms(_SCREENS) | {"gameover", "gamestart"}
_ALL_FORMS = _PASSING_FORMS | _forms(_OTHER) | {"opening", "opened", "patrolling"}


def is_usual(name: str) -> bool:
    return _ALL_FORMS.issuperset(words(name))


def is_kept_up(name: str) -> bool:
    """Whether `name` suggests a state that is re-entered on purpose to prolong it, like Alert.

    Such a state lasts as long as its cause does, and for a while afterwards.
    """
    return not _KEPT_UP.isdisjoint(words(name))


def is_passing(name: str) -> bool:
    """Whether `name` suggests a temporary state: Jump does, but Dead does not."""
    return _PASSING_FORMS.issuperset(words(name))


def is_screen(flag: str) -> bool:
    """Whether the name `flag` suggests a screen of a game, as `in_menu` and `game_active` do."""
    found = words(flag)
    rest = set(found) - _FILLERS
    if not rest:
        return "game" in found
    return rest <= _SCREEN_FORMS or ("full" not in rest and bool({"menu", "screen"} & rest))


def is_move(flag: str) -> bool:
    """Whether the name `flag` suggests what a character is doing, as `is_jumping` does."""
    rest = set(words(flag)) - _FILLERS
    return bool(rest) and rest <= _PASSING_FORMS | {"dead", "dying"}
