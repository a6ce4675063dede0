"""Refresh what is derived: stored outputs, the exercise notebooks, and requirements.txt.

python -m scripts.build [NOTEBOOK...]   refresh them all, or only these notebooks
python -m scripts.build --check         change nothing, and fail if one is stale
"""

import difflib
import re
from collections.abc import Iterator
from pathlib import Path

import click

from agentcourse.exercises.exercise import SOLUTIONS
from scripts import exercises, notebooks, requirements
from scripts.bootstrap import ROOT


def derived(only: tuple[Path, ...]) -> Iterator[tuple[Path, str]]:
    """Each file, and what it should hold."""
    solutions = sorted(ROOT.glob("solutions/*.ipynb"))
    for path in only or [*sorted(ROOT.glob("notebooks/*.ipynb")), *solutions]:
        notebook = notebooks.executed(notebooks.read(path), path.parent)
        yield path, notebooks.to_json(notebook)
        if path in solutions:
            blank = exercises.without_answers(notebook)
            yield ROOT / "exercises" / path.name, notebooks.to_json(blank)
    yield SOLUTIONS, exercises.answers(map(notebooks.read, solutions))
    if not only:
        yield ROOT / "requirements.txt", requirements.pinned()


def comparable(text: str) -> list[str]:
    """A plot's pixels differ between systems. Its text form is compared in their place."""
    return re.sub(r'"image/png": "[^"]*"', "", text).splitlines()


@click.command(help=__doc__)
@click.option("--check", is_flag=True)
@click.argument("only", nargs=-1, type=click.Path(exists=True, path_type=Path, resolve_path=True))
def main(check: bool, only: tuple[Path, ...]) -> None:
    stale = []
    for path, fresh in derived(only):
        stored = path.read_text(encoding="utf-8") if path.exists() else ""
        if not check:
            path.parent.mkdir(exist_ok=True)
            path.write_text(fresh, encoding="utf-8", newline="\n")
        elif changes := list(difflib.unified_diff(comparable(stored), comparable(fresh), n=0)):
            click.echo("\n".join(line[:200] for line in changes[2:12]))
            stale.append(path.name)
    if stale:
        raise click.ClickException(f"stale: {', '.join(stale)}. Run python -m scripts.build")
    click.echo("Every derived file is up to date.")


if __name__ == "__main__":
    main()
