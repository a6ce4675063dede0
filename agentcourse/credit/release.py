"""The course as a class gets it: with the lecturer's material, and without the solutions."""

import io
import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

from nbformat.v4 import new_markdown_cell

from agentcourse import course
from agentcourse.checks import lesson_of
from agentcourse.class_setup import material, settings
from agentcourse.class_setup.blanks import answers, as_json, exercise_id, without_answers
from agentcourse.class_setup.errors import ClassError
from agentcourse.class_setup.folder import SOLUTIONS, Class
from agentcourse.copies import manifest
from agentcourse.copies.parts import EXAMPLE, LIST, SHOWN_SOLUTIONS, files_in, published_of
from agentcourse.course.markup import render
from agentcourse.course.notebook_files import read, tags, to_json
from agentcourse.credit.grading.reading import LESSON_TAG
from agentcourse.credit.verify import gives_away, holds_answers
from agentlib.i18n import _, in_language, languages

Files = dict[str, bytes]
APART = ("solutions/", "exercises/", f"{course.CLASS}/", EXAMPLE)


def release_files(found: Class | None) -> Files:
    """With no class, it is the whole course, solutions and all."""
    if not ((course.ORIGINAL / "solutions").is_dir() and (course.ORIGINAL / LIST).is_file()):
        raise ClassError(_("This copy is a release. Make the next one from the whole course."))
    sources = published_of(course.ORIGINAL)
    files = _without_tries(sources)
    if not found:
        solved = {n: p.read_bytes() for n, p in sources.items() if n.startswith("solutions/")}
        return _with_a_manifest(files | solved)
    for name in (name for name in files if name.startswith(SHOWN_SOLUTIONS)):
        files[name] = _uncounted(json.loads(files[name]), found)
    own = dict(_own(found))
    _require_no_answers(own, found)
    files |= {f"{course.CLASS}/{name}": content for name, content in own.items()}
    files |= indexes(found)
    for code in languages():
        with in_language(code):
            readme = "README.md" if code == "en" else f"README.{code}.md"
            if readme in files:
                files[readme] = _for_learners().encode() + files[readme]
    return _with_a_manifest(files)


def indexes(found: Class, on_a_site: bool = False) -> Files:
    """The index in each language. A site has no form for handing in."""
    files = {}
    for code in languages():
        name = course.INDEX if code == "en" else course.INDEX.replace("/", f"/{code}/")
        with in_language(code):
            files[name] = _index(course.ORIGINAL / name, code, found, on_a_site)
    return files


def _with_a_manifest(files: Files) -> Files:
    hashes = {name: manifest.fingerprint(name, content) for name, content in files.items()}
    return files | {manifest.NAME: manifest.as_bytes(hashes, datetime.now(UTC).isoformat())}


def _without_tries(sources: dict[str, Path]) -> Files:
    """The exercises are made anew, since the lecturer may have tried them in this very copy."""
    files = {}
    for name, path in sources.items():
        exercise = name.replace("solutions/", "exercises/", 1)
        if name.startswith("solutions/") and exercise in sources:
            files[exercise] = to_json(without_answers(read(path))).encode()
        elif name.startswith(APART):
            continue
        elif holds_answers(path):
            raise ClassError(gives_away(name))
        else:
            files[name] = path.read_bytes()
    return files


def _for_learners() -> str:
    text = _(
        "**This is your class's copy.** Run `python start.py`. The page that opens lists your "
        "assignments, and has the form for [handing in](docs/exercises.md#handing-in). When your "
        "lecturer sends a new zip, [update](docs/installing.md#updating), and your work stays. The "
        "course's solutions and tests are not in it."
    )
    return f"> {text}\n\n"


def _uncounted(solutions: dict[str, str], found: Class) -> bytes:
    return as_json({id: code for id, code in solutions.items() if not found.counts(id)}).encode()


