"""A page for each learner, with their points and each verdict."""

from collections import Counter
from collections.abc import Iterator

from agentcourse.course.markup import render
from agentcourse.credit.grading.grades import Mark
from agentcourse.credit.grading.learners import Learner
from agentcourse.credit.grading.marking import Marking
from agentcourse.credit.label import file_name
from agentlib.i18n import _, in_language, language


def feedback_pages(marking: Marking) -> Iterator[tuple[str, bytes]]:
    taken: Counter[str] = Counter()
    for learner in filter(lambda each: each.claims and not each.is_withheld, marking.learners):
        name = file_name(learner.name)
        taken[key := name.casefold()] += 1  # Carl and carl are one file on macOS and Windows
        name += f" [{taken[key]}]" if taken[key] > 1 else ""
        used = Counter(mark.language for mark in learner.marks.values() if mark.rank)
        code = max(filter(None, used), key=used.__getitem__, default=language())
        with in_language(code):
            html = render("feedback.html", **_scores(marking, learner))
        yield f"{name}.html", html.encode()


def _scores(marking: Marking, learner: Learner) -> dict[str, object]:
    """A path may hold somebody else's name, so only its end is given."""
    marks, passed = learner.marks, learner.passed
    parts = [
        (each, each.earned(passed), {id: marks.get(id, Mark()) for id in each.points})
        for each in marking.assignments
    ]
    problems = [(r.place.rpartition("/")[2], r.problems) for r in learner.results if r.problems]
    if not marks:
        files = [each for claim in learner.claims for each in claim.entry.walk() if each.fate]
        unread = _("This is no notebook, so it can't be graded.")
        problems = [
            (e.name, [e.fate if e.lost or e.cells or e.is_folder else unread]) for e in files
        ]
    return {
        "name": learner.name,
        "points": marking.points(learner),
        "total": marking.total,
        "parts": parts,
        "marks": {id: marks[id] for id in marking.wanted if id in marks},
        "passed": len(passed),
        "problems": problems,
    }
