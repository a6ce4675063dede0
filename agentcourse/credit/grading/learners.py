"""The rows of the class: which claims are one learner's, and what a lecturer should look at."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from agentcourse.credit.grading.grades import Graded, Mark, keep_best
from agentcourse.credit.grading.owners import Claim, signatures
from agentcourse.credit.grading.platforms.names import Account
from agentcourse.credit.rosters.roster import Person, Roster
from agentcourse.credit.rosters.words import folded, is_in
from agentlib.i18n import _


@dataclass(eq=False)
class Learner:
    name: str
    claims: list[Claim] = field(default_factory=list)  # none, if they handed nothing in
    person: Person | None = None
    account: Account | None = None
    results: list[Graded] = field(default_factory=list)
    unsettled: list[str] = field(default_factory=list)  # notebooks that may be several people's

    @property
    def is_withheld(self) -> bool:
        """Any grade might be wrong, through no fault of theirs."""
        return bool(self.unsettled) or any(each.unfinished for each in self.results)

    @property
    def marks(self) -> dict[str, Mark]:
        """Empty if nothing of theirs could be graded."""
        marks: dict[str, Mark] = {}
        for result in () if self.is_withheld else self.results:
            for id, mark in result.marks.items():
                keep_best(marks, id, mark)
        return marks

    @property
    def passed(self) -> set[str]:
        return {id for id, mark in self.marks.items() if mark.status == "passed"}

    @property
    def places(self) -> str:
        return some([claim.entry.place for claim in self.claims])


def some(names: list[str]) -> str:
    return "; ".join(names[:6]) + ("; …" if names[6:] else "")


def learners_of(claims: list[Claim], roster: Roster) -> list[Learner]:
    groups: dict[object, list[Claim]] = defaultdict(list)
    for claim in claims:
        groups[claim.person or claim.name or claim.entry].append(claim)
    learners = [learner for group in groups.values() for learner in _by_account(group)]
    present = {learner.person for learner in learners}
    learners += [Learner(each.label, person=each) for each in roster.people if each not in present]
    names = Counter(learner.name for learner in learners)
    for learner in learners:
        if names[learner.name] > 1 and learner.claims and not learner.person:
            learner.name += f" ({learner.claims[0].entry.place})"
    return sorted(learners, key=lambda learner: (learner.name.casefold(), learner.name))


def _by_account(claims: list[Claim]) -> Iterator[Learner]:
    """Two numbers on a platform are two people, whatever their names."""
    first = claims[0]
    nobody = _("No name: {place}").format(place=first.entry.place or first.entry.name)
    name = first.person.label if first.person else first.name or nobody
    accounts = sorted({claim.account for claim in claims if claim.account})
    if len(accounts) < 2:
        yield Learner(name, claims, first.person, accounts[0] if accounts else None)
        return
    for account in (*accounts, None):
        if own := [claim for claim in claims if claim.account == account]:
            yield Learner(f"{name} ({account.number})" if account else name, own, None, account)


def doubts_about(learners: list[Learner], roster: Roster) -> Iterator[str]:
    alike: dict[str, list[Learner]] = defaultdict(list)
    for learner in filter(lambda each: each.claims, learners):
        name, values = learner.claims[0].name, {"name": learner.name, "places": learner.places}
        if learner.unsettled:
            text = _(
                "{name} may be several people, and gets no points yet. Say in owners.csv whose "
                "each of these is: {places}"
            )
            yield text.format(name=learner.name, places=some(learner.unsettled))
        elif not name:
            yield _("{places} names nobody. Say in owners.csv whose it is.").format(**values)
        elif roster.people and not learner.person and roster.find(name.rpartition("/")[2]):
            yield _("The roster can't settle who {name} is: {places}").format(**values)
        elif roster.people and not learner.person:
            yield _("{name} is not on the roster: {places}").format(**values)
        yield from _other_names_inside(learner, roster)
        alike[folded(name)].append(learner)
    for name, group in alike.items():
        if name and len(group) > 1 and not all(each.person for each in group):
            text = _("{names} have a row each. If they are one learner, say so in owners.csv.")
            yield text.format(names=some([learner.name for learner in group]))


def _other_names_inside(learner: Learner, roster: Roster) -> Iterator[str]:
    for claim in filter(lambda each: each.account or each.person, learner.claims):
        for signed in signatures(claim.entry):
            signer, agrees = roster.only(signed), is_in(signed, claim.name)
            if signer != claim.person if signer and claim.person else not agrees:
                text = _("{place} has the name {signed} inside it. See whose work it is.")
                yield text.format(place=claim.entry.place, signed=signed)
