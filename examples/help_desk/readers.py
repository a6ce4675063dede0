"""One function for each kind of file. Each imports its own library, which only that kind needs."""

import io
import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from math import hypot
from typing import Any

import mistune
from blocks import Block, from_html

COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)


def as_text(data: bytes) -> str:
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()  # any line ends


def text(data: bytes) -> Iterable[Block]:
    tidy = "\n".join(line.replace("\xa0", " ").rstrip() for line in as_text(data).splitlines())
    return [Block(part.strip("\n")) for part in tidy.split("\n\n")]


class WithoutComments(mistune.HTMLRenderer):
    """A reader of the page sees no comment, so the model shouldn't either."""

    def block_html(self, html: str) -> str:
        return super().block_html(COMMENT.sub("", html))

    def inline_html(self, html: str) -> str:
        return super().inline_html(COMMENT.sub("", html))


def markdown(data: bytes) -> Iterable[Block]:
    # With `escape`, words such as <your name> stay, and aren't taken for a tag.
    to_html = mistune.create_markdown(renderer=WithoutComments(escape=True), plugins=["table"])
    return from_html(str(to_html(as_text(data))))


def restructured_text(data: bytes) -> Iterable[Block]:
    from docutils.core import publish_parts

    settings = {
        "file_insertion_enabled": False,  # or a document could include any file of yours
        "raw_enabled": False,
        "_disable_config": True,
        "doctitle_xform": False,  # or a lone section's heading becomes a mere subtitle
        "syntax_highlight": "none",
        "line_length_limit": len(data),
        "halt_level": 5,
        "warning_stream": io.StringIO(),
    }
    html = publish_parts(as_text(data), writer="html5", settings_overrides=settings)["html_body"]
    # It complains of each directive that only Sphinx knows, and quotes it. We keep the quote.
    return from_html(html, leave_out=".system-message > p, .system-messages")


def word(data: bytes) -> Iterable[Block]:
    import mammoth

    styles = "p[style-name='Title'] => title:fresh"
    done = mammoth.convert_to_html(io.BytesIO(data), style_map=styles, convert_image=lambda _: [])
    return from_html(done.value)


def pdf(data: bytes) -> Iterator[Block]:
    """A PDF marks no headings. So a heading is a line in larger type than most of the text."""
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # its remarks name no file
    reader = PdfReader(io.BytesIO(data))
    if reader.is_encrypted and not reader.decrypt(""):
        raise PermissionError("it needs a password. Save a copy that has none")
    pages = [lines_of(page) for page in reader.pages]
    letters: Counter[int] = Counter()
    for line, size in (each for lines in pages for each in lines):
        letters[size] += len(line)
    usual = max(letters, key=letters.__getitem__, default=0)
    for page, lines in enumerate(pages, 1):
        if not lines:
            yield Block("", page=page)
        for size, alike in groupby(lines, key=lambda each: max(each[1], usual)):
            joined = "\n".join(line for line, _size in alike)
            yield Block(joined, -size if size > usual else None, page)


def lines_of(page: Any) -> list[tuple[str, int]]:
    """Each line of a PDF's page, with the size of its smallest type."""
    lines: list[list[tuple[str, float]]] = [[]]

    def note(text: str, outer: list[float], inner: list[float], font: object, size: float) -> None:
        size *= hypot(*outer[2:4]) * hypot(*inner[2:4])  # two matrices scale the type
        first, *others = text.split("\n")
        lines[-1].append((first, size))
        lines.extend([(other, size)] for other in others)

    page.extract_text(visitor_text=note)
    return [
        (line, round(min(size for piece, size in pieces if piece.strip())))
        for pieces in lines
        if (line := "".join(piece for piece, _size in pieces).strip())
    ]


READERS: dict[str, Callable[[bytes], Iterable[Block]]] = {
    ".md": markdown,
    ".markdown": markdown,
    ".txt": text,
    ".rst": restructured_text,
    ".html": from_html,
    ".htm": from_html,
    ".pdf": pdf,
    ".docx": word,
}
