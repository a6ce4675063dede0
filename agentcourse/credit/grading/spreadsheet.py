"""grades.csv: a row for each learner, and a column for each exercise."""

from collections.abc import Iterator

from agentcourse.checks import CHECKS
from agentcourse.credit.grading.grades import Mark
from agentcourse.credit.grading.learners import Learner
from agentcourse.credit.grading.marking import Marking
from agentcourse.credit.rosters.tables import as_csv, as_text


def grades_csv(marking: Marking) -> bytes:
    header, *rows = _with_points(marking) if marking.assignments else _with_counts(marking)
    return as_csv(header, rows)


def _with_counts(marking: Marking) -> Iterator[list[object]]:
    met = {id for learner in marking.learners for id in learner.marks}
    ids = [id for id in marking.wanted if id in CHECKS or id in met]
    yield ["learner", "passed", *ids]
    for learner in marking.learners:
        count = None if learner.is_withheld else len(learner.passed)
        yield [as_text(learner.name), count, *_statuses(learner, ids)]


def _with_points(marking: Marking) -> Iterator[list[object]]:
    parts = marking.assignments if len(marking.assignments) > 1 else []
    headings = [as_text(each.name) for each in parts]
    yield ["learner", "id", "points", "out_of", *headings, *marking.wanted]
    for learner in marking.learners:
        number = learner.account.number if learner.account and learner.account.platform else ""
        number = learner.person.number or number if learner.person else number
        marks, points = learner.marks, marking.points(learner)
        who = [as_text(learner.name), number and as_text(number)]
        each = [a.earned(learner.passed) if marks.keys() & a.points else None for a in parts]
        yield [*who, points, marking.total, *each, *_statuses(learner, marking.wanted)]


def _statuses(learner: Learner, ids: list[str]) -> list[str]:
    marks = learner.marks
    return ["" if learner.is_withheld else marks.get(id, Mark()).status for id in ids]
