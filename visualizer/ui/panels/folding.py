"""Choose the lines of a file to list, so that far-apart marked lines are all in view."""

from collections.abc import Iterator, Sequence


def folded(
    texts: Sequence[str], marked: Sequence[int], also: Sequence[int], rows: int
) -> list[int | None]:
    """Choose which source lines to show so that the `marked` ones fit in `rows` rows.

    Return indices into `texts`, with None for each gap. Lines in `also` are kept if there is room.
    """
    if marked[-1] - marked[0] < rows and all(marked[0] <= row <= marked[-1] for row in also):
        return list(range(len(texts)))
    kept = {row for row in marked if texts[row].strip()}
    if len(_with_folds(kept)) > rows:
        # Where that saves scrolling, the line numbers alone show the gaps.
        return [*sorted(kept)] if len(kept) <= rows else _with_folds(kept)
    headings = [list(_headings(texts, row)) for row in sorted(kept)]
    wishes = [
        set(also),
        {row for found in headings for row in found if _names_a_part(texts[row])},
        {row for found in headings for row in found[:1]},
        {row for found in headings for row in found},
        *({row + step for row in marked} for far in range(1, rows) for step in (far, -far)),
    ]
    for wish in wishes:
        more = kept | {row for row in wish if 0 <= row < len(texts) and texts[row].strip()}
        if len(_with_folds(more)) <= rows:
            kept = more
    return _with_folds(kept)


def _with_folds(kept: set[int]) -> list[int | None]:
    """Sort the row numbers in `kept`, with None for each gap: {1, 5} gives [1, None, 5].

    A gap of just one row is filled instead: {1, 3} gives [1, 2, 3].
    """
    listed: list[int | None] = []
    last = None
    for row in sorted(kept):
        if last is not None and row > last + 1:
            listed.append(last + 1 if row == last + 2 else None)
        listed.append(last := row)
    return listed


def _headings(texts: Sequence[str], row: int) -> Iterator[int]:
    """Yield the index of each `if`, `def` or other line that encloses `row`, innermost first."""
    depth = _indent(texts[row])
    while depth and row:
        row -= 1
        if (
            texts[row].strip()[:1] not in ("", "#", "/", ")", "]", "{", "}")
            and _indent(texts[row]) < depth
        ):
            depth = _indent(texts[row])
            yield row


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _names_a_part(text: str) -> bool:
    return text.lstrip().startswith(("class ", "def ", "async def ", "case "))
