import pytest
from hypothesis import given

from tests.helpers import key_scripts
from visualizer.errors import InputError
from visualizer.world.keys import MAX_TICKS, format_script, parse_script


@pytest.mark.parametrize(
    "text",
    [
        "wait:2 right+jump:1",
        "WAIT:2,\r\nJump+Right:1,",
        "wait : 2\tright + jump: 1",
        "ｗａｉｔ：２\u3000right＋jump：１",
    ],
)
def test_spellings_of_one_script(text):
    assert parse_script(text) == bytes([0, 0, 6])


@given(key_scripts())
def test_a_script_survives_being_written_out(script):
    assert parse_script(format_script(script)) == script


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rihgt:5", "Did you mean 'right'"),
        ("right", "a colon and a number"),
        ("right:-1", "a colon and a number"),
        ("right:1.5", "a colon and a number"),
        (f"wait:{MAX_TICKS} left:1", "limit of one hour"),
        ("wait:" + "9" * 5000, "limit of one hour"),
    ],
)
def test_bad_scripts(text, message):
    with pytest.raises(InputError, match=message):
        parse_script(text)
