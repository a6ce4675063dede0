"""From a folder of hand-ins to each learner's marks, with an account of every file."""

from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path

from agentcourse.checks import lesson_of
from agentcourse.class_setup.folder import all_checks, current_class
from agentcourse.class_setup.settings import Assignment, tidy
from agentcourse.course import ORIGINAL
from agentcourse.credit.grading.answered import Answered
from agentcourse.credit.grading.contents import read_contents
from agentcourse.credit.grading.entries import Entry, Tree
from agentcourse.credit.grading.learners import Learner, doubts_about, learners_of
from agentcourse.credit.grading.loose import Loose
from agentcourse.credit.grading.owners import Listing, Owner, Owners
from agentcourse.credit.grading.platforms.names import Account, Names
from agentcourse.credit.grading.running import Limits, grade_all
from agentcourse.credit.grading.submissions import Submission, submissions_of
from agentcourse.credit.rosters.roster import Roster
from agentlib.i18n import _


class Marking:
    """Making one reads the files and runs nothing. Archives are unpacked in `scratch`."""

    def __init__(
        self,
        folder: Path,
        scratch: Path,
        assignments: list[Assignment],
        roster: Roster | None = None,
        listed: Mapping[Account, Listing] = {},
        corrected: Mapping[str, str] = {},
        ours: Collection[Path] = (),
    ) -> None:
        """`listed` is from a gradebook, and `corrected` from an owners.csv."""
        checks, roster = all_checks(), roster or Roster()
        self.assignments = assignments
        self.wanted = list({id: 0 for each in assignments for id in each.points} or checks)
        self.root = Tree(scratch, ours).read(folder)
        read_contents(self.root, checks)
        owners = Owners(self.root, Names(_titles()), roster, listed)
        loose = Loose(owners.claims(_meant_by(corrected, owners)))
        self.learners = learners_of(loose.own, roster)
        self.submissions: list[Submission] = []
        self._doubts, answered = loose.doubts, Answered(_notebooks("solutions"), checks)
        for learner in self.learners:
            own = list(submissions_of(learner, checks, self.wanted, loose.needs))
            if not all(claim.evidence for claim in learner.claims) and answered.twice(own):
                self._withhold(learner)
            else:
                self.submissions += own
                self._doubts += _doubts_of(learner, own, owners, answered)
        self._doubts += doubts_about(self.learners, roster)
        if unknown := sorted(corrected.keys() - {entry.place for entry in self.root.walk()}):
            text = _("owners.csv names files that were not handed in: {places}")
            self._doubts.append(text.format(places=", ".join(unknown)))

    def _withhold(self, learner: Learner) -> None:
        for entry in (each for claim in learner.claims for each in claim.entry.walk()):
            if entry.exercises:
                entry.fate = _("Not graded until it is settled whose it is.")
                learner.unsettled.append(entry.place)

    def run(self, limits: Limits, jobs: int, on_graded: Callable[[], None] = lambda: None) -> None:
        grade_all(self.submissions, limits, jobs, on_graded)
        for learner in self.learners:
            self._compare_with_outputs(learner)

    def _compare_with_outputs(self, learner: Learner) -> None:
        """A stored ✓ earns nothing, but where it doesn't come again a person should look."""
        cells = {e.place: e.cells for claim in learner.claims for e in claim.entry.walk()}
        missed = [id for id in self.wanted if id not in learner.passed]
        for result in filter(lambda each: each.marks, learner.results):
            shown = [cell for cell in cells[result.place] if cell.showed_a_pass]
            if ids := [id for id in missed if any(cell.is_about(id) for cell in shown)]:
                text = _(
                    "Its stored output shows a pass for {ids}, but its code, run from the top, "
                    "doesn't pass."
                )
                result.doubt(text.format(ids=", ".join(ids)))

    def points(self, learner: Learner) -> float | None:
        """None for someone with nothing to grade, which is not the same as no points."""
        passed = learner.passed
        return tidy(sum(a.earned(passed) for a in self.assignments)) if learner.marks else None

    @property
    def total(self) -> float:
        return tidy(sum(each.total for each in self.assignments))

    @property
    def about(self) -> set[str]:
        """The assignments that work was handed in for. With no class, the lessons."""
        ids = {id for entry in self.root.walk() for id in entry.exercises}
        if len(self.assignments) == 1:
            return {self.assignments[0].name}
        if self.assignments:
            return {each.name for each in self.assignments if ids & each.points.keys()}
        return {f"exercises/{lesson_of(id)}" for id in ids}

    def warnings(self) -> Iterator[str]:
        """Whatever may make a grade wrong."""
        yield from self._doubts
        for learner in filter(lambda each: each.claims, self.learners):
            yield from self._warnings_about(learner)
        if absent := [learner.name for learner in self.learners if not learner.claims]:
            yield _("On the roster, with no hand-in: {names}").format(names="; ".join(absent))

    def _warnings_about(self, learner: Learner) -> Iterator[str]:
        doubts = [f"{r.place}: {doubt}" for r in learner.results for doubt in r.doubts]
        names = [each.name for each in self.assignments]
        for entry in (each for claim in learner.claims for each in claim.entry.walk()):
            if names and entry.made_for not in ("", *names):
                text = _("It was made for {assignment}.").format(assignment=entry.made_for)
                doubts.append(f"{entry.place}: {text}")
        yield from doubts
        if learner.is_withheld:
            return
        values = {"name": learner.name, "places": learner.places}
        if not (learner.marks or doubts):
            yield _("{name} handed in nothing that could be graded: {places}").format(**values)
        elif not (learner.passed or doubts):
            yield _("{name} passed nothing. See that it is the right work: {places}").format(
                **values
            )

    def files(self) -> Iterator[tuple[Entry, str]]:
        """Each file, or folder that was left whole, and its owner's name."""
        owner = {e: who.name for who in self.learners for c in who.claims for e in c.entry.walk()}
        return ((entry, owner.get(entry, "")) for entry in self.root.walk() if entry.fate)


