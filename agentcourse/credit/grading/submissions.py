"""What to run for each learner, and which of their files go beside it."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from agentcourse.checks.trial import Check
from agentcourse.credit.grading.entries import Entry
from agentcourse.credit.grading.grades import Graded
from agentcourse.credit.grading.learners import Learner
from agentcourse.credit.grading.owners import Claim
from agentcourse.credit.grading.reading import Cell, defined_in, has_tag, imported, is_lesson
from agentlib.i18n import _

MAX_BESIDE_MEGABYTES = 20  # for each file that is copied beside a notebook
RENAMED = re.compile(r"(-\d{1,2}| ?\(\d+\))(?=\.\w+$)")  # by Canvas or a browser, a second time
Files = dict[PurePosixPath, Path]  # where each goes, and where it is


@dataclass
class Submission:
    result: Graded
    cells: list[Cell]
    exercises: list[str]
    perhaps: list[str] = field(
        default_factory=list
    )  # only a name suggests these, so only a pass counts
    folder: PurePosixPath = field(default_factory=PurePosixPath)  # where it runs, among the files
    files: Files = field(default_factory=dict)


def _modules_among(places: Mapping[Entry, PurePosixPath]) -> set[Entry]:
    """Those that another of these files imports. They count through that one."""
    uses = {entry: imported(entry.cells) for entry in places}
    return {
        entry
        for entry, place in places.items()
        if (name := place.name).endswith(".py")
        and any(RENAMED.sub("", name)[:-3] in uses[other] for other in uses if other is not entry)
    }


def submissions_of(
    learner: Learner,
    checks: Mapping[str, Check],
    wanted: Collection[str],
    loose: Mapping[Entry, list[Entry]],
) -> Iterator[Submission]:
    """Fill in the fate of each of the learner's files. `loose` has the modules that each needs."""
    placed = {claim.entry: dict(_placed(claim.entry, _top(claim))) for claim in learner.claims}
    entries = {entry: place for own in placed.values() for entry, place in own.items()}
    beside = _beside(entries)
    for module in _modules_among(entries):
        module.exercises = []
    for own in placed.values():
        for entry, place in own.items():
            if entry.lost:
                learner.results.append(Graded(entry.place, {}, [entry.fate], [entry.fate]))
            if not entry.exercises:
                continue
            submission = _submission(entry, checks, wanted)
            if not (submission.exercises or submission.perhaps):
                entry.fate = _("Left: it is not part of this assignment.")
                continue
            entry.fate, submission.folder = _("Graded."), place.parent
            submission.files = {PurePosixPath(m.name): m.path for m in loose.get(entry, ())}
            submission.files |= _files(beside, entries) | _files(beside, own)  # its own come first
            learner.results.append(submission.result)
            yield submission


def _top(claim: Claim) -> PurePosixPath:
    """A learner's folders and archives are laid over each other, with their loose files."""
    return PurePosixPath("" if claim.entry.is_folder else claim.original or claim.entry.name)


def _placed(entry: Entry, place: PurePosixPath) -> Iterator[tuple[Entry, PurePosixPath]]:
    if entry.lost or not (entry.is_folder or entry.fate):
        yield entry, place
    for child in () if entry.fate else entry.children:
        yield from _placed(child, place / child.name)


def _beside(entries: Collection[Entry]) -> set[Entry]:
    for entry in entries:
        if entry.lost:
            continue
        if entry.path.stat().st_size > MAX_BESIDE_MEGABYTES * 1_000_000 and not entry.exercises:
            text = _("Left: it is no notebook, and larger than {limit} MB.")
            entry.fate = text.format(limit=MAX_BESIDE_MEGABYTES)
    kept = {entry for entry in entries if not entry.fate}
    for entry in kept:
        entry.fate = _("Not graded by itself. The learner's notebooks could use it.")
    return kept


def _files(kept: set[Entry], entries: Mapping[Entry, PurePosixPath]) -> Files:
    files = {place: entry.path for entry, place in entries.items() if entry in kept}
    first_names = {p.with_name(RENAMED.sub("", p.name)): path for p, path in files.items()}
    return first_names | files


def _submission(entry: Entry, checks: Mapping[str, Check], wanted: Collection[str]) -> Submission:
    result, cells = Graded(entry.place), entry.cells
    if has_tag(cells, "solution-only"):
        result.doubt(_("It was graded, but it began as the course's solution notebook."))
    others = [] if is_lesson(cells) else defined_in(cells, checks)
    exercises = [id for id in entry.exercises if id in wanted]
    perhaps = [id for id in others if id in wanted and id not in exercises]
    return Submission(result, cells, exercises, perhaps)
