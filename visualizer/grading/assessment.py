"""What marking found out about one submission, and the result that follows from it."""

from typing import Literal

from msgspec import Struct

from visualizer.errors import counted
from visualizer.grading.search.comparison import Verdict

AGREEING = ("equivalent", "no-difference-found")


class Remark(Struct, frozen=True):
    """A sentence about a submission, with the keys that show what it says."""

    text: str
    keys: bytes | None = None
    tick: int = 0
    seed: int = 0


class Assessment(Struct, frozen=True):
    """The outcome of marking one submission."""

    verdict: Verdict | Literal["missing"]
    behaviour: Remark
    transitions: tuple[int, int] | None = None
    """The number of edges that are right, and the number in all. None for a review."""
    deductions: tuple[str, ...] = ()
    """The reasons why the submission has less than all the credit."""
    objections: tuple[str, ...] = ()
    """The submission's faults in its use of the pattern."""
    unseen: tuple[str, ...] = ()
    """The reference's states that the submission never reached."""
    findings: tuple[Remark, ...] = ()
    doubt: str = ""
    """The reason why there is no mark, and what the teacher should do. Empty if there is a mark."""

    @property
    def pattern(self) -> bool:
        return not (self.objections or self.unseen or self.doubt)

    @property
    def result(self) -> Literal["pass", "fail", "review"]:
        if self.doubt:
            return "review"
        return "pass" if self.verdict in AGREEING and self.pattern and not self.findings else "fail"

    @property
    def passed(self) -> bool:
        return self.result == "pass"

    @property
    def message(self) -> str:
        """The result in words: a pass, what the file got wrong, or why it has no mark."""
        if self.result != "fail":
            return self.doubt or "Passed."
        parts = []
        if self.verdict not in AGREEING:
            lead = "Fails to run." if self.verdict == "error" else "Differs from the reference."
            parts.append(f"{lead} {self.behaviour.text}")
        if self.objections:
            parts.append(f"Does not use the pattern as asked. {' '.join(self.objections[:2])}")
        if self.findings:
            parts.append(f"{counted(len(self.findings), 'finding')}. {self.findings[0].text}")
        return " ".join(part if part.endswith((".", "?")) else f"{part}." for part in parts)


def unmarked(reason: str) -> Assessment:
    """The assessment of a student whose file is missing or ambiguous. `reason` says what to do."""
    return Assessment("missing", Remark(reason), doubt=reason)
