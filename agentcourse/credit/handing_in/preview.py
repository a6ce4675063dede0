"""What a hand-in will score, and why that may be less than the learner expects."""

from agentcourse.course.markup import Shown, render
from agentcourse.credit.grading.entries import Entry
from agentcourse.credit.grading.grades import Mark
from agentcourse.credit.grading.marking import Marking
from agentcourse.learning.progress import SIGNS
from agentcourse.learning.progress_file import read_progress
from agentlib.i18n import _


def preview(marking: Marking, work: list[Entry], unreadable: list[Entry]) -> Shown:
    (learner,) = marking.learners
    marks, passed, earlier = learner.marks, learner.passed, read_progress()[0]
    if marking.assignments:
        text = _("It will score {points} of {total} points.")
        headline = text.format(points=marking.points(learner) or 0, total=marking.total)
    else:
        headline = _("Exercises that it passes: {count}.").format(count=len(passed))
    ids = [id for id in marking.wanted if marking.assignments or id in marks]
    signs = {id: SIGNS.get(marks.get(id, Mark()).status, "○") for id in ids}
    notes = [f"{each.place}: {each.fate}" for each in unreadable]
    notes += [f"{r.place.partition('/')[2]}: {p}" for r in learner.results for p in r.problems]
    if lost := [id for id in marking.wanted if earlier.get(id) == "passed" and id not in passed]:
        text = _(
            "You have passed {ids} before, but not with the saved notebooks, run from the top. "
            "Save them, and make the hand-in again."
        )
        notes.append(text.format(ids=", ".join(lost)))
    holds = _("It holds: {names}").format(names=", ".join(each.place for each in work))
    lines = [headline, *(f"  {sign} {id}" for id, sign in signs.items()), *notes, holds]
    html = render("hand_in.html", headline=headline, signs=signs, notes=notes, holds=holds)
    return Shown("\n".join(lines), html)
