"""Time each lesson from the start of its kernel to its end, and weigh the stored notebooks."""

import time
from statistics import median

from scripts import notebooks
from scripts.bootstrap import ROOT

RUNS = 3


def main() -> None:
    for path in sorted(ROOT.glob("notebooks/[0-9]*.ipynb")):
        times = []
        for _run in range(RUNS):
            start = time.perf_counter()
            notebooks.executed(notebooks.read(path), path.parent)
            times.append(time.perf_counter() - start)
        print(f"{path.stem:30} median {median(times):.1f} s, slowest {max(times):.1f} s")
    stored = ROOT.glob("[!.]*/**/[0-9][0-9]_*.ipynb")
    size, largest = max((path.stat().st_size, path) for path in stored)
    print(f"The largest notebook is {largest.relative_to(ROOT)}, at {size / 1000:.0f} kB.")


if __name__ == "__main__":
    main()
