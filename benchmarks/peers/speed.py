"""Time each library's loop and its import. The model and the tool cost next to nothing."""

import platform
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from .harness import in_fresh_python, print_header, print_row
from .libraries import LIBRARIES, OURS, labels

RUNS = {10: 15, 100: 5, 1000: 3}  # at most, by the number of cycles
IMPORTS = 5

FIRST_TOOL = '''
import time

start = time.perf_counter()
{imports}

@tool
def look_up(number: int) -> str:
    """Look up an item.

    Args:
        number: The item's number.
    """
    return "an item"

print(time.perf_counter() - start)
'''


class Timing(NamedTuple):
    seconds: float  # the median
    runs: int
    style: str = ""


def time_cycles(name: str, style: str, cycles: int) -> Timing:
    arguments = name, style, str(cycles), str(RUNS[cycles])
    times = in_fresh_python("-m", f"{__package__}.cycles", *arguments)
    return Timing(median(times), len(times), style)


def time_import(name: str) -> Timing:
    with TemporaryDirectory() as folder:
        path = Path(folder, "first_tool.py")  # a file, since smolagents reads a tool's source
        path.write_text(FIRST_TOOL.format(imports=LIBRARIES[name].imports), encoding="utf-8")
        in_fresh_python(str(path))  # this one compiles the library, and fills the disk's cache
        return Timing(median(in_fresh_python(str(path)) for _ in range(IMPORTS)), IMPORTS)


def print_timings(label: str, timings: dict[str, Timing], decimals: int) -> None:
    cells = [
        f"{seconds * 1000:,.{decimals}f} ({runs}{', async' if style == 'async' else ''})"
        for seconds, runs, style in timings.values()
    ]
    fastest_peer = min(timing.seconds for name, timing in timings.items() if name != OURS)
    print_row([label, *cells, f"{timings[OURS].seconds / fastest_peer:.2g}"])


def main() -> None:
    columns = [*labels(), f"{OURS} / fastest peer"]
    print(f"Python {platform.python_version()} on {platform.system()}, with tracing off.")
    print("Medians. In brackets: the number of runs, and whether an async tool was the faster.\n")

    print_header(["ms a cycle, in a run of", *columns])
    styles = {name: library.styles for name, library in LIBRARIES.items()}
    for cycles in RUNS:
        best = {name: min(time_cycles(name, s, cycles) for s in styles[name]) for name in LIBRARIES}
        print_timings(f"{cycles:,} cycles", best, decimals=3)
        if cycles >= 100:  # a longer run is too slow to make in both styles
            styles = {name: (timing.style,) for name, timing in best.items()}

    print()
    print_header(["ms in a fresh interpreter", *columns])
    imports = {name: time_import(name) for name in LIBRARIES}
    print_timings("Import, and define one tool", imports, decimals=0)


if __name__ == "__main__":
    main()
