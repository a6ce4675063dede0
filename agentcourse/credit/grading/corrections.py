"""owners.csv: whose each hand-in was taken to be. A lecturer corrects it, and passes it back."""

import re
from collections.abc import Iterator
from pathlib import Path

from agentcourse.class_setup.errors import ClassError
from agentcourse.credit.grading.learners import Learner
from agentcourse.credit.rosters.tables import as_csv, as_text, read_table
from agentcourse.credit.rosters.words import folded
from agentlib.i18n import _

FORMAT, VERSION = "agentcourse.owners", 1  # in the last heading, where a spreadsheet keeps it
WHOLE = "."  # the place of what was given to be graded, when that is one hand-in


def owners_csv(learners: list[Learner]) -> bytes:
    rows = sorted(row for learner in learners for row in _rows(learner))
    marked = [
        [as_text(place or WHOLE), name and as_text(name), why, ""] for place, name, why in rows
    ]
    return as_csv(["file", "learner", "evidence", f"{FORMAT} {VERSION}"], marked)


def _rows(learner: Learner) -> Iterator[tuple[str, str, str]]:
    for place in learner.unsettled:
        yield place, "", _("unsettled: write whose it is")
    for claim in () if learner.unsettled else learner.claims:
        if claim.name:
            yield claim.entry.place, learner.name, claim.evidence or _("its own name")
        else:
            yield claim.entry.place, "", _("no name: write whose it is")


def read_owners(path: Path) -> dict[str, str]:
    """Each place, and its learner's name. That is empty where none was written."""
    advice = _('It needs the columns "file" and "learner", as in the owners.csv of a run.')
    table = read_table(path, lambda row: {"file", "learner"} <= {*map(folded, row.cells)}, advice)
    found = re.search(rf"{FORMAT} (\d+)", " ".join(table.header.cells))
    if found and int(found[1]) > VERSION:
        text = _("{path} is for a newer release of the course. Update the course.")
        raise ClassError(text.format(path=path))
    columns = [[*map(folded, table.header.cells)].index(each) for each in ("file", "learner")]
    owners: dict[str, str] = {}
    for row in table.rows:
        place, name = (row[column].removeprefix("'") for column in columns)
        place, name = place.replace("\\", "/").strip("/"), " ".join(name.split())
        if place and owners.setdefault(place, name) != name:
            text = _("Row {number} gives {place} a second learner. Keep one row for each file.")
            raise ClassError(f"{path}: {text.format(number=row.number, place=place)}")
    return {"" if place == WHOLE else place: name for place, name in owners.items()}
