"""A real JupyterLab on loopback, and a notebook open in Chromium."""

import io
import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import nbformat
from PIL import Image

from tests.support import free_port

CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
IDLE = "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
DRAWN = """() => ![...document.querySelectorAll(".jp-OutputArea-output.lm-Panel")]
    .some(panel => !panel.querySelector(".jupyter-widgets"))"""
CLEAR = """async () => {
    if (document.body.dataset.jpDeckMode) await jupyterapp.commands.execute("deck:stop");
    jupyterapp.shell.activateById("filebrowser");
    for (const each of [...jupyterapp.shell.widgets("main")]) if (each.context) each.dispose();
    await jupyterapp.serviceManager.sessions.shutdownAll();
}"""
# Move each stepper on that isn't at its end, wait until it is drawn, and say how many there were.
NEXT = r"""async () => {
    const bars = [...document.querySelectorAll(".al-controls")].filter(bar => {
        const [, step, last] = bar.innerText.match(/(\d+) \/ (\d+)\s*$/) ?? [];
        return step !== last && bar.querySelector(".mod-primary");
    });
    await Promise.all(bars.map(bar => new Promise((drawn, failed) => {
        const screen = bar.parentElement.querySelector(".al-controls ~ .al-screen");
        new MutationObserver(drawn).observe(screen, { childList: true, subtree: true });
        bar.querySelector(".mod-primary").click();
        setTimeout(() => failed(new Error(`A stepper was never redrawn: ${bar.innerText}`)), 30000);
    })));
    return bars.length;
}"""


def chromium():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def serve(folder, private, python=sys.executable, words=("lab",)):
    """Start the course's own `lab` command in `folder`, and yield its address and token."""
    token = secrets.token_hex()
    names = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    environment = os.environ | {name: str(private / name) for name in names}
    settings = private / "JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/notebook-extension"
    settings.mkdir(parents=True)
    # Cells that are out of sight must exist too, or a test can't find them.
    (settings / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}', "utf-8")
    options = ["--no-browser", "--port=0", "--LabApp.expose_app_in_browser=True"]
    with (private / "lab.log").open("wb") as log:
        server = subprocess.Popen(
            [python, "-m", "agentcourse", *words, *options],
            cwd=folder,
            env=environment | {"JUPYTER_TOKEN": token},
            stdout=log,
            stderr=log,
        )
    try:
        for _ in range(600):
            if list(private.glob("JUPYTER_RUNTIME_DIR/jpserver-*-open.html")):
                break
            assert server.poll() is None, (private / "lab.log").read_text("utf-8")
            time.sleep(0.1)
        (info,) = private.glob("JUPYTER_RUNTIME_DIR/jpserver-*.json")
        yield json.loads(info.read_text("utf-8"))["url"], token
    finally:
        server.terminate()
        # If a request is under way, Jupyter stops its kernels, and then waits for ever for one of
        # AnyIO's idle threads.
        with suppress(subprocess.TimeoutExpired):
            server.wait(15)
        server.kill()
        server.wait()


@contextmanager
def serve_demo(folder, python=sys.executable, port=None, **settings):
    """Start the `demo` command with these settings, and yield its address."""
    command = [python, "-m", "agentcourse", "demo", "--no-browser", f"--port={port or free_port()}"]
    environment = os.environ | settings
    with subprocess.Popen(
        command, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True, errors="replace"
    ) as server:
        try:
            address = next(
                found[0] for line in server.stderr if (found := re.search(r"http://\S+", line))
            )
            threading.Thread(target=server.stderr.read, daemon=True).start()  # or the pipe fills
            yield address
        finally:
            server.terminate()


class Lab:
    def __init__(self, page, folder, url, token):
        self.page, self.folder, self.url, self.token = page, folder, url, token
        page.set_default_timeout(60_000)

    def open(self, path):
        """Lab takes many seconds to load, so a page that already has it is used again."""
        self.path = path
        if not self.page.url.startswith(self.url):
            return self.reload()
        self.clear()
        self.command("docmanager:open", path=path)
        self.page.wait_for_function(IDLE)
        return self

    def reload(self):
        workspace = secrets.token_hex(4)
        self.page.goto(f"{self.url}lab/workspaces/{workspace}/tree/{self.path}?token={self.token}")
        self.page.wait_for_function(f"window.jupyterapp && {IDLE}")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")
        return self

    def restart(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        return self

    def command(self, name, **arguments):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }"
        self.page.evaluate(script, [name, arguments])

    def run_all(self):
        self.command("notebook:run-all-cells")
        self.page.wait_for_function(IDLE)
        return self

    def run(self, *cells):
        """Run these cells in a new notebook."""
        name = f"{secrets.token_hex(4)}.ipynb"
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / name)
        return self.open(name).run_all()

    def widgets(self):
        return self.page.locator(".jp-OutputArea-output > .widget-vbox")

    def errors(self):
        return self.page.locator(
            "[data-mime-type='application/vnd.jupyter.stderr'], "
            "[data-mime-type='application/vnd.jupyter.error']"
        ).all_inner_texts()

    def set_theme(self, name):
        if self.page.locator("body").get_attribute("data-jp-theme-name") == f"JupyterLab {name}":
            return
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        self.page.locator(f"body[data-jp-theme-name='JupyterLab {name}']").wait_for(
            state="attached"
        )
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def illegible(self):
        """What makes the outputs hard to read, once every widget is drawn."""
        self.page.wait_for_function(DRAWN)
        return self.page.evaluate(Path(__file__).with_name("legibility.js").read_text("utf-8"))

    def illegible_at_any_step(self, steps=12):
        found = self.illegible()
        for _ in range(steps):
            if not self.page.evaluate(NEXT):
                break
            found += self.illegible()
        return list(dict.fromkeys(found))

    def clear(self):
        """Close every notebook unsaved, stop its kernel, and go back to the light theme."""
        if self.page.url.startswith(self.url):
            self.page.evaluate(CLEAR)
            self.set_theme("Light")

    def close(self):
        self.clear()
        self.page.close()


def is_black(page):
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB").getbbox() is None


def press(widget, words):
    widget.get_by_role("button", name=re.compile(re.escape(words))).click()
