"""The class list, and which of its people a name stands for."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import combinations, pairwise
from pathlib import Path

from agentcourse.class_setup.errors import ClassError
from agentcourse.credit.rosters.tables import Row, as_id, read_table
from agentcourse.credit.rosters.words import folded, joined, words
from agentlib.i18n import _

FULL = {"name", "fullname", "student", "studentname", "learner", "nombrecompleto", "estudiante"}
FULL |= {"alumno", "alumna", "nombreyapellidos", "apellidosynombre"}
FIRST = {"firstname", "givenname", "forename", "first", "nombre", "nombres"}
LAST = {"lastname", "surname", "familyname", "last", "apellido", "apellidos"}
LAST |= {"primerapellido", "segundoapellido", "apellidopaterno", "apellidomaterno"}
LAST |= {"apellido1", "apellido2"}
IDS = {"id", "number", "numero", "matricula", "dni", "studentid", "userid"}
OTHERS = {"email", "mail", "correo", "username", "login", "netid", "usuario", "alias"}
NOT_THEIRS = {"group", "grupo", "section", "seccion", "course", "curso", "team", "phone", "seat"}
NOBODY = ("", "Points Possible", "Student, Test")  # rows of Canvas's gradebook
DISTINCTIVE = re.compile(r"(?=.*[\d@]).{5,}")  # no name, and no number of a lesson or a year
REMARK = re.compile(r" - |[][()]")  # as in "Anna Smith - forgot this one"


@dataclass(frozen=True)
class Person:
    name: str
    ids: tuple[str, ...]  # numbers first, then addresses, logins and aliases
    number: str = ""
    label: str = field(default="", compare=False)  # with an id, where two share the name


class Roster:
    def __init__(self, people: Iterable[Person] = ()) -> None:
        people = list(dict.fromkeys(people))
        names = Counter(each.name for each in people)
        self.people = [
            replace(p, label=f"{p.name} ({p.ids[0]})" if names[p.name] > 1 and p.ids else p.name)
            for p in people
        ]
        self._whole: dict[str, set[Person]] = defaultdict(set)  # with the surname at either end
        self._distinctive: dict[str, set[Person]] = defaultdict(set)
        self._short: dict[str, set[Person]] = defaultdict(set)  # these must be all of a name
        self._having: dict[str, set[Person]] = defaultdict(set)  # by each word of their name
        for person in self.people:
            name = words(person.name)
            for turn, word in enumerate(name):
                self._whole[joined(name[turn:] + name[:turn])].add(person)
                self._having[word].add(person)
        for person in self.people:
            logins = {each.partition("@")[0] for each in person.ids}
            for id in {*person.ids, *(each for each in logins if folded(each) not in self._having)}:
                if DISTINCTIVE.match(id.lstrip("0")):
                    self._distinctive[folded(id)].add(person)
                elif not id.isdigit():
                    self._whole[folded(id)].add(person)
                elif len(id) > 2:  # or it would be found in a lesson's number
                    self._short[folded(id)].add(person)

    def only(self, text: str) -> Person | None:
        return next(iter(found)) if len(found := self.find(text)) == 1 else None

    def find(self, text: str) -> set[Person]:
        """Who fits, by an id anywhere in the text, or by a name with no other word beside it."""
        by_id = {p for key in _spans(words(text)) for p in self._distinctive.get(key, ())}
        by_name = self._by_name(text) or {p for t in REMARK.split(text) for p in self._by_name(t)}
        return by_id & by_name or by_id | by_name or self._short.get(folded(text), set())

    def _by_name(self, text: str) -> set[Person]:
        """A number is no part of a name, and nor is the word before it, as in `hw1`."""
        parts = words(text)
        name = [word for word in parts if not word.isdigit()]
        bare = [a for a, b in pairwise([*parts, ""]) if not (a.isdigit() or b.isdigit())]
        for each in filter(None, (parts, name, bare)):
            having = [self._having.get(word, set()) for word in set(each)]
            # A roster may have a middle name, or a second surname.
            in_part = set.intersection(*having) if having[1:] else set()
            if found := self._whole.get(joined(each)) or in_part:
                return found
        return set()


def _spans(parts: list[str]) -> list[str]:
    return [joined(parts[start:end]) for start, end in combinations(range(len(parts) + 1), 2)]


def read_roster(path: Path) -> Roster:
    advice = _('Give the column of names the heading "name", or "first name" and "last name".')
    table = read_table(path, lambda row: bool(_name_columns(row)), advice)
    names, headings = _name_columns(table.header), [set(words(h)) for h in table.header.cells]
    others = [number for number, heading in enumerate(headings) if heading & OTHERS]
    ids = [n for n, heading in enumerate(headings) if heading & IDS and n not in others]
    ids = [number for number in ids if not headings[number] & NOT_THEIRS]
    people: dict[Person, int] = {}
    for row in table.rows:
        name = " ".join(" ".join(row[column] for column in names).split())
        if name in NOBODY or row.cells == table.header.cells:
            continue
        if any(cell.strip() for cell in row.cells[len(headings) :]):
            text = _("Row {number} has more cells than the header. Put its name in quotes.")
            raise ClassError(f"{path}: {text.format(number=row.number)}")
        cells = [as_id(row[column]) for column in ids + others if row[column]]
        person = Person(name, tuple(cells), cells[0] if any(row[n] for n in ids) else "")
        twin = next((each for each in people if each.name == name), None)
        if twin and not (twin.ids and person.ids):
            text = _('Rows {first} and {second} are both {name}. Tell them apart in a column "id".')
            text = text.format(first=people[twin], second=row.number, name=name)
            raise ClassError(f"{path}: {text}")
        people[person] = row.number
    if not people:
        raise ClassError(_("{path} lists nobody.").format(path=path))
    return Roster(people)


def _name_columns(header: Row) -> list[int]:
    full, first, last = (
        [number for number, cell in enumerate(header.cells) if folded(cell) in kind]
        for kind in (FULL, FIRST, LAST)
    )
    return (first or full)[:1] + last if last and (first or full) else (full or first)[:1]
