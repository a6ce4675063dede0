"""Granite in a tab of the site, beside Granite at home: speed, memory and faithfulness.

python benchmarks/tab.py [--site FOLDER]

It needs `python start.py local`. With no FOLDER, it builds a site. Loading the model is not timed.
"""

import json
import threading
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import click
import psutil  # type: ignore[import-untyped]
from local import same
from playwright.sync_api import Playwright, sync_playwright

from agentcourse.site import model
from agentlib.models.local import eight_bits
from tests.browser.lab import chromium
from tests.browser.site import NOWHERE_ELSE, Host, Lite
from tests.hand_ins import command

# The same code runs in both places. Each trial has a new Network, which remembers nothing.
TRIALS = '''
import json, time
from agentlib import Agent
from agentlib.models import LocalModel
from agentlib.models.local import GRANITE, loading

def get_user_data(user_id: int) -> dict:
    """Get a user by id."""
    return {"id": user_id, "name": "Anna"}

def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start

def trial():
    network, _template = loading.loaded(GRANITE, 8)
    network.__init__(network.engine, network.vocabulary)
    text = list(range(1000, 1220))
    reading = timed(lambda: network.scores(text[:200], 1))
    writing = timed(lambda: [network.scores(text[:end], 1) for end in range(201, 221)])
    agent = Agent(LocalModel(bits=8), [get_user_data])
    run = timed(lambda: agent.run("Who is user 123?"))
    assert "Anna" in agent.last_run.answer
    return run, 200 / reading, 20 / writing

figures = json.dumps([trial() for _trial in range(3)])
'''


def at_home(threads: int) -> str:
    from agentlib.models.local.with_onnx import onnxruntime  # type: ignore[attr-defined]

    options, names = onnxruntime.SessionOptions(), dict[str, Any]()
    options.intra_op_num_threads = threads
    with patch.object(onnxruntime, "SessionOptions", lambda: options):
        exec(TRIALS, names)
    return str(names["figures"])


def in_a_tab(playwright: Playwright, host: Any, profile: Path, threads: int) -> tuple[str, float]:
    """Also the most memory that all of the browser's processes held together, in gigabytes."""
    peak, done = [0], threading.Event()

    def watch() -> None:
        while not done.wait(0.5):
            family = [p for p in psutil.Process().children(True) if "chrom" in _about(p, "name")]
            peak.append(sum(getattr(_about(p, "memory_full_info"), "pss", 0) for p in family))

    with playwright.chromium.launch_persistent_context(
        profile, executable_path=chromium(), args=NOWHERE_ELSE
    ) as context:
        cores = f"Object.defineProperty(navigator, 'hardwareConcurrency', {{ value: {threads} }})"
        context.add_init_script(cores)
        lite = Lite(context.new_page(), host.url).open("notebooks/01_the_model_only_asks.ipynb")
        threading.Thread(target=watch).start()
        lite.says("from agentlib.models.local import tab; tab.download()")
        assert lite.says("tab.ask('about')['threads']") == str(threads)
        lite.says(TRIALS)  # once for the memory, since watching that takes time
        done.set()
        return lite.says(f"{TRIALS}\nprint(figures, end='')"), max(peak) / 1e9


def _about(process: Any, name: str) -> Any:
    return process.as_dict([name])[name] or "" if process.is_running() else ""


def faithfulness() -> str:
    """The tab's graph, run at home, where it is quicker. An x86 needs VNNI, or it overflows."""
    folder = model.folder()
    with patch.object(eight_bits, "folder", lambda: folder):
        return same(8)


def apart(work: Any, *given: int) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *given).result()


def report(name: str, figures: str) -> float:
    run, reads, writes = (median(column) for column in zip(*json.loads(figures), strict=True))
    print(f"{name}: {run:.2f} s; reads {reads:.0f} and writes {writes:.1f} tokens a second")
    return float(run)


@click.command(help=__doc__)
@click.option("--site", type=click.Path(exists=True, path_type=Path))
def main(site: Path | None) -> None:
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        if not site:
            command("site", site := Path(scratch, "site"))
        with Host(site).serving() as host:
            for threads in (1, min(psutil.cpu_count(), 4)):
                home = report(f"at home, on {threads}", apart(at_home, threads))
                figures, memory = in_a_tab(playwright, host, Path(scratch, "profile"), threads)
                tab = report(f"in a tab, on {threads}", figures)
                print(f"  {tab / home:.1f} times as long, and {memory:.2f} GB", flush=True)
    print(apart(faithfulness))


if __name__ == "__main__":
    main()
