"""In a browser, which can't start the grader's kernels, what the saved notebooks earn."""

import json

from agentcourse.class_setup.folder import current_class
from agentcourse.course.markup import Shown, render
from agentcourse.learning.progress_file import read_progress
from agentcourse.site.in_browser.rerun import DRIVE, passed_by
from agentlib.i18n import _

SAVED = DRIVE / ".saved-files"  # the site's bar answers for it, with what a download would hold


def points_so_far() -> Shown:
    lines = []
    if (found := current_class()) and (assignments := found.settings.assignments):
        wanted = list(dict.fromkeys(id for each in assignments for id in each.points))
        saved = {name: (DRIVE / name).read_bytes() for name in json.loads(SAVED.read_bytes())}
        passed, earlier = passed_by(saved, wanted, found), read_progress()[0]
        text = _("{name}: {points} of {total} points, by your saved notebooks, run from the top.")
        for each in assignments:
            lines.append(text.format(name=each.name, points=each.earned(passed), total=each.total))
        if lost := [id for id in wanted if earlier.get(id) == "passed" and id not in passed]:
            text = _(
                "⚠ You have passed {ids} before, but not with the notebooks as they are now. Put "
                "your right answer back in its cell, and run this again."
            )
            lines.append(text.format(ids=", ".join(lost)))
    lines.append(
        _(
            "To hand in, type your name in the bar at the top, and press Download my work. Your "
            "notebooks will be run from the top, so leave your right answers in them."
        )
    )
    return Shown("\n".join(lines), "".join(render("notice.html", text=line) for line in lines))
