"""The trial's machine: a private /etc, accounts, and the hub itself."""

import json
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PREFIX = "/school/agents/"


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


def can_read(name: str, path: Path) -> bool:
    return subprocess.run(["runuser", "-u", name, "--", "test", "-r", path]).returncode == 0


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
