"""One gettext catalogue for each language holds the packages' text and the notebooks'."""

import ast
from collections.abc import Iterator
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, mofile, pofile
from babel.messages.extract import extract_from_file

from agentcourse.quizzes.questions import QUESTIONS
from scripts import notebooks, translation
from scripts.bootstrap import ROOT

LOCALE = ROOT / "agentlib/locale"


def english_notebooks() -> list[Path]:
    return [*sorted(ROOT.glob("notebooks/*.ipynb")), *sorted(ROOT.glob("solutions/*.ipynb"))]


def po_files() -> dict[str, Path]:
    return {path.parents[1].name: path for path in sorted(LOCALE.glob("*/LC_MESSAGES/*.po"))}


def english() -> Iterator[tuple[str | None, str, str]]:
    """Each text's context, the text, and the file that it is from."""
    for package in ("agentlib", "agentcourse", "scripts"):
        for path in sorted((ROOT / package).rglob("*"), key=Path.as_posix):
            yield from ((None, text, path.relative_to(ROOT).as_posix()) for text in _marked(path))
    for question in QUESTIONS:
        for text in (question.text, *(part for option in question.options for part in option)):
            yield None, text, "agentcourse/quizzes/questions.toml"
    for path in english_notebooks():
        yield from ((*each, path.relative_to(ROOT).as_posix()) for each in _pieces(path))


def _marked(path: Path) -> list[str]:
    if path.suffix in (".html", ".css"):
        found = extract_from_file("jinja2.ext:babel_extract", path, options={"silent": "false"})
        return [str(each[1]) for each in found]
    if path.suffix != ".py":
        return []
    # Babel's own extractor misses a `_()` inside an f-string.
    texts = []
    for node in ast.walk(ast.parse(path.read_bytes())):
        match node:
            case ast.Call(func=ast.Name(id="_" | "N_"), args=[ast.Constant(value=str(text))]):
                texts.append((node.lineno, node.col_offset, text))
    return [text for _line, _column, text in sorted(texts)]


def _pieces(path: Path) -> list[tuple[str, str]]:
    pieces = []

    def note(context: str, text: str) -> str:
        pieces.append((context, text))
        return text

    translation.translated(notebooks.read(path), "en", note)
    return pieces


def refreshed(language: str, path: Path) -> Catalog:
    """Today's English, with the translations that still fit. A changed text has none."""
    with path.open("rb") as file:
        old = pofile.read_po(file)
    never = datetime(2000, 1, 1, tzinfo=UTC)  # a real date would make every build differ
    new = Catalog(
        language,
        project="agentcourse",
        header_comment=old.header_comment,
        fuzzy=False,
        creation_date=never,
        revision_date=never,
    )
    for context, text, source in english():
        known = old.get(text, context)
        string = known.string if known and not known.fuzzy else ""
        if not new.get(text, context):
            new.add(text, string, [(source, None)], context=context).flags.clear()  # type: ignore[list-item]
    return new


def translator(catalogue: Catalog) -> translation.Translate:
    strings = {(message.context, message.id): str(message.string) for message in catalogue}
    return lambda context, text: strings[context, text]


def missing(catalogue: Catalog) -> list[str]:
    return [str(message.id) for message in catalogue if message.id and not message.string]


def as_po(catalogue: Catalog) -> str:
    file = BytesIO()
    pofile.write_po(file, catalogue, width=100, omit_header=False)
    lines = file.getvalue().decode().splitlines(keepends=True)
    return "".join(line for line in lines if not line.startswith('"Generated-By'))


def as_mo(catalogue: Catalog) -> bytes:
    file = BytesIO()
    mofile.write_mo(file, catalogue)
    return file.getvalue()
