"""What every document becomes first: headings, paragraphs, code and tables, in their order."""

import re
from collections.abc import Iterator
from copy import copy
from itertools import groupby, pairwise
from typing import NamedTuple

from bs4 import BeautifulSoup
from bs4.element import NavigableString, Tag

HEADINGS = ["title", "h1", "h2", "h3", "h4", "h5", "h6"]
PARAGRAPHS = [
    *("p", "pre", "li", "dt", "dd", "td", "th", "blockquote", "address", "caption", "figcaption"),
    *("div", "section", "article", "main", "aside", "header", "footer", "details", "summary"),
    *("figure", "form", "fieldset", "legend", "option", "center"),
]
NOT_CONTENT = "script, style, template, svg, nav, [role=navigation], [hidden], .headerlink"
WIDEST = 20  # columns in one cell. A page may say 1,000 to mean all of them.
NEW_LINE = "\ue000"  # stands in for one while spaces are tidied, since HTML's own mean nothing


class Block(NamedTuple):
    text: str
    level: float | None = None  # only a heading has one. The lower, the more it covers.
    page: int | None = None
    columns: str = ""  # a table's first row, which each part of the table needs


def from_html(html: str | bytes, leave_out: str = NOT_CONTENT) -> Iterator[Block]:
    soup = BeautifulSoup(html, "html.parser")
    for tag in soup.select(leave_out):
        tag.extract()
    spell_out(soup)
    strings = [each for each in soup.descendants if type(each) is NavigableString]  # no comments
    for _key, neighbours in groupby(strings, key=lambda string: id(holder(string))):
        parts = list(neighbours)
        kind, text = holder(parts[0]).name, "".join(parts)
        text = "\n".join(text.splitlines()) if kind == "pre" else " ".join(text.split())
        if text := re.sub(f" ?{NEW_LINE} ?", "\n", text).strip("\n").rstrip():
            level = HEADINGS.index(kind) if kind in HEADINGS else None
            yield Block(text, level, columns=text.split("\n")[0] if kind == "table" else "")


def spell_out(soup: BeautifulSoup) -> None:
    """Put into the text what only the tags say: rows, cells, line breaks, addresses and marks."""
    for table in soup.find_all("table"):
        if not table.find([*HEADINGS, "table"]):  # or it only lays the page out
            table.insert_before(*table.find_all("caption"), "")
            split_merged_cells(table.find_all("tr"))
            for tag in table.find_all(["tr", "br", *PARAGRAPHS]):
                tag.insert(0, {"tr": NEW_LINE, "td": " | ", "th": " | "}.get(tag.name, " "))
                tag.name = "span"
    for tag in soup.find_all(["br", "hr"]):
        tag.append(NEW_LINE)
    for tag in soup.find_all("sup"):
        tag.insert(0, "^")  # or ten to the sixth would read 106
    for tag in soup.find_all(["s", "del", "strike"]):
        tag.insert(0, " (struck out: ")
        tag.append(") ")
    for link in soup.find_all("a", href=re.compile("^(https?|mailto):")):
        if link["href"] != link.get_text():
            link.append(f" ({link['href']})")


def split_merged_cells(rows: list[Tag]) -> None:
    """Give each row a cell for every column, so that no value stands under the wrong name."""
    for cell in (each for row in rows for each in cells_of(row)):
        for _column in range(min(span(cell, "colspan"), WIDEST) - 1):
            cell.insert_after(Tag(name="td", attrs={"rowspan": str(span(cell, "rowspan"))}))
    for row, below in pairwise(rows):
        for column, cell in enumerate(cells_of(row)):
            if (height := span(cell, "rowspan")) > 1:
                (twin := copy(cell))["rowspan"] = str(height - 1)
                later = cells_of(below)[column:]
                below.insert(below.index(later[0]) if later else len(below), twin)


def cells_of(row: Tag) -> list[Tag]:
    return list(row.find_all(["td", "th"], recursive=False))


def span(cell: Tag, way: str) -> int:
    return int(count) if (count := str(cell.get(way))).isdecimal() else 1


def holder(string: NavigableString) -> Tag:
    """The nearest tag around this text that makes a block."""
    kinds = {*HEADINGS, *PARAGRAPHS, "table", BeautifulSoup.ROOT_TAG_NAME}
    return next(tag for tag in string.parents if tag.name in kinds)
