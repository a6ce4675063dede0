"""Put a whole class on a real JupyterHub, each learner in a browser, and measure their memory.

Run it as root on Linux; docs/hub.md says what it needs. It moves into mount and process
namespaces of its own, so its accounts and processes end with it, however it ends.
"""

import argparse
import json
import os
import secrets
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import nbformat
import psutil  # type: ignore[import-untyped]
from playwright.sync_api import Browser, Page, expect, sync_playwright

from agentcourse.checks import CHECKS
from agentcourse.course import INDEX

ROOT = Path(__file__).resolve().parent.parent
LESSON = "notebooks/05_the_loop.ipynb"
PREFIX = "/school/agents/"
SCRATCH = "AGENTCOURSE_HUB_TRIAL"  # the trial's folder, passed into the namespaces
UNSHARE = ["unshare", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PATIENCE = 600_000  # milliseconds: the browsers share the processors with the hub
MIB = 2**20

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


def run(*words: str | Path, input: str = "") -> None:
    subprocess.run(words, input=input, text=True, check=True)


def require(condition: object, problem: str) -> None:
    if not condition:
        raise SystemExit(f"FAIL  {problem}")


def make_private_etc(scratch: Path) -> None:
    """From here on, changes to /etc land in `scratch`, and only this trial sees them."""
    upper, work = scratch / "etc", scratch / "etc-work"
    upper.mkdir()
    work.mkdir()
    layers = f"lowerdir=/etc,upperdir={upper},workdir={work}"
    run("mount", "-t", "overlay", "-o", layers, "overlay", "/etc")
    # The browser needs a handle on Lab, and cells that are out of sight must exist.
    folder = Path("/etc/jupyter/labconfig")
    folder.mkdir(parents=True, exist_ok=True)
    windowing = {"@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"}}
    (folder / "default_setting_overrides.json").write_text(json.dumps(windowing), "utf-8")
    exposed = {"LabApp": {"expose_app_in_browser": True}}
    (folder.parent / "jupyter_server_config.json").write_text(json.dumps(exposed), "utf-8")


def add_account(name: str, password: str, homes: Path, *options: str) -> None:
    run("useradd", "--create-home", "--no-log-init", "--base-dir", homes, *options, name)
    run("chpasswd", input=f"{name}:{password}")


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in held]


@contextmanager
def hub(folder: Path) -> Iterator[tuple[str, int]]:
    """The recipe, with only its addresses changed. Yields the hub's URL and process id."""
    folder.mkdir(mode=0o700)
    public, api, proxy = free_ports(3)
    url, log = f"http://127.0.0.1:{public}{PREFIX}", folder / "hub.log"
    command = [
        *(sys.executable, "-m", "jupyterhub", "-f", str(ROOT / "hub/jupyterhub_config.py")),
        f"--JupyterHub.bind_url={url}",
        f"--JupyterHub.hub_port={api}",
        f"--ConfigurableHTTPProxy.api_url=http://127.0.0.1:{proxy}",
    ]
    with log.open("wb") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 120
        while b"JupyterHub is now running" not in log.read_bytes():
            require(process.poll() is None and time.monotonic() < deadline, "the hub didn't start")
            time.sleep(0.2)
        yield url, process.pid
    except BaseException:
        lines = log.read_text("utf-8", "replace").splitlines()
        trouble = [
            line for line in lines if not line.startswith("[I ") and "ECONNRESET" not in line
        ]
        print(*trouble[-100:], sep="\n", file=sys.stderr)
        raise
    finally:
        process.terminate()
        process.wait(120)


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


def can_read(name: str, path: Path) -> bool:
    return subprocess.run(["runuser", "-u", name, "--", "test", "-r", path]).returncode == 0


def check_progress(learners: list[Learner]) -> None:
    for learner, neighbour in zip(learners, [*learners[1:], learners[0]], strict=True):
        path = learner.folder / ".progress.json"
        results = json.loads(path.read_text("utf-8"))["results"]
        require(results == {learner.exercise: "passed"}, f"{learner.name} has {results}")
        require(can_read(learner.name, path), f"{learner.name} can't read {path}")
        require(not can_read(neighbour.name, path), f"{neighbour.name} can read {path}")


