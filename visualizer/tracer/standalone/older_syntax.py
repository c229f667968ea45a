"""Run as a script: print its input with the syntax that Python 3.11 lacks blanked out.

Every other expression keeps its line and column, so that probes can be planned from the result.
"""

from __future__ import annotations

import ast
import sys


def older(source: bytes) -> bytes:
    """Blank out the f-strings, type parameters and `type` statements of UTF-8 `source`."""
    text, starts = bytearray(source), [0, 0]
    for line in source.split(b"\n"):
        starts.append(starts[-1] + len(line) + 1)

    def span(node: ast.AST) -> tuple[int, int]:
        at = vars(node)
        return starts[at["lineno"]] + at["col_offset"], starts[at["end_lineno"]] + at[
            "end_col_offset"
        ]

    def blank(start: int, end: int, head: bytes = b"", tail: bytes = b"") -> None:
        middle = bytes(
            byte if byte == 10 else 32 for byte in source[start + len(head) : end - len(tail)]
        )
        text[start:end] = head + middle + tail

    for node in reversed(list(ast.walk(ast.parse(source)))):
        if type(node).__name__ in ("JoinedStr", "TemplateStr", "TypeAlias"):
            blank(*span(node), b"(_", b")")
        elif parameters := getattr(node, "type_params", None):
            first, last = span(parameters[0])[0], span(parameters[-1])[1]
            blank(source.rindex(b"[", 0, first), source.index(b"]", last) + 1)
    return bytes(text)


if __name__ == "__main__":
    sys.stdout.buffer.write(older(sys.stdin.buffer.read()))
