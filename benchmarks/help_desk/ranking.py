"""The help desk's search on pip's docs, beside that of the latest release.

python -m benchmarks.help_desk.ranking

It fetches pip's source archive from PyPI. Memory is measured as Linux and macOS report it.
"""

import contextlib
import importlib
import io
import re
import resource
import runpy
import shutil
import subprocess
import sys
import tarfile
import time
import tomllib
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from agentlib import ToolError
from scripts.bootstrap import ROOT

VERSION = "24.3.1"
RELEASE = "9f2d46a"
MANY = 2000
SETS = {
    name: tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))
    for name in ("questions", "held_out")
}
QUESTIONS = SETS["questions"] | SETS["held_out"]

Passages = list[dict[str, str]]
Search = Callable[[str], Passages]


def fetch(folder: Path) -> dict[str, bytes]:
    words = f"-m pip download -q --no-deps --no-binary pip pip=={VERSION} --dest".split()
    subprocess.run([sys.executable, *words, folder], check=True)
    with tarfile.open(folder / f"pip-{VERSION}.tar.gz") as archive:
        return {
            name.partition("/docs/html/")[2]: file.read()
            for name in sorted(archive.getnames())
            if re.search(r"/docs/html/.*\.(md|rst)$", name) and (file := archive.extractfile(name))
        }


def today(folder: Path) -> tuple[Passages, Search]:
    sys.path.insert(0, str(ROOT / "examples/help_desk"))
    passages = importlib.import_module("folder").read_passages(folder)
    return passages, importlib.import_module("search").search_tool(passages)


def released(folder: Path) -> tuple[Passages, Search]:
    script = folder.with_name("released.py")
    show = ["git", "show", f"{RELEASE}:examples/help_desk/assistant.py"]
    script.write_bytes(subprocess.check_output(show, cwd=ROOT))
    old = runpy.run_path(str(script))
    passages = old["read_passages"](folder)
    return passages, old["make_tools"](passages, None)[0]


def holds(passages: Passages, answers: list[str]) -> bool:
    def bare(text: str) -> str:
        return re.sub(r"\{\w+\}|:ref:|[\W_]", "", text.lower())  # and without Sphinx's roles

    return any(bare(answer) in bare(each["text"]) for each in passages for answer in answers)


def measure(start: Callable[[Path], tuple[Passages, Search]], folder: Path) -> dict[str, Any]:
    began = time.process_time()
    with contextlib.redirect_stdout(io.StringIO()):
        passages, search = start(folder)
    ready = time.process_time()
    found: dict[str, Passages] = {question: [] for question in QUESTIONS}
    for question in QUESTIONS:
        with contextlib.suppress(ToolError):
            found[question] = search(question)
    searching = time.process_time() - ready
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "passages": len(passages),
        "longest": max(len(each["text"]) for each in passages),
        "answers in some passage": sum(holds(passages, each) for each in QUESTIONS.values()),
        **{
            f"in the first {first}, of {len(asked)} {name}": sum(
                holds(found[question][:first], answers) for question, answers in asked.items()
            )
            for name, asked in SETS.items()
            for first in (1, 3)
        },
        "processor seconds to start": round(ready - began, 1),
        "ms a search": round(1000 * searching / len(QUESTIONS), 1),
        "peak MB": round(peak / (1e6 if sys.platform == "darwin" else 1e3)),
        "missed": [q for q, each in QUESTIONS.items() if not holds(found[q][:3], each)],
    }


def main() -> None:
    with TemporaryDirectory() as scratch:
        docs, folder = fetch(Path(scratch)), Path(scratch, "docs")
        for count in (len(docs), MANY):
            for start in (released, today):
                for number, (name, data) in enumerate(islice(cycle(docs.items()), count)):
                    # The release reads no .rst, so it is given those files as text.
                    ending = ".txt" if start is released and name.endswith(".rst") else ""
                    path = folder / str(number // len(docs)) / f"{name}{ending}"
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(data)
                with ProcessPoolExecutor(1, get_context("spawn")) as fresh:  # for its own peak
                    figures = fresh.submit(measure, start, folder).result()
                shutil.rmtree(folder)
                print(f"\n{start.__name__}, {count} documents")
                for what, figure in figures.items():
                    if count < MANY or not re.match("in |missed", what):  # copies crowd a ranking
                        print(f"  {what}: {figure}", flush=True)


if __name__ == "__main__":
    main()
