"""report.html: what the class trips on, and which notebooks had a problem."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from agentcourse.checks import CHECKS
from agentcourse.grading.grades import Graded, Mark, by_learner
from agentcourse.markup import render
from agentlib.i18n import _, language


@dataclass
class Tally:
    id: str
    counts: Counter[str] = field(default_factory=Counter)
    misconceptions: dict[str, list[str]] = field(default_factory=dict)  # and who holds each


def tally(id: str, learners: dict[str, dict[str, Mark]]) -> Tally:
    result = Tally(id)
    for learner, marks in learners.items():
        mark = marks.get(id, Mark())
        result.counts[mark.status] += 1
        if mark.status == "failed":
            why = mark.misconception or _("The check could not use this kind of answer.")
            result.misconceptions.setdefault(why, []).append(learner)
    return result


def write_report(results: list[Graded], path: Path) -> None:
    learners = by_learner(results)
    handed_in = {id for marks in learners.values() for id in marks}
    tallies = [tally(id, learners) for id in CHECKS if id in handed_in]
    misconceptions = [
        (each.id, why, who) for each in tallies for why, who in each.misconceptions.items()
    ]
    html = render(
        "report.html",
        language=language(),
        learners=len(learners),
        tallies=sorted(tallies, key=lambda each: (-each.counts["failed"], each.counts["passed"])),
        misconceptions=sorted(misconceptions, key=lambda row: -len(row[2])),
        troubled=[result for result in results if result.problems],
    )
    path.write_text(html, encoding="utf-8")
