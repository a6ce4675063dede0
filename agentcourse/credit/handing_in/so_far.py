"""In a browser, which can't run the grader, what the checks that were passed are worth."""

from agentcourse.class_setup.folder import current_class
from agentcourse.course.markup import Shown, render
from agentcourse.learning.progress_file import read_progress
from agentlib.i18n import _


def points_so_far() -> Shown:
    passed = [id for id, status in read_progress()[0].items() if status == "passed"]
    text = _("{name}: {points} of {total} points, by the checks that you have passed.")
    assignments = found.settings.assignments if (found := current_class()) else []
    lines = [text.format(name=a.name, points=a.earned(passed), total=a.total) for a in assignments]
    lines.append(
        _(
            "To hand in, type your name in the bar at the top, and press Download my work. Your "
            "notebooks will be run from the top, so leave your right answers in them."
        )
    )
    return Shown("\n".join(lines), "".join(render("notice.html", text=line) for line in lines))