def _own(found: Class) -> Iterator[tuple[str, bytes]]:
    """Only what is named here. A roster, hand-ins and grades may lie in the same folder."""
    yield settings.NAME, found.settings.for_learners().encode()
    roster = found.settings.roster.read_bytes() if found.settings.roster else None
    for part in (material.CHECKS, material.QUIZZES, material.SCENARIOS, "lessons", "data"):
        for path in files_in(found.folder / part):
            if (content := path.read_bytes()) != roster:
                yield path.relative_to(found.folder).as_posix(), content
    for path in found.notebooks("lessons"):
        yield f"lessons/{path.name}", _marked_as_a_lesson(path)
    solved = {path.name: read(path) for path in found.notebooks("solutions")}
    for name, notebook in solved.items():
        yield f"exercises/{name}", to_json(without_answers(notebook, found.checks)).encode()
    yield SOLUTIONS, _uncounted(answers(solved.values(), found.checks), found)


def _require_no_answers(own: Files, found: Class) -> None:
    """No file may hold every line that a solution which counts adds to its starter."""
    lines = {name: _lines(name, content) for name, content in own.items()}
    for path in found.notebooks("solutions"):
        for starter, answer in pairwise(read(path).cells):
            id = exercise_id(answer, found.checks)
            added = _lines("", answer.source.encode()) - _lines("", starter.source.encode())
            for name in (name for name in own if found.counts(id) and set() < added <= lines[name]):
                text = _("{name} holds the solution of {id}, and learners would get it. Change it.")
                raise ClassError(text.format(name=name, id=id))


def _lines(name: str, content: bytes) -> set[bytes]:
    """Without their indentation, and without comments."""
    if name.endswith(".ipynb"):
        with suppress(ValueError, LookupError, TypeError):  # then it is read as plain text
            cells = json.loads(content)["cells"]
            content = "\n".join("".join(cell["source"]) for cell in cells).encode()
    return {line.partition(b"#")[0].strip() for line in content.splitlines()} - {b""}


def _marked_as_a_lesson(path: Path) -> bytes:
    """Or its worked examples would pass for answers, if it were handed in."""
    notebook = read(path)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.metadata["tags"] = list(dict.fromkeys([*tags(cell), LESSON_TAG]))
    return to_json(notebook).encode()


def _index(path: Path, code: str, found: Class, on_a_site: bool) -> bytes:
    """Under its opening, it lists the assignments, and links to the lecturer's notebooks."""
    up, own = ("..", "") if code == "en" else ("../..", f"{code}/")

    def link(folder: str, notebook: Path) -> tuple[str, str]:
        return notebook.stem, quote(f"{up}/{folder}{notebook.name}")

    links = {p.name[:2]: link(f"exercises/{own}", p) for p in course.ORIGINAL.glob("exercises/*_*")}
    places: dict[str, tuple[str, str]] = {}
    for solved in found.notebooks("solutions"):
        ids = answers([read(solved)], found.checks)
        places |= dict.fromkeys(ids, link(f"{course.CLASS}/exercises/", solved))
    assignments = []
    for each in found.settings.assignments:
        where: dict[tuple[str, str], list[str]] = {}
        for id in each.points:
            where.setdefault(places.get(id) or links[lesson_of(id)], []).append(id)
        assignments.append((each, where))
    lessons = [link(f"{course.CLASS}/lessons/", each) for each in found.notebooks("lessons")]
    text = render(
        "class.html",
        title=found.settings.title,
        assignments=assignments,
        on_a_site=on_a_site,
        lessons=lessons,
        exercises=list(dict.fromkeys(places.values())),
    )
    notebook = read(path)
    notebook.cells.insert(2, new_markdown_cell(text, id="class"))
    return to_json(notebook).encode()


def as_zip(files: Files, folder: str) -> bytes:
    with ZipFile(zipped := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(f"{folder}/{name}", content)
    return zipped.getvalue()
