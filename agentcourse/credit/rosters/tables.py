"""Tables as spreadsheets save them, and tables for a spreadsheet to open."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from agentcourse.class_setup.errors import ClassError
from agentcourse.class_setup.text_files import content_of, read_text
from agentlib.i18n import _

SEPARATORS = "\t;,"  # a lone column is read with the first, so "Smith, Anna" stays whole
MAX_TITLE_ROWS = 20
MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
WORD_WITH_A_VALUE = re.compile(rf"true|false|({MONTH})[a-z]*[\W\d]*\d", re.IGNORECASE)


@dataclass
class Row:
    number: int  # as a spreadsheet counts
    cells: list[str]

    def __getitem__(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""


@dataclass
class Table:
    path: Path
    separator: str
    header: Row
    rows: list[Row]


def read_table(path: Path, is_header: Callable[[Row], bool], if_none: str) -> Table:
    """The separator is the one that gives the header the most columns."""
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise ClassError(_("Save {path} as CSV or as .xlsx first.").format(path=path))
    text = _first_sheet(path) if path.suffix.lower() == ".xlsx" else read_text(path)
    tables = []
    for separator in "," if path.suffix.lower() == ".xlsx" else SEPARATORS:
        rows, trouble = _rows(text, separator)
        if header := next(filter(is_header, rows[:MAX_TITLE_ROWS]), None):
            tables.append((Table(path, separator, header, rows[header.number :]), trouble))
    if not tables:
        raise ClassError(f"{path}: {if_none}")
    table, trouble = max(tables, key=lambda each: len(each[0].header.cells))
    if trouble:
        raise ClassError(f"{path}: {trouble}")
    return table


def _rows(text: str, separator: str) -> tuple[list[Row], str]:
    rows: list[Row] = []
    try:
        for cells in csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True):
            rows.append(Row(len(rows) + 1, cells))
    except csv.Error as error:
        trouble = _("Row {number} is damaged: {reason}. Check its quotation marks.")
        return rows, trouble.format(number=len(rows) + 1, reason=error)
    return rows, ""


def _first_sheet(path: Path) -> str:
    from openpyxl import load_workbook  # slow to load

    try:
        sheet = load_workbook(io.BytesIO(content_of(path)), data_only=True).worksheets[0]
    except ClassError:
        raise
    except Exception:  # a zip's errors, or those of the XML in it
        raise ClassError(_("{path} is damaged, or is no workbook.").format(path=path)) from None
    csv.writer(text := io.StringIO(newline="")).writerows(sheet.values)
    return text.getvalue()


def as_id(cell: str) -> str:
    """Without what a spreadsheet adds to a number: '007, ="007" and 7.0."""
    return re.sub(r'^\'|^="|"$|(?<=\d)[.,]0{1,2}$', "", cell)


def as_text(name: str) -> str:
    """After an apostrophe, a spreadsheet sees no formula, number or date. Quotes don't do that."""
    return name if name[:1].isalpha() and not WORD_WITH_A_VALUE.fullmatch(name) else f"'{name}"


def as_csv(header: Sequence[object], rows: Iterable[Sequence[object]]) -> bytes:
    csv.writer(text := io.StringIO(newline="")).writerow(header)
    # Quoted, because some spreadsheets would also split a name at a semicolon or a tab.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue().encode("utf-8-sig")  # without the BOM, Excel garbles accents
