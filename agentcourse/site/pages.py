"""The front page, and each lesson and document as a plain page that needs no Python."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any

import nbformat
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from agentcourse.course import CLASS, INDEX
from agentcourse.course.markup import render
from agentcourse.course.notebook_files import tags
from agentcourse.real import large_model
from agentcourse.site.addresses import FRONT, INSTALL, READABLE, ZIP, Page, translated
from agentcourse.worlds.project.project import GOAL, Project
from agentlib import Agent, Run
from agentlib.i18n import _, in_language, language, languages
from agentlib.views.overview import overview, steps_of
from agentlib.views.stage import style


def pages(
    files: Mapping[str, bytes], class_language: str, zip_size: int, with_model: bool
) -> Iterator[tuple[str, str]]:
    """Each is there in every language, if only with its menu translated."""
    names = sorted(filter(READABLE.fullmatch, files))
    for code in languages():
        with in_language(code):
            first = next(name for name in names if name.startswith("notebooks/") and name != INDEX)
            yield (
                (page := Page(FRONT, files)).address,
                _front(page, translated(first, code), with_model),
            )
            yield (page := Page(INSTALL, files)).address, _install(page, zip_size)
            for page in (Page(name, files) for name in names):
                if page.name.startswith(f"{CLASS}/"):
                    source, written_in = page.name, class_language
                elif (source := translated(page.name, code)) in files:
                    written_in = code
                else:
                    source, written_in = page.name, "en"
                made = _document if source.endswith(".md") else _lesson
                yield page.address, made(page, source, written_in)
    code_style = HtmlFormatter(style="xcode").get_style_defs(".code")
    yield "site.css", render("site/site.css") + code_style


def hook() -> tuple[Run, int]:
    """What a learner will have built by the end, and the step at which it makes its edit."""
    with Project() as project:
        run = Agent(large_model(), project.tools).run(GOAL)
    done = ((step, e.observation) for step, e in enumerate(run.events, 1) if e.observation)
    return run, next(step for step, seen in done if seen.request["tool"] == "edit_file")


def _notebook(page: Page, name: str) -> Any:
    return nbformat.reads(page.files[name].decode(), as_version=4)


def _front(page: Page, first: str, with_model: bool) -> str:
    opening = _notebook(page, index := translated(INDEX, language()))
    run, edit = hook()
    table = next(p for c in opening.cells for p in c.source.split("\n\n") if p.startswith("| |"))
    own = [page.prose(cell.source, index) for cell in opening.cells if cell.id == "class"]
    return render(
        "site/front.html",
        page=page,
        run=run,
        style=style(),
        steps=steps_of(run),
        first_step=edit,
        overview=Markup(overview(run, live=True)),
        index=index,
        first=first,
        glossary=page.to_read(INDEX, _("Glossary")),
        table=page.prose(table, index),
        own=own,
        with_model=with_model,
    )


def _install(page: Page, size: int) -> str:
    return render(
        "site/install.html",
        page=page,
        title=_("Install the course"),
        written_in=language(),
        zip=ZIP,
        megabytes=round(size / 1e6),
    )


def _document(page: Page, name: str, written_in: str) -> str:
    text = page.files[name].decode()
    title, prose = _title(text, name), page.prose(text, name)
    return render("site/document.html", page=page, title=title, written_in=written_in, prose=prose)


def _lesson(page: Page, name: str, written_in: str) -> str:
    notebook = _notebook(page, name)
    cells: list[dict[str, object]] = []
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cells.append({"prose": page.prose(cell.source, name)})
        elif cell.cell_type == "code":
            code = Markup(highlight(cell.source, PythonLexer(), HtmlFormatter(nowrap=True)))
            folded = not {"predict", "reveal"}.isdisjoint(tags(cell))
            cells.append({"code": code, "outputs": cell.outputs, "folded": folded})
    title = _title(notebook.cells[0].source if notebook.cells else "", name)
    return render(
        "site/lesson.html", page=page, title=title, written_in=written_in, name=name, cells=cells
    )


def _title(text: str, name: str) -> str:
    return heading[1] if (heading := re.match(r"# (.*)", text)) else posixpath.basename(name)