def _doubts_of(
    learner: Learner, own: list[Submission], owners: Owners, answered: Answered
) -> Iterator[str]:
    """Signs that some of what counts for a learner is somebody else's."""
    is_joined_by_name = learner.claims[1:] and any(each.is_by_name for each in learner.claims)
    if is_joined_by_name and answered.twice(own):
        text = _("All of these were taken to be from {name}, and the best counts: {places}")
        yield text.format(name=learner.name, places=learner.places)
    for other in (each for claim in learner.claims for each in owners.others_in(claim)):
        text = _("{place} counts for {name}, but has the name {other}. See whose it is.")
        yield text.format(place=other.entry.place, name=learner.name, other=other.name)


def _meant_by(corrected: Mapping[str, str], owners: Owners) -> dict[str, Owner | None]:
    """A name that a row has already means that learner, with their id."""
    rows = learners_of(owners.claims({}), owners.roster) if corrected else []
    known = {r.name: Owner(r.claims[0].name, r.account, r.person) for r in rows if r.claims}
    known |= {row.name: Owner(row.name, None, row.person) for row in rows if not row.claims}
    return {
        place: known.get(name, Owner(name, None, owners.roster.only(name))) if name else None
        for place, name in corrected.items()
    }


def _notebooks(part: str) -> list[Path]:
    own = found.notebooks(part) if (found := current_class()) else []
    return [*ORIGINAL.glob(f"{part}/**/[0-9][0-9]_*.ipynb"), *own]


def _titles() -> set[str]:
    """With the names that the course itself gives to a folder of work."""
    titles = {path.stem for path in _notebooks("exercises") + _notebooks("solutions")}
    names = [each.name for each in found.settings.assignments] if (found := current_class()) else []
    titles |= {name.replace(" ", "_") for name in names if name[:1].isalpha()}
    return titles | {"exercises", "hand-in"}
