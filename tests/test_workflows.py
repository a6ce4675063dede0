"""The workflow that publishes the plain site, which can't see a class."""

import os
import shutil
import subprocess
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
import yaml

from tests.hand_ins import put
from tests.support import ROOT, free_port, require

BUILD = yaml.safe_load((ROOT / ".github/workflows/site.yml").read_bytes())["jobs"]["build"]


def goes_on(address):
    require(shutil.which("curl"), "needs curl")
    guard = next(step["run"] for step in BUILD["steps"] if "run" in step)
    settings = os.environ | {"SITE": address, "no_proxy": "127.0.0.1"}
    return subprocess.run(["bash", "-e", "-c", guard], env=settings).returncode == 0


def test_a_push_publishes_nothing_until_solutions_are_asked_for():
    assert BUILD["if"] == "vars.PUBLISH_SOLUTIONS == 'yes'"


@pytest.mark.skipif(os.name == "nt", reason="the workflow runs on Linux")
def test_it_stops_unless_it_sees_that_no_class_is_at_the_address(tmp_path):
    put(tmp_path, {"plain/index.html": "", "class/run/files/class/class.toml": ""})
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        here = f"http://127.0.0.1:{server.server_port}"
        found = [goes_on(f"{here}/{name}") for name in ("plain", "new", "class")]
        server.shutdown()
    assert found == [True, True, False] and not goes_on(f"http://127.0.0.1:{free_port()}")