def report_memory(learners: list[Learner], kernels: int) -> None:
    """PSS divides a shared page among the processes that share it. RSS counts it in each."""
    rows = []
    for learner in learners:
        own = [p for p in psutil.process_iter(["username"]) if p.info["username"] == learner.name]
        running = sum("ipykernel_launcher" in process.cmdline() for process in own)
        require(running == kernels, f"{learner.name} has {running} kernels, not {kernels}")
        sizes = [process.memory_full_info() for process in own]
        rows.append((sum(size.pss for size in sizes) / MIB, sum(size.rss for size in sizes) / MIB))
    pss, rss = zip(*rows, strict=True)
    print(
        f"      server and kernels ({kernels}), MiB a learner: PSS {statistics.median(pss):.0f} "
        f"({min(pss):.0f} to {max(pss):.0f}), RSS {statistics.median(rss):.0f}; "
        f"the class: PSS {sum(pss):.0f}"
    )


def report_hub(pid: int) -> None:
    family = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
    pss = sum(process.memory_full_info().pss for process in family if process.uids().real == 0)
    print(f"      hub and proxy, MiB: PSS {pss / MIB:.0f}")
    sockets = [each for process in family for each in process.net_connections()]
    addresses = {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN}
    require(addresses == {"127.0.0.1"}, f"listening on {addresses}")
    print("ok    nothing listens beyond loopback")


def teach(learners: list[Learner], url: str) -> None:
    start = time.monotonic()
    start_servers(learners, url)
    print(f"ok    {len(learners)} servers started at once, {time.monotonic() - start:.0f} s")
    for learner in learners:  # in turn: loading Lab is work for the learner's computer
        learner.page.goto(url)
        wait_for_kernel(learner.page, INDEX)
        require(learner.page.url.startswith(f"{url}user/{learner.name}/"), learner.page.url)
        learner.page.evaluate("() => jupyterapp.serviceManager.sessions.shutdownAll()")
    print("ok    Lab opened on the index for each")

    start = time.monotonic()
    open_and_run([(learner.page, LESSON) for learner in learners])
    print(f"ok    all opened and ran lesson 05 at once, {time.monotonic() - start:.0f} s")
    for learner in learners:
        click_stepper(learner.page)
    print(f"ok    each one's stepper answered a click, under {PREFIX}")
    report_memory(learners, kernels=1)

    open_and_run([(learner.page, save_answer(learner)) for learner in learners])
    check_progress(learners)
    print("ok    each progress file holds one learner's own pass, and a neighbour can't read it")
    report_memory(learners, kernels=2)


def trial(count: int, scratch: Path, chromium: str) -> None:
    make_private_etc(scratch)
    homes, password = scratch / "home", secrets.token_hex()
    homes.mkdir()
    run("groupadd", "--force", "learners")
    exercises = {f"trial{number:02}": id for number, id in enumerate(list(CHECKS)[:count], 1)}
    for name in exercises:
        add_account(name, password, homes, "--groups", "learners")
    add_account("trialguest", password, homes)
    for path in (ROOT / INDEX, Path(sys.executable)):
        require(can_read("trialguest", path), f"other accounts must be able to read {path}")

    print(f"      JupyterHub {version('jupyterhub')}, JupyterLab {version('jupyterlab')}")
    with hub(scratch / "hub") as (url, pid), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        guest = log_in(browser, url, "trialguest", password)
        require(guest.locator(".login_error").count(), "an account outside the group got in")
        guest.close()
        print("ok    an account outside the group is refused")
        learners = [
            Learner(name, id, homes / name / "course", log_in(browser, url, name, password))
            for name, id in exercises.items()
        ]
        teach(learners, url)
        report_hub(pid)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=20)
    count = parser.parse_args().learners
    if not 2 <= count <= len(CHECKS):
        parser.error(f"--learners takes 2 to {len(CHECKS)}: each passes a different exercise")
    require(sys.platform == "linux" and os.geteuid() == 0, "this needs root, on Linux")
    chromium = os.environ.get("CHROMIUM", "chromium")
    for program in ("unshare", "configurable-http-proxy", chromium):
        require(shutil.which(program), f"this needs {program} on the PATH")

    if os.getpid() == 1 and SCRATCH in os.environ:
        os.umask(0o022)
        trial(count, Path(os.environ[SCRATCH]), str(shutil.which(chromium)))
        return
    with tempfile.TemporaryDirectory(prefix="hub-") as scratch:
        Path(scratch).chmod(0o711)  # the learners' homes are inside
        command = [*UNSHARE, sys.executable, "-u", __file__, *sys.argv[1:]]
        status = subprocess.run(command, env=os.environ | {SCRATCH: scratch}).returncode
    sys.exit(status)


if __name__ == "__main__":
    main()
