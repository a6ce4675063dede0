"""report.html: what to check, what the class trips on, and what became of each file."""

from collections import Counter
from dataclasses import dataclass, field

from agentcourse.course.markup import render
from agentcourse.credit.grading.grades import Mark
from agentcourse.credit.grading.marking import Marking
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


def report_page(marking: Marking, warnings: list[str]) -> bytes:
    learners = {learner.name: learner.marks for learner in marking.learners}
    handed_in = {id for marks in learners.values() for id in marks}
    graded = {who.name: who.marks for who in marking.learners if not who.is_withheld}
    tallies = [tally(id, graded) for id in marking.wanted if id in handed_in]
    misconceptions = [
        (each.id, why, who) for each in tallies for why, who in each.misconceptions.items()
    ]
    html = render(
        "report.html",
        language=language(),
        learners=len(learners),
        warnings=warnings,
        tallies=sorted(tallies, key=lambda each: (-each.counts["failed"], each.counts["passed"])),
        misconceptions=sorted(misconceptions, key=lambda row: -len(row[2])),
        troubled=[(who.name, r) for who in marking.learners for r in who.results if r.problems],
        files=list(marking.files()),
    )
    return html.encode()
