"""What a learner does, in a browser of their own."""

import json
import time
from dataclasses import dataclass
from pathlib import Path

import nbformat
from playwright.sync_api import Browser, Page, expect

from hub_trial.machine import PREFIX, ROOT, require

FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PATIENCE = 600_000  # milliseconds: the browsers share the processors with the hub

CONNECTED = """path => {
    const tab = window.jupyterapp?.shell.currentWidget;
    return tab?.context?.path === path && tab.sessionContext.isReady
        && tab.sessionContext.session?.kernel?.connectionStatus === 'connected';
}"""
COMMAND = """([name, args]) => {
    const command = window.command = {done: false};
    jupyterapp.commands.execute(name, args).finally(() => { command.done = true; });
}"""
SAVE = """async ([path, content]) => {
    await jupyterapp.serviceManager.contents.save(path, {type: 'notebook', content});
}"""


@dataclass
class Learner:
    name: str
    exercise: str
    folder: Path
    page: Page


def log_in(browser: Browser, url: str, name: str, password: str) -> Page:
    page = browser.new_page(viewport={"width": 1280, "height": 900})  # with cookies of its own
    page.set_default_timeout(PATIENCE)
    page.goto(f"{url}hub/login?next={PREFIX}hub/home")
    page.fill("[name=username]", name)
    page.fill("[name=password]", password)
    page.click("#login_submit")
    page.locator("#start, .login_error").wait_for()
    return page


def start_servers(learners: list[Learner], url: str) -> None:
    for learner in learners:
        learner.page.evaluate("() => { fetch(document.querySelector('#start').href); }")
    deadline = time.monotonic() + PATIENCE / 1000
    for learner in learners:
        address = f"{url}user/{learner.name}/api"
        while learner.page.request.get(address, max_redirects=0).status != 200:
            require(time.monotonic() < deadline, f"{learner.name}'s server didn't start")
            time.sleep(0.5)


def wait_for_kernel(page: Page, path: str) -> None:
    page.wait_for_function(CONNECTED, arg=path, polling=500)


def open_and_run(notebooks: list[tuple[Page, str]]) -> None:
    """Each step begins in every browser before it is awaited in any."""
    for page, path in notebooks:
        page.evaluate(COMMAND, ["docmanager:open", {"path": path}])
    for page, path in notebooks:
        wait_for_kernel(page, path)
    for page, _ in notebooks:
        page.evaluate(COMMAND, ["notebook:run-all-cells", {}])
    for page, path in notebooks:
        page.wait_for_function("window.command.done", polling=500)
        errors = page.locator(
            "[data-mime-type='application/vnd.jupyter.stderr'], "
            "[data-mime-type='application/vnd.jupyter.error']"
        ).all_inner_texts()
        require(not errors, f"{path} at {page.url}: {errors}")


def click_stepper(page: Page) -> None:
    widgets = page.locator(".jp-OutputArea-output > .widget-vbox")
    stepper = widgets.filter(has=page.get_by_role("slider")).first
    stepper.get_by_role("button", name="Next").click()
    expect(stepper.locator(".al-now")).to_have_text("decide", timeout=PATIENCE)


def save_answer(learner: Learner) -> str:
    """Fill in the learner's exercise notebook from the solutions, with just their own check."""
    (path,) = ROOT.glob(f"solutions/{learner.exercise[:2]}_*.ipynb")
    notebook = nbformat.read(path, as_version=4)
    notebook.cells = [
        nbformat.v4.new_code_cell(cell.source)
        for cell in notebook.cells
        if cell.cell_type == "code"
        and "solution-only" not in cell.metadata.get("tags", [])
        and (".check(" not in cell.source or f'"{learner.exercise}"' in cell.source)
    ]
    learner.page.evaluate(SAVE, [f"exercises/{path.name}", json.loads(json.dumps(notebook))])
    return f"exercises/{path.name}"
