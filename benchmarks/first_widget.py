"""Time the site's lesson 01 to its first widget, beside a bare JupyterLite that shows one.

Both have the same Python and wheels, and are served on loopback. Only the course ships bytecode.
"""

import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import nbformat
from playwright.sync_api import Browser, sync_playwright

from agentcourse.copies.writing import Output
from agentcourse.real import install
from agentcourse.site import model
from agentcourse.site.build import build_site
from agentcourse.site.lite import build_lite
from scripts.notebooks import tidied, to_json
from tests.browser.lab import chromium
from tests.browser.site import NOWHERE_ELSE, Host, Lite

LESSON = "notebooks/01_the_model_only_asks.ipynb"
# Notes when the first widget is there, while every cell is run from the top.
WATCH = """() => new Promise(seen => {
    const all = jupyterapp.shell.currentWidget.content.widgets;
    const VIEW = "application/vnd.jupyter.widget-view+json";
    const isLive = cell => cell.model.outputs?.toJSON().some(each => each.data?.[VIEW]);
    const look = () => {
        all.find(isLive)?.node.scrollIntoView();
        document.querySelector(".jp-OutputArea .jupyter-widgets") ? seen() : setTimeout(look, 20);
    };
    jupyterapp.commands.execute("notebook:run-all-cells");
    look();
})"""


def visit(lite: Lite, host: Host, path: str) -> tuple[float, float]:
    """The seconds to the first widget, and the megabytes fetched."""
    lite.page.goto("about:blank")
    host.sent.clear()
    lite.path, start = path, time.perf_counter()
    lite.reload().page.evaluate(WATCH)
    return time.perf_counter() - start, sum(size for _path, size in host.sent) / 1e6


def front_page(browser: Browser, host: Host) -> float:
    with browser.new_page() as page:
        start = time.perf_counter()
        page.goto(host.url)
        page.click("#next")
        page.locator(".al-now").wait_for()
        return time.perf_counter() - start


@click.command()
@click.option("--rounds", default=5)
def main(rounds: int) -> None:
    cell = nbformat.v4.new_code_cell("import ipywidgets\nipywidgets.IntSlider()")
    bare = {"one.ipynb": to_json(tidied(nbformat.v4.new_notebook(cells=[cell]))).encode()}
    install.say(model.make())
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        build_site(Output(Path(scratch, "course"), "site"), None, with_model=True)
        build_lite(Path(scratch, "bare/run"), bare, {})
        launch = {"executable_path": chromium(), "args": NOWHERE_ELSE}
        seen: dict[tuple[str, str], list[tuple[float, float]]] = {}
        for number in range(rounds):
            for name, path in (("bare", "one.ipynb"), ("course", LESSON)):
                profile = Path(scratch, f"{name}-{number}")  # a new browser, with a cache on disk
                with (
                    Host(Path(scratch, name)).serving() as host,
                    playwright.chromium.launch_persistent_context(profile, **launch) as context,
                ):
                    lite = Lite(context.new_page(), host.url)
                    for which in ("first", "second"):
                        seen.setdefault((which, name), []).append(visit(lite, host, path))
        with Host(Path(scratch, "course")).serving() as host:
            browser = playwright.chromium.launch(**launch)
            front = statistics.median(front_page(browser, host) for _round in range(rounds))
    medians = {
        key: [*map(statistics.median, zip(*each, strict=True))] for key, each in seen.items()
    }
    for (which, name), (seconds, megabytes) in sorted(medians.items()):
        ratio = seconds / medians[which, "bare"][0]
        print(f"{which:6} visit, {name:6}  {seconds:5.1f} s  {ratio:.2f}  {megabytes:5.2f} MB")
    print(f"The front page, to its first step: {front:.2f} s")


if __name__ == "__main__":
    main()
