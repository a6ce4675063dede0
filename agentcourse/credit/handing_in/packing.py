"""Zip a learner's work, and grade the zip as the lecturer will."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from agentcourse import course
from agentcourse.class_setup.errors import ClassError
from agentcourse.class_setup.folder import all_checks, current_class
from agentcourse.copies.writing import Output
from agentcourse.course.markup import Shown
from agentcourse.credit import label
from agentcourse.credit.grading.marking import Marking
from agentcourse.credit.grading.running import Limits
from agentcourse.credit.handing_in.gathering import files_of, unreadable_among, work_among
from agentcourse.credit.handing_in.preview import preview
from agentcourse.learning import progress_file
from agentlib.i18n import _
from agentlib.support.files import as_bytes

FOLDER = "hand-ins"


@dataclass
class HandIn:
    path: Path
    score: Shown


def make_hand_in(
    name: str, assignment: str | None, on_graded: Callable[[int, int], None] = lambda *_: None
) -> HandIn:
    """With no assignment, it holds all the work. `on_graded` hears how many of how many."""
    if not any(map(str.isalnum, name := " ".join(name.split()))):
        raise ClassError(_("Give your name, as your lecturer knows it."))
    if not (folder := course.course_folder()):
        raise ClassError(
            _("Run this in the course folder. To make one, run: agentcourse start FOLDER")
        )
    found = current_class()
    if assignment and not found:
        raise ClassError(
            _("This copy has no assignments. Leave the name out, to hand in all your work.")
        )
    assignments = found.settings.chosen(assignment) if found else []
    title = assignments[0].name if assignment else ""
    wanted = [id for each in assignments for id in each.points] or list(all_checks())
    if not (work := work_among(files := files_of(folder), wanted)):
        raise ClassError(
            _("No saved notebook has an answer for this yet. Save your notebooks first.")
        )
    path = folder / FOLDER / f"{label.file_name(name)} - {label.file_name(title or 'hand-in')}.zip"
    output = Output(path.parent, "hand-in")
    output.require_room([path.name])
    with TemporaryDirectory(prefix="agentcourse-", ignore_cleanup_errors=True) as scratch:
        (draft := Path(scratch, "class", path.name)).parent.mkdir()
        with ZipFile(draft, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.writestr(label.NAME, label.as_text({"name": name, "assignment": title}))
            results = progress_file.read_progress()[0]
            if results:  # for `load`. The grader never reads it.
                saved = as_bytes(progress_file.FORMAT, progress_file.VERSION, {"results": results})
                archive.writestr(progress_file.NAME, saved)
            for entry in work:
                archive.write(entry.path, entry.place)
        marking = Marking(draft.parent, Path(scratch), assignments)
        done = iter(range(1, len(marking.submissions) + 1))
        jobs = min(os.cpu_count() or 1, 4)
        marking.run(Limits(), jobs, lambda: on_graded(next(done), len(marking.submissions)))
        output.add({path.name: draft})
    return HandIn(path, preview(marking, work, unreadable_among(files)))
