"""How far the learner has got."""

from agentcourse.checks import CHECKS, LESSONS, lesson_of
from agentcourse.class_setup.errors import ClassError
from agentcourse.class_setup.folder import current_class
from agentcourse.course.markup import Shown, render
from agentcourse.learning.progress_file import read_progress
from agentcourse.learning.quizzes.questions import QUESTIONS
from agentlib.i18n import _, ngettext

SIGNS = {"passed": "✓", "failed": "✕"}


def progress() -> Shown:
    results, notice = read_progress()
    asked = [each.id for each in QUESTIONS]
    # A pass is shown even if the course has since dropped its exercise.
    passed = [id for id in results if results[id] == "passed" and lesson_of(id) in LESSONS]
    ids = sorted({**CHECKS, **{id: None for id in passed if id not in asked}}, key=lesson_of)
    try:
        if found := current_class():
            ids, asked = [*ids, *found.checks], asked + [each.id for each in found.questions]
    except ClassError as error:
        notice = f"{notice} {error}".strip()
    lessons = []
    for number in dict.fromkeys(map(lesson_of, ids + asked)):
        own = [id for id in ids if lesson_of(id) == number]
        marks = [(SIGNS.get(results.get(id, ""), "○"), id.partition("-")[2]) for id in own]
        quiz = [results.get(id) == "passed" for id in asked if lesson_of(id) == number]
        tally = _("quiz {right}/{count}").format(right=sum(quiz), count=len(quiz)) if quiz else ""
        lessons.append((number, marks, tally))
    total = ngettext(
        "{passed} of {count} exercise passed (✓ passed, ✕ tried, ○ not tried)",
        "{passed} of {count} exercises passed (✓ passed, ✕ tried, ○ not tried)",
        len(ids),
    ).format(passed=sum(results.get(id) == "passed" for id in ids), count=len(ids))
    lines = [f"{n}  {tally}  {'  '.join(map(' '.join, marks))}" for n, marks, tally in lessons]
    html = render("progress.html", total=total, lessons=lessons, notice=notice)
    return Shown("\n".join([total, *lines, notice]).strip(), html)
