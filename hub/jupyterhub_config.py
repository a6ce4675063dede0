"""The course on JupyterHub: each learner has a system account, a copy and a progress file.

The hub reads this file as its configuration. It also runs it as the command that starts a
learner's server, so the copying has the learner's rights, and root never writes in a home folder.
Learners must be able to read it: keep secrets out.
"""

import os
import shutil
import sys
from pathlib import Path
from typing import Any

GROUP = "learners"  # the system group whose members may log in
FOLDER = "course"  # in each learner's home folder
PARTS = ("notebooks", "exercises", "solutions", "docs", "README.md", "README.es.md")
RECIPE = Path(__file__).resolve()
COURSE = RECIPE.parent.parent


def configure(c: Any) -> None:
    c.JupyterHub.bind_url = "http://127.0.0.1:8000/"  # put an HTTPS reverse proxy in front
    c.JupyterHub.authenticator_class = "pam"
    c.JupyterHub.spawner_class = "localprocess"
    c.PAMAuthenticator.allowed_groups = {GROUP}
    c.Spawner.cmd = [sys.executable, str(RECIPE)]
    c.Spawner.notebook_dir = f"~/{FOLDER}"
    c.Spawner.default_url = "/lab/tree/notebooks/00_index.ipynb"
    c.Spawner.http_timeout = 300  # a whole class starts in the same minute
    c.Spawner.args = [
        # Over TCP, kernels that start together can pick the same port, and any account can connect.
        "--KernelManager.transport=ipc",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    c.Spawner.environment = {
        "PATH": f"{Path(sys.executable).parent}:/usr/local/bin:/usr/bin:/bin",
        "JUPYTER_CONFIG_PATH": str(COURSE / "agentcourse/jupyter"),  # no pop-up about news
    }


def copy_missing(source: Path, target: Path) -> None:
    """Add what `target` lacks. Hidden files, such as .env, and links stay behind at any depth."""
    if source.name.startswith(".") or source.name == "__pycache__":
        return
    if source.is_symlink() or target.is_symlink():
        return
    try:
        if source.is_dir():
            target.mkdir(exist_ok=True)
            for child in source.iterdir():
                copy_missing(child, target / child.name)
        elif not target.exists():
            draft = target.with_name(f".{target.name}.part")  # half a file must not pass for work
            shutil.copyfile(source, draft)
            draft.rename(target)
    except OSError as error:  # a learner whose disk is full needs their server, to tidy up
        print(f"{target} was not copied: {error}", file=sys.stderr)


def give_copy(course: Path, folder: Path) -> None:
    folder.mkdir(mode=0o700, exist_ok=True)  # home folders are often readable by everyone
    for part in PARTS:
        copy_missing(course / part, folder / part)


def start_server() -> None:
    folder = Path.home() / FOLDER
    give_copy(COURSE, folder)
    # Named outright, so that it doesn't depend on which folder a kernel is in.
    os.environ["AGENTCOURSE_PROGRESS"] = str(folder / ".progress.json")
    os.environ["JUPYTER_RUNTIME_DIR"] = str(Path.home() / ".kernels")  # a socket's path is short
    server = str(Path(sys.executable).with_name("jupyterhub-singleuser"))
    os.execv(server, [server, *sys.argv[1:]])


if __name__ == "__main__":
    start_server()
elif "get_config" in globals():  # the hub provides it
    configure(globals()["get_config"]())
