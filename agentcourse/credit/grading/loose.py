"""Files that lie among the hand-ins and name nobody: modules that notebooks import, and strays."""

from collections import defaultdict

from agentcourse.credit.grading.entries import Entry
from agentcourse.credit.grading.learners import some
from agentcourse.credit.grading.owners import Claim
from agentcourse.credit.grading.reading import imported
from agentlib.i18n import _


class Loose:
    def __init__(self, claims: list[Claim]) -> None:
        unowned = [c.entry for c in claims if not (c.account or c.evidence or c.entry.is_folder)]
        self._modules = {each.path: each for each in unowned if each.name.endswith(".py")}
        self.needs = {claim.entry: self._needed_by(claim.entry) for claim in claims}
        modules = {module for needed in self.needs.values() for module in needed}
        strays = {e for e in unowned if not (e.exercises or e.lost or e in modules)}
        aside = modules | strays
        self.own = [claim for claim in claims if claim.entry not in aside]
        self.doubts: list[str] = []
        users: dict[Entry, list[str]] = defaultdict(list)
        for claim in self.own:
            for module in self.needs[claim.entry]:
                users[module].append(claim.entry.place)
        for entry in unowned:
            if len(users[entry]) > 1:
                text = _("{place} names nobody. All who import it were given it: {places}")
                self.doubts.append(text.format(place=entry.place, places=some(users[entry])))
            if users[entry]:
                entry.fate = _("Copied beside {places}.").format(places=some(users[entry]))
            elif entry in aside:
                entry.fate = _("Left: it holds no exercise, and nothing says whose it is.")
                self.doubts.append(f"{entry.place}: {entry.fate}")

    def _needed_by(self, entry: Entry) -> list[Entry]:
        """The modules beside it that it imports, and those that they import."""
        found = [entry]
        for each in found:
            paths = [entry.path.with_name(f"{n}.py") for n in imported(each.cells)]
            found += [m for m in map(self._modules.get, paths) if m and m not in found]
        return found[1:]
