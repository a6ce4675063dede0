"""Refresh what is derived: stored outputs, exercises, translations and requirements.txt.

python -m scripts.build [NOTEBOOK...]   refresh them all, or only these English notebooks' own
python -m scripts.build --check         change nothing, and fail if one is stale
"""

import difflib
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
from babel.messages import Catalog
from nbformat import NotebookNode

from agentcourse.exercises.exercise import solutions_file
from scripts import catalogues, exercises, notebooks, requirements, slides, translation
from scripts.bootstrap import ROOT

File = tuple[Path, str | bytes]


def derived(only: tuple[Path, ...]) -> Iterator[File]:
    """Each file, and what it should hold. The catalogues come first, since notebooks use them."""
    found: dict[str, Catalog | None] = {"en": None}
    for language, path in catalogues.po_files().items():
        catalogue = found[language] = catalogues.refreshed(language, path)
        yield path, catalogues.as_po(catalogue)
        if missing := catalogues.missing(catalogue):
            raise click.ClickException(f"{path} lacks {len(missing)}, such as: {missing[0]!r}")
        yield path.with_suffix(".mo"), catalogues.as_mo(catalogue)
    paths = only or catalogues.english_notebooks()
    with ThreadPoolExecutor(2) as pool:
        jobs = [pool.submit(_built, path, *each) for each in found.items() for path in paths]
        for job in jobs:
            yield from job.result()
    for language, each in found.items():
        solved = [_source(p, language, each) for p in sorted(ROOT.glob("solutions/*.ipynb"))]
        yield solutions_file(language), exercises.answers(solved)
    if not only:
        yield ROOT / "requirements.txt", requirements.pinned()


def _source(path: Path, language: str, catalogue: Catalog | None) -> NotebookNode:
    notebook = notebooks.read(path)
    if catalogue is None:
        return notebook
    return translation.translated(notebook, language, catalogues.translator(catalogue))


def _built(path: Path, language: str, catalogue: Catalog | None) -> list[File]:
    name = path.name if catalogue is None else f"{language}/{path.name}"
    try:
        notebook = notebooks.executed(_source(path, language, catalogue), path.parent)
    except Exception as error:
        raise click.ClickException(f"{path.parent.name}/{name} failed: {error}") from None
    if path.parent.name == "notebooks":
        slides.add_slides(notebook)
        return [(path.parent / name, notebooks.to_json(notebook))]
    blank = notebooks.to_json(exercises.without_answers(notebook))
    return [(path.parent / name, notebooks.to_json(notebook)), (ROOT / "exercises" / name, blank)]


def comparable(content: bytes) -> list[str]:
    """A plot's pixels differ between systems. Its text form is compared in their place."""
    text = content.decode(errors="backslashreplace")
    return re.sub(r'"image/png": "[^"]*"', "", text).splitlines()


@click.command(help=__doc__)
@click.option("--check", is_flag=True)
@click.argument("only", nargs=-1, type=click.Path(exists=True, path_type=Path, resolve_path=True))
def main(check: bool, only: tuple[Path, ...]) -> None:
    stale = []
    for path, content in derived(only):
        fresh = content.encode() if isinstance(content, str) else content
        stored = path.read_bytes() if path.exists() else b""
        if not check:
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(fresh)
        elif changes := list(difflib.unified_diff(comparable(stored), comparable(fresh), n=0)):
            click.echo("\n".join(line[:200] for line in changes[2:12]))
            stale.append(path.relative_to(ROOT).as_posix())
    if stale:
        raise click.ClickException(f"stale: {', '.join(stale)}. Run python -m scripts.build")
    click.echo("Every derived file is up to date.")


if __name__ == "__main__":
    main()
