"""Time every exercise's check, on its solution and on an answer that never ends."""

import time
from pathlib import Path
from typing import Any

import nbformat

from agentcourse import exercise, stop_recording
from agentcourse.checks import CHECKS


def endless(*args: object, **kwargs: object) -> None:
    while True:
        args = args[:]


def seconds(id: str, answer: object) -> float:
    start = time.perf_counter()
    exercise(id).check(answer)._repr_html_()
    return time.perf_counter() - start


def main() -> None:
    stop_recording()
    for path in sorted(Path(__file__).parent.parent.glob("solutions/*.ipynb")):
        scope: dict[str, Any] = {}
        for cell in nbformat.read(path, as_version=4).cells:
            if cell.cell_type == "code" and ".check(" not in cell.source:
                exec(cell.source, scope)
        for id in (id for id in CHECKS if id[:2] == path.name[:2]):
            solved, spinning = seconds(id, scope[CHECKS[id].name]), seconds(id, endless)
            print(f"{id:20} solution {solved:.3f} s   endless {spinning:.3f} s")


if __name__ == "__main__":
    main()
