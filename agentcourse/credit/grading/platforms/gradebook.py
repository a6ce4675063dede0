"""Canvas's gradebook or Moodle's grading worksheet, and the file of new grades to upload.

A platform imports every cell that it is given, so an old one would undo whatever has changed since
the export. The upload therefore has only the rows that get a grade, and only the columns it needs.
"""

import csv
import io
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from agentcourse.class_setup.errors import ClassError
from agentcourse.class_setup.settings import Assignment
from agentcourse.credit.grading.learners import Learner
from agentcourse.credit.grading.owners import Listing
from agentcourse.credit.grading.platforms.names import Account
from agentcourse.credit.rosters.roster import NOBODY
from agentcourse.credit.rosters.tables import Row, as_id, read_table
from agentcourse.credit.rosters.words import folded
from agentlib.i18n import _

CANVAS_ID = re.compile(r"\s*\(\d+\)\s*$")  # after an assignment's title
# Canvas refuses a file that lacks these, where its export has them.
CANVAS_WHO = {"student", "lastname", "firstname", "id", "sisuserid", "sisloginid", "integrationid"}
CANVAS_WHO |= {"rootaccount", "section"}
# Moodle's headings, folded. In another language, `column` in class.toml names the grade's.
GRADE = {"grade", "calificacion"}
BRACKET = re.compile("[(\uff08]")  # Chinese and Japanese have the second
CHANGEABLE = ("gradecanbechanged", "lacalificacionpuede")


