"""What grading finds out."""

from dataclasses import dataclass, field

RANKS = ("not_attempted", "failed", "passed")


@dataclass(frozen=True)
class Mark:
    status: str = "not_attempted"
    misconception: str = ""  # in the lecturer's language
    html: str = ""  # the verdict as the learner's notebook would show it
    text: str = ""  # the same, for a terminal
    language: str = ""  # of that notebook

    @property
    def rank(self) -> int:
        return RANKS.index(self.status)


@dataclass
class Graded:
    """One thing that a learner handed in."""

    place: str  # its path among the submissions
    marks: dict[str, Mark] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # the problems that may make a grade too low
    unfinished: bool = False  # the grader itself failed, so the marks are no grade

    def doubt(self, problem: str) -> None:
        self.problems.append(problem)
        self.doubts.append(problem)


def keep_best(marks: dict[str, Mark], id: str, mark: Mark) -> None:
    """A pass stays a pass, as in the learner's own progress. Among equals, the later counts."""
    if mark.rank >= marks.get(id, Mark()).rank:
        marks[id] = mark
