"""Put a whole class on a real JupyterHub, each learner in a browser, and measure their memory.

Run it as root on Linux; docs/measurements.md says what it needs. It moves into mount and process
namespaces of its own, so its accounts and processes end with it, however it ends.
"""

import argparse
import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

from hub_trial.learners import (
    FLAGS,
    Learner,
    click_stepper,
    log_in,
    open_and_run,
    save_answer,
    start_servers,
    wait_for_kernel,
)
from hub_trial.machine import (
    PREFIX,
    ROOT,
    add_account,
    can_read,
    hub,
    make_private_etc,
    require,
    run,
)
from hub_trial.processes import report_hub, report_memory
from playwright.sync_api import sync_playwright

from agentcourse.checks import CHECKS
from agentcourse.course import INDEX

LESSON = "notebooks/05_the_loop.ipynb"
SCRATCH = "AGENTCOURSE_HUB_TRIAL"  # the trial's folder, passed into the namespaces
UNSHARE = ["unshare", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]


def check_progress(learners: list[Learner]) -> None:
    for learner, neighbour in zip(learners, [*learners[1:], learners[0]], strict=True):
        path = learner.folder / ".progress.json"
        results = json.loads(path.read_text("utf-8"))["results"]
        require(results == {learner.exercise: "passed"}, f"{learner.name} has {results}")
        require(can_read(learner.name, path), f"{learner.name} can't read {path}")
        require(not can_read(neighbour.name, path), f"{neighbour.name} can read {path}")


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
