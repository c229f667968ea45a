"""Match submissions to the students of a roster."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from visualizer.errors import counted
from visualizer.grading.submissions.roster import Roster
from visualizer.grading.submissions.students import Submission

_ADVICE = "Correct the roster, or put the work in a folder named by an id that the roster has."


def matched(submissions: Sequence[Submission], roster: Roster) -> list[Submission]:
    """One submission for each student, in the roster's order, followed by the unmatched ones."""
    matches = list(_matches(_without_titles(submissions, roster), roster))
    ids = Counter(
        min(rows) for _, rows in {(s.id, (*r,)) for s, r, sure in matches if sure and s.id}
    )
    own, possible, others = defaultdict(list), defaultdict(list), []
    for submission, rows, is_sure in matches:
        if is_sure and ids[min(rows)] <= 1:  # Two ids are two people.
            own[min(rows)].append(submission)
            continue
        for row in rows:
            possible[row].append(submission)
        names = _names([roster.students[row] for row in sorted(rows)], submission)
        doubt = f"It is not certain whose this is: {names}" if rows else "Not on the roster."
        others.append(replace(submission, doubt=f"{doubt} {_ADVICE}"))
    lost = sum(not rows for _, rows, _ in matches)
    ask = f"See the {counted(lost, 'unmatched submission')} at the end, or ask" if lost else "Ask"
    return [_joined(s, own[r], possible[r], ask) for r, s in roster.students.items()] + others


def _without_titles(submissions: Sequence[Submission], roster: Roster) -> list[Submission]:
    """Remove the assignment's title from the front of each Blackboard user name.

    `Mon_A` becomes `A` if the title is `Mon`. A prefix is removed only where the roster shows that
    it is a title.
    """
    titles = {}
    for name in (s.name for s in submissions if s.id == s.name):
        ends = [0, *(found.end() for found in re.finditer("_", name))]
        if fits := [end for end in ends if roster.rows_with("id", name[end:])]:
            titles[name] = name[: fits[0]]
    # It takes two students to show a title, and what follows one is a user name, as `de_day` is.
    seen = Counter(titles.values())
    sure = {t for t in seen if sum(map(t.startswith, seen)) == 1 and max(seen.values()) > 1}
    users = {name: name.removeprefix(t) for name, t in titles.items() if t and t in sure}
    return [
        replace(s, student=user, name=user, id=user) if (user := users.get(s.id or "")) else s
        for s in submissions
    ]


def _matches(
    submissions: Sequence[Submission], roster: Roster
) -> Iterator[tuple[Submission, set[int], bool]]:
    """Yield (submission, numbers of the roster rows it may belong to, whether that is certain)."""
    # A school's own numbers may coincide with the site's. They count once a name bears one out.
    used = [
        kind
        for kind in ("site", "number")
        for s in submissions
        if s.id and s.id != s.name and roster.rows_with(kind, s.id) & roster.rows_named(s.name)
    ]
    has_names = {"name", "first", "last"} & set(roster.kinds)
    kinds = used[:1] or (["site"] if has_names else ["site", "number"])
    # Where the list has the site's ids, as Canvas's does, a namesake with another is someone else.
    needs_id = bool(used) or "SIS Login ID" in roster.header
    # GitHub Classroom puts the assignment's name before each user name.
    starts = Counter(s.name[: m.end()] for s in submissions for m in re.finditer("[-_]", s.name))
    prefix = max((p for p, n in starts.items() if 2 * n > len(submissions)), key=len, default="")
    for submission in submissions:
        name, number = submission.name, submission.id
        rows = named = roster.rows_named(name)
        if not number:
            rows = named or roster.rows_with("id", name.removeprefix(prefix))
        elif number == name and "user" in roster.kinds:  # Blackboard gives only the user name.
            rows = named = roster.rows_with("id", name)
        elif number != name and not roster.rows_with("group", name):  # A group has its own number.
            rows = {row for kind in kinds for row in roster.rows_with(kind, number)}
            rows = rows if rows or needs_id else named
        sure = rows & named if named else rows
        yield submission, sure if len(sure) == 1 else rows | named, len(sure) == 1


def _joined(
    student: Submission, own: list[Submission], possible: list[Submission], ask: str
) -> Submission:
    """Merge `own`, the submissions matched to the roster's `student`, into one submission.

    In two cases the result has a message for the teacher, and no files: if `own` is empty, and if
    it was matched only by name while `possible` has other work that could be this student's.
    """
    number = next((submission.id for submission in own if submission.id), None)
    if possible and not number:
        doubt = f"It is not certain which is theirs, if any: {_names(own + possible, student)}"
        return replace(student, doubt=f"{doubt} {_ADVICE}")
    if not own:
        return replace(student, doubt=f"Nothing was handed in under this name or id. {ask} for it.")
    return replace(
        student,
        student=own[0].student if len(own) == 1 else student.student,
        items=[item for submission in own for item in submission.items],
        id=number or student.id,
        note=" ".join(submission.note for submission in own).strip(),
        doubt=" ".join(submission.doubt for submission in own).strip(),
    )


def _names(fits: Sequence[Submission], one: Submission) -> str:
    """List the names and ids of the first four submissions in `fits`, for a message.

    If the only match has a different id from `one`, the text says so.
    """
    names = "; ".join(f"{s.name or s.student} (id {s.id})" if s.id else s.student for s in fits[:4])
    differ = len(fits) == 1 and one.id and fits[0].id not in (None, one.id)
    return f"{names}. The ids differ: this row's is {one.id}." if differ else f"{names}."