class Gradebook:
    """Making one refuses a sheet that can't take these grades, before anything has run."""

    def __init__(self, path: Path, assignment: Assignment, scale: bool, regrade: bool) -> None:
        self.assignment, self._regrade = assignment, regrade
        advice = _(
            "This is neither Canvas's gradebook, with the columns Student and ID, nor Moodle's "
            "grading worksheet, with Identifier and Grade. For a worksheet in another language, "
            'give its heading for the grade in class.toml, as in column = "Bewertung".'
        )
        self._table = table = read_table(path, self._is_header, advice)
        self._headings = [folded(cell) for cell in table.header.cells]
        self.platform = "Canvas" if _is_canvas(table.header) else "Moodle"
        maximum = self._read_canvas() if self.platform == "Canvas" else self._read_moodle()
        marks = re.findall("[.,]", maximum)  # a whole number doesn't show which is in use
        self._decimal_mark = marks[-1] if marks else "," if table.separator == ";" else "."
        self._factor = self._factor_for(maximum, scale)
        self.rows: dict[Account, list[Row]] = {}
        for row in table.rows:
            if number := re.fullmatch(r"\D*(\d+)", as_id(row[self._id])):
                self.rows.setdefault(Account(self.platform, number[1]), []).append(row)

    def _is_header(self, row: Row) -> bool:
        grade = GRADE | {folded(self.assignment.column)} - {""}
        headings = [folded(cell) for cell in row.cells]
        return _is_canvas(row) or (len(headings) > 2 and not grade.isdisjoint(headings))

    def _read_canvas(self) -> str:
        self._id = self._headings.index("id")
        self._names = self._columns("student", "lastname", "firstname")
        wanted, cells = self.assignment.column or self.assignment.name, self._table.header.cells
        titles = {n: CANVAS_ID.sub("", c) for n, c in enumerate(cells) if CANVAS_ID.search(c)}
        found = [n for n in titles if folded(wanted) in (folded(titles[n]), self._headings[n])]
        if len(found) != 1:
            text = _(
                '{path} needs exactly one column for "{name}". Give the right heading as the '
                "assignment's `column`, in class.toml. It has these: {headings}"
            )
            headings = "; ".join(cells[n] for n in found or titles)
            raise ClassError(text.format(path=self._table.path, name=wanted, headings=headings))
        self._grade, self._groups = found[0], list[int]()
        self._needed = {*self._columns(*CANVAS_WHO), self._grade}
        possible = (r for r in self._table.rows if "pointspossible" in map(folded, r.cells))
        return next((row[self._grade] for row in possible), "")

    def _read_moodle(self) -> str:
        given = folded(self.assignment.column)
        grades = {given} if given and given in self._headings else GRADE
        self._grade = next(n for n, each in enumerate(self._headings) if each in grades)
        self._id = (self._columns("identifier", "identificador") or [0])[0]
        # Where the headings aren't known, Moodle's order is. A sheet that hides names has none.
        self._names = self._columns("fullname", "nombrecompleto") or [
            self._id if self._columns("identifier", "identificador") else self._id + 1
        ]
        self._groups = self._columns("group", "grupo")  # there only if groups hand in
        # Moodle needs "Last modified (grade)", by which it spares a grade that is newer.
        dates = [n for n, cell in enumerate(self._table.header.cells) if BRACKET.search(cell)]
        self._needed = {self._id, *self._names, self._grade, *dates}
        most = self._columns("maximumgrade", "calificacionmaxima") or [self._grade + 1]
        return next((row[most[0]] for row in self._table.rows if row[self._id]), "")

    def _columns(self, *headings: str) -> list[int]:
        return [number for number, each in enumerate(self._headings) if each in headings]

    def _factor_for(self, maximum: str, scale: bool) -> float:
        values = {"path": self._table.path, "maximum": maximum, "total": self.assignment.total}
        if re.fullmatch(r"\d+[.,]\d{3}", maximum) and not math.isclose(
            _number(maximum) or 0, self.assignment.total
        ):
            text = _("In {path}, the maximum {maximum} can be read two ways. Export it again.")
            raise ClassError(text.format(**values))
        if (most := _number(maximum)) is None or (self.assignment.total and not most):
            text = _(
                "{path} gives no maximum in points for this assignment. Set one on the platform, "
                "and export it again."
            )
            raise ClassError(text.format(**values))
        if abs(most - self.assignment.total) < 0.005:
            return 1
        if not (scale and self.assignment.total):
            text = _(
                "In {path} the maximum is {maximum}, and in class.toml the points add up to "
                "{total}. Make them the same, or add --scale."
            )
            raise ClassError(text.format(**values))
        return most / self.assignment.total

    def listed(self) -> dict[Account, Listing]:
        """Each account's name, student number and address, which a roster may have too."""
        kinds = ("sisuserid", "sisloginid", "email", "idnumber", "correo", "numerodeid")
        columns = [n for n, each in enumerate(self._headings) if any(k in each for k in kinds)]
        return {
            account: Listing(self._name(row), tuple(as_id(row[n]) for n in columns if row[n]))
            for account, (row, *_others) in self.rows.items()
        }

    def _accounts_of(self, learner: Learner) -> list[Account]:
        """A group's work counts for each of its members."""
        groups = {key: rows[0][n] for key, rows in self.rows.items() for n in self._groups}
        name = folded(learner.claims[0].name) if learner.claims else ""
        members = [key for key in groups if name and folded(groups[key]) == name]
        if len({groups[key] for key in members}) == 1:
            return members
        return [learner.account] if learner.account and learner.account in self.rows else []

    def require_a_match(self, learners: list[Learner]) -> None:
        if not any(map(self._accounts_of, learners)):
            text = _(
                "No hand-in has an id and a name that are in {path}. Grade the files under the "
                "names that {platform} gave them, with the sheet of the same assignment."
            )
            raise ClassError(text.format(path=self._table.path, platform=self.platform))

    def upload(self, learners: list[Learner]) -> tuple[bytes, list[str]]:
        """The file, and what the lecturer should know before uploading it."""
        table, grades = self._table, dict[int, str]()
        notes = list(self._fill(learners, grades))
        writer = csv.writer(text := io.StringIO(newline=""), delimiter=table.separator)
        for row in [table.header, *(each for each in table.rows if each.number in grades)]:
            new = {self._grade: grades[row.number]} if row.number in grades else {}
            writer.writerow(new.get(column, row[column]) for column in sorted(self._needed))
        return text.getvalue().encode(), notes

    def _fill(self, learners: list[Learner], grades: dict[int, str]) -> Iterator[str]:
        accounts = {learner: self._accounts_of(learner) for learner in learners if learner.claims}
        holders = Counter(account for each in accounts.values() for account in each)
        left: dict[str, list[str]] = defaultdict(list)  # the names, by why
        for learner, own in accounts.items():
            if not own:
                left[_("The sheet has no row with their id and their name")].append(learner.name)
            elif not learner.marks:
                left[_("They have no points yet")].append(learner.name)
            for account in own if learner.marks else ():
                if holders[account] > 1:
                    why = _("Two hand-ins are for one row, until owners.csv gives both one name")
                    left[why].append(f"{self._name(self.rows[account][0])} ({learner.name})")
                    continue
                for row in self.rows[account]:
                    yield from self._fill_row(learner, row, grades)
        for account, (row, *_others) in self.rows.items():
            if account not in holders and self._name(row) not in NOBODY:
                left[_("No hand-in has their id")].append(self._name(row))
        for why, names in left.items():
            text = _("{why}, so no grade was filled in for: {names}")
            yield text.format(why=why, names="; ".join(names))

    def _fill_row(self, learner: Learner, row: Row, grades: dict[int, str]) -> Iterator[str]:
        points = round(self.assignment.earned(learner.passed) * self._factor, 2)
        old, new = row[self._grade].strip("-"), f"{points:.2f}".replace(".", self._decimal_mark)
        values = {"name": self._name(row), "old": row[self._grade], "new": new}
        locks = [n for n, heading in enumerate(self._headings) if heading.startswith(CHANGEABLE)]
        if _number(old) == points:
            return
        if any(folded(row[n]) == "no" for n in locks):
            yield _("The grade of {name} is locked. They earned {new}.").format(**values)
        elif old and _number(old) is None:  # such as EX, for excused
            yield _("{name} keeps {old}. They earned {new}.").format(**values)
        elif old and not self._regrade:  # a person may have set it
            text = _("{name} keeps {old}. They earned {new}: to replace it, add --regrade.")
            yield text.format(**values)
        else:
            grades[row.number] = new
            if old:
                yield _("{name} had {old}, and now has {new}.").format(**values)

    def _name(self, row: Row) -> str:
        return ", ".join(filter(None, (row[column] for column in self._names)))


def _is_canvas(header: Row) -> bool:
    headings = {folded(cell) for cell in header.cells}
    return "id" in headings and not headings.isdisjoint({"student", "lastname"})


def _number(text: str) -> float | None:
    """The last mark is the decimal one, as Canvas reads it."""
    if not re.fullmatch(r"\d+([.,]\d+)*", text):
        return None
    return float(re.sub(r"[.,](?=.*[.,])", "", text).replace(",", "."))
