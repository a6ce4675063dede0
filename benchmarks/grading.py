"""Time `agentcourse grade` on untidy made-up hand-ins, and count its wrong grades."""

import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from agentcourse.checks import CHECKS
from tests import term
from tests.hand_ins import command, put, zipped

NOTEBOOK = Path(__file__).resolve().parent.parent / "exercises/05_the_loop.ipynb"
POINTS = {id: 2 for id in CHECKS if id.startswith("05")}


@click.command()
@click.option("--learners", default=60)
@click.option("--platform", type=click.Choice(["Canvas", "Moodle"]), default="Canvas")
def main(learners: int, platform: str) -> None:
    names = {id: CHECKS[id].name for id in POINTS}
    files, students = term.download(platform, NOTEBOOK, names, learners)
    about = platform, students, "The loop", POINTS
    points = [f"{id} = {each}" for id, each in POINTS.items()]
    settings = "\n".join(["[[assignment]]", 'name = "The loop"', "[assignment.points]", *points])
    given = {"in.zip": zipped(files), "sheet.csv": term.sheet(*about), "class.toml": settings}
    with TemporaryDirectory() as scratch:
        root = put(Path(scratch), given)
        options = "--out", root / "out", "--class", root, "--gradebook", root / "sheet.csv"
        start = time.perf_counter()
        said = command("grade", root / "in.zip", *options)
        seconds = time.perf_counter() - start
        rows = (root / "out/upload.csv").read_bytes().splitlines()
    due = term.upload(*about).splitlines()
    wrong = len({*rows} ^ {*due})
    print(*(line for line in said.splitlines() if line.startswith("Learners")))
    print(f"{learners} hand-ins in {seconds:.0f} s, on {os.cpu_count()} cores. Wrong rows: {wrong}")


if __name__ == "__main__":
    main()
