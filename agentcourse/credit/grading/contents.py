"""What each file is: work, a part of the course, something to go beside work, or unreadable."""

from collections.abc import Mapping
from contextlib import suppress

from agentcourse.checks.trial import Check
from agentcourse.class_setup import material
from agentcourse.copies import manifest
from agentcourse.course import CLASS, INDEX
from agentcourse.credit import label
from agentcourse.credit.grading import reading
from agentcourse.credit.grading.entries import Entry
from agentcourse.credit.grading.reading import Unreadable, has_tag
from agentlib.i18n import _

# In a copy of the whole course, these hold no answers. The second line is a checkout's.
COURSES_OWN = {"agentlib", "agentcourse", "docs", "examples", "scripts", "start.py"}
COURSES_OWN |= {"benchmarks", "conftest.py", "evidence", "hub", "tests", "translations"}
CLASSES_OWN = {material.CHECKS, material.SCENARIOS, "data"}
TO_READ = {"solutions", "notebooks", "lessons"}  # folders whose notebooks come with working code
CLOSED = (".rar", ".7z", ".gz", ".bz2", ".xz", ".zst")


def is_a_course(folder: Entry) -> bool:
    signs = (INDEX, manifest.NAME, "agentcourse/cli.py")
    return any(folder.child(*sign.split("/")) for sign in signs)


def read_contents(folder: Entry, checks: Mapping[str, Check]) -> None:
    if is_a_course(folder):
        own = [folder.child(name) for name in COURSES_OWN]
        for entry in filter(None, [*own, *(folder.child(CLASS, name) for name in CLASSES_OWN)]):
            entry.fate = _("Left: it came with the course.")
    for entry in folder.children:
        if entry.fate:
            continue
        if entry.is_folder:
            read_contents(entry, checks)
        elif entry.name == label.NAME:
            _read_label(entry, folder)
        else:
            _read_file(entry, checks)


def _read_label(entry: Entry, folder: Entry) -> None:
    try:
        found = label.read(entry.path)
        folder.signed, folder.made_for = " ".join(found["name"].split()), found["assignment"]
        entry.fate = _("Read for the learner's name.")
    except (OSError, ValueError) as error:
        entry.lose(str(error).replace(str(entry.path), entry.name))


def _read_file(entry: Entry, checks: Mapping[str, Check]) -> None:
    name = entry.name.lower()
    try:
        if name.endswith((".py", ".py.txt")):
            entry.cells = reading.script_cells(entry.path)
            if any(
                cell.answers(checks[id]) or cell.is_about(id)
                for cell in entry.cells
                for id in checks
            ):
                entry.exercises = reading.exercises_in(entry.cells, "", checks)
        elif name.endswith(CLOSED):
            entry.lose(_("Only zip and tar archives are opened. Unpack this one, and grade again."))
        elif name.endswith((".ipynb", ".ipynb.txt", ".ipynb.json")):
            _read_notebook(entry, checks)
        elif name.endswith((".json", ".txt")) or "." not in name or ".ipynb" in name:
            with suppress(Unreadable):  # most of these are no notebook
                _read_notebook(entry, checks)
    except Unreadable as error:
        entry.lose(_("The file is empty.") if _is_empty(entry) else str(error))


def _is_empty(entry: Entry) -> bool:
    return entry.path.stat().st_size == 0


def _read_notebook(entry: Entry, checks: Mapping[str, Check]) -> None:
    cells = entry.cells = reading.code_cells(entry.path)
    checked = [id for id in checks if any(cell.is_about(id) for cell in cells)]
    is_lesson = reading.is_lesson(cells)
    where_read = TO_READ.intersection(entry.place.lower().split("/")[:-1])
    if where_read and (has_tag(cells, "solution-only") or (is_lesson and not checked)):
        entry.fate = _("Left: it came with the course.")
    elif is_lesson and not checked:
        entry.lose(_("This is a lesson, not its exercises, so it was not graded."))
    elif is_lesson:
        entry.exercises = checked
    else:
        entry.exercises = reading.exercises_in(cells, entry.name, checks)
    if entry.fate or entry.exercises:
        return
    if where_read:
        entry.fate = _("Left: it holds no exercise.")
    elif any(cell.source.strip() for cell in cells):
        entry.lose(_("No exercise of this course was found in it."))
    else:
        entry.lose(_("The notebook has no code."))
