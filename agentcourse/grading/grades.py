"""What grading finds out."""

from dataclasses import dataclass, field

RANKS = ("not_attempted", "failed", "passed")


@dataclass(frozen=True)
class Mark:
    status: str = "not_attempted"
    misconception: str = ""


@dataclass
class Graded:
    """One thing that a learner handed in."""

    learner: str
    file: str  # relative to the folder of submissions
    marks: dict[str, Mark] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)


def keep_best(marks: dict[str, Mark], id: str, mark: Mark) -> None:
    """A pass stays a pass, as in the learner's own progress. Among equals, the later counts."""
    if RANKS.index(mark.status) >= RANKS.index(marks.get(id, Mark()).status):
        marks[id] = mark


def by_learner(results: list[Graded]) -> dict[str, dict[str, Mark]]:
    learners: dict[str, dict[str, Mark]] = {}
    for result in sorted(results, key=lambda each: (each.learner.casefold(), each.file)):
        marks = learners.setdefault(result.learner, {})
        for id, mark in result.marks.items():
            keep_best(marks, id, mark)
    return learners


def passed(marks: dict[str, Mark]) -> int:
    return sum(mark.status == "passed" for mark in marks.values())
