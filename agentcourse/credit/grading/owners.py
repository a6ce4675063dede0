"""Whose each hand-in is, by one rule.

Evidence comes first: the lecturer's word, a platform's id, the roster, the name in a hand-in. A
folder that has evidence only further in is opened, and so is one that encloses the whole class.
Any other file or folder is one learner, under its own name.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from agentcourse.credit.archives import is_archive
from agentcourse.credit.grading.contents import is_a_course
from agentcourse.credit.grading.entries import Entry
from agentcourse.credit.grading.platforms.names import Account, Download, Names
from agentcourse.credit.rosters.roster import Person, Roster
from agentcourse.credit.rosters.words import folded, is_in
from agentlib.i18n import _


class Listing(NamedTuple):
    """What a gradebook says of one account."""

    name: str
    ids: tuple[str, ...] = ()  # such as a student number and an address


class Owner(NamedTuple):
    name: str
    account: Account | None = None
    person: Person | None = None


Given = Mapping[str, Owner | None]  # the lecturer's word, by place. None where it was left empty.


@dataclass
class Claim:
    """One file or folder, and who it is from."""

    entry: Entry
    name: str  # empty if it names nobody
    account: Account | None = None
    person: Person | None = None
    evidence: str = ""  # empty if there is only its own name to go by
    original: str = ""  # the file's name before a platform changed it
    is_by_name: bool = False  # the evidence is a name, which a stranger may have or may copy


class Owners:
    def __init__(
        self, root: Entry, names: Names, roster: Roster, listed: Mapping[Account, Listing]
    ) -> None:
        self.root, self.names, self.roster, self.listed = root, names, roster, listed
        found = {entry: names.download(entry.name) for entry in root.walk() if entry is not root}
        self._downloads = {entry: download for entry, download in found.items() if download}
        self._has_several = len({each.name for each in self._downloads.values()}) > 1
        self._top = self._class_folder()

    def claims(self, given: Given) -> list[Claim]:
        is_a_hand_in = self.root.signed is not None  # given in the place of a class's
        entries = [self.root] if is_a_hand_in else _entries(self.root)
        return self._with_accounts(list(self._claims_of(entries, given, None)))

    def _claims_of(
        self, entries: list[Entry], given: Given, outer: Owner | None
    ) -> Iterator[Claim]:
        for entry in entries:
            own, claim = given.get(entry.place) or outer, self._by_evidence(entry)
            owner, *others = _said_of(entry, given, outer) or {own}
            if others or (not own and self._is_opened(entry, claim)):
                yield from self._claims_of(_entries(entry), given, own)
            elif claim and claim.evidence and (not owner or _agrees(owner, claim)):
                yield claim
            elif owner:
                yield Claim(entry, *owner, "owners.csv", claim.original if claim else "")
            else:
                yield claim or self._by_own_name(entry)

    def _with_accounts(self, claims: list[Claim]) -> list[Claim]:
        """Work that came by mail has no platform's id, but its name may lead to one."""
        people = {key: Person(each.name, each.ids) for key, each in self.listed.items()}
        sheet, accounts = Roster(people.values()), defaultdict[Person | None, list[Account]](list)
        for account, person in people.items():
            for key in {person, self.person_of(account) or person}:
                accounts[key].append(account)
        holders = {claim.account: claim for claim in claims if claim.account}
        for claim in filter(lambda each: not each.account, claims):
            if len(found := accounts[claim.person or sheet.only(claim.name)]) == 1:
                holder = holders.setdefault(found[0], claim)
                claim.name, claim.account, claim.person = holder.name, found[0], holder.person
        return claims

    def _by_evidence(self, entry: Entry) -> Claim | None:
        claim = self._by_platform(entry)
        if claim and claim.evidence:
            return claim
        return self._by_roster(entry) or self._by_hand_in(entry) or claim

    def _by_platform(self, entry: Entry) -> Claim | None:
        if not (download := self._downloads.get(entry)):
            return None
        name, account, original = download
        listing = self.listed.get(account)
        if listing and name and not is_in(listing.name, f"{name} {account.number}"):
            # Moodle names a group's folder with the group's number, which a stranger may have too.
            account, listing = Account("", account.number), None
        person = self.person_of(account, name)
        is_sure = listing or person or not self._may_be_chance(download)
        evidence = _("the platform's id") if is_sure else ""
        return Claim(entry, name or account.number, account, person, evidence, original)

    def _may_be_chance(self, download: Download) -> bool:
        """hw_1_2_anna and hw_1_3_ben look like two files from one account, but a class has more."""
        return download.account.platform == "Canvas" and not self._has_several

    def person_of(self, account: Account, name: str = "") -> Person | None:
        listing = self.listed.get(account)
        clues = [*listing.ids, listing.name, name] if listing else [name]
        namesakes = (each for clue in clues for each in self.roster.find(clue))
        numbered = [each for each in namesakes if account.number in each.ids]
        return next(filter(None, [*map(self.roster.only, clues), *numbered]), None)

    def _by_roster(self, entry: Entry) -> Claim | None:
        if person := self.roster.only(self.names.own(entry.name)):
            return Claim(entry, person.name, None, person, _("the roster"), is_by_name=True)
        return None

    def _by_hand_in(self, entry: Entry) -> Claim | None:
        """A copy of the course may hold the hand-ins that were made from it."""
        signed = signatures(entry) if entry.signed or is_a_course(entry) else []
        if len(signed) != 1:
            return None
        # A hand-in that was unpacked among the others leaves its name above them all.
        is_unpacked = entry is self.root and not is_archive(entry.name)
        is_unsure = is_unpacked or len(self.roster.find(signed[0])) > 1
        evidence = "" if is_unsure else _("the name in the hand-in")
        return Claim(entry, signed[0], None, self.roster.only(signed[0]), evidence, is_by_name=True)

    def _by_own_name(self, entry: Entry) -> Claim:
        """Two folders may each have an anna, so the name includes the folder's."""
        folder = entry.place.removesuffix(entry.name).removeprefix(f"{self._top.place}/")
        name = "" if entry is self.root else self.names.own(entry.name)
        return Claim(entry, name and folder + name)

    def _is_opened(self, folder: Entry, claim: Claim | None) -> bool:
        if claim:  # only a platform, or the zip that a learner made, speaks for all that is in it
            is_whole = claim.account or (folder.signed and is_archive(folder.name))
            return not is_whole and any(self.others_in(claim))
        if _is_one_learners(folder):
            return False
        inside = filter(_may_hold_work, _entries(folder))
        encloses = f"{self._top.place}/".startswith(f"{folder.place}/")
        return encloses or any(self._by_evidence(e) or self._is_opened(e, None) for e in inside)

    def others_in(self, claim: Claim) -> Iterator[Claim]:
        """The work in it that a platform's id or the roster says is somebody else's."""
        owner = Owner(claim.name, None, claim.person)
        for entry in filter(_may_hold_work, list(claim.entry.walk())[1:]):
            inner = self._by_platform(entry) or self._by_roster(entry)
            if inner and inner.evidence and not _agrees(owner, inner):
                yield inner

    def _class_folder(self) -> Entry:
        """The sole folder that everything lies in, if it holds several things, one with a name."""
        folder = self.root
        while len(inside := [e for e in _entries(folder) if e.is_folder or _may_hold_work(e)]) == 1:
            if _is_one_learners(folder := inside[0]) or self._by_evidence(folder):
                return self.root
        has_a_name = any(self.names.own(each.name) for each in inside)
        return folder if has_a_name else self.root


def signatures(entry: Entry) -> list[str]:
    return list({folded(each.signed): each.signed for each in entry.walk() if each.signed}.values())


def _agrees(owner: Owner, claim: Claim) -> bool:
    if claim.account and owner.account and claim.account != owner.account:
        return False
    return owner.person == claim.person if claim.person else owner.name == claim.name


def _said_of(entry: Entry, given: Given, outer: Owner | None) -> set[Owner | None]:
    """Whose the notebooks in it are said to be. A folder's row speaks for all that have none."""
    own = given.get(entry.place) or outer
    inside = {owner for each in _entries(entry) for owner in _said_of(each, given, own)}
    counts = entry.place in given or (entry.exercises and not entry.name.endswith(".py"))
    return inside or ({own} if counts else set())


def _entries(folder: Entry) -> list[Entry]:
    return [each for each in folder.children if each.lost or not each.fate]


def _may_hold_work(entry: Entry) -> bool:
    return any(each.exercises or each.lost for each in entry.walk())


def _is_one_learners(folder: Entry) -> bool:
    return folder.signed is not None or is_a_course(folder)
