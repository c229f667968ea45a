"""Ordinary variations of each style, in programs that have no Controller."""

from pathlib import Path

import pytest

from tests.reading.helpers import read, read_all

_, *PROGRAMS = (Path(__file__).parent / "variations.txt").read_text("utf-8").split("### ")


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program.partition(" |")[0])
def test_a_program_has_the_edges_that_its_heading_gives(program):
    heading, _, text = program.partition("\n")
    edges = {f"{edge.source}>{edge.target}" for edge in read(text).edges}
    assert edges == set(heading.partition("|")[2].split())


@pytest.mark.parametrize(
    "text",
    [
        """
        class Style:
            def __init__(self): self.state_font_size = 12
            def enlarge(self): self.state_font_size = 14
        """,
        """
        @dataclass
        class Entry:
            state: str
        def opened(): return Entry("open")
        def shut(): return Entry("shut")
        def is_open(entry): return entry.state == "open"
        """,
    ],
)
def test_a_setting_or_a_record_is_no_machine(text):
    assert read_all(text) == ()
