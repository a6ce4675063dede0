"""Applies to the notebooks too, which is why it isn't in tests/."""

import os

import nbval.kernel
import pytest

from scripts.kernels import Manager
from scripts.notebooks import SETTINGS, is_as_built

os.environ.update(SETTINGS)
nbval.kernel.KernelManager = Manager  # nbval has no option for how a kernel is reached


def pytest_ignore_collect(collection_path):
    """A learner's edits are theirs to make. CI has no learner, and leaves nothing out."""
    if collection_path.suffix == ".ipynb" and not os.environ.get("CI"):
        return not is_as_built(collection_path) or None
    return None


def pytest_collectstart(collector):
    """nbval compares the text forms. A widget sends more HTML than the build stores."""
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter, config):
    paths = [*config.rootpath.glob("notebooks/*.ipynb"), *config.rootpath.glob("solutions/*.ipynb")]
    for path in filter(pytest_ignore_collect, sorted(paths)):
        terminalreporter.write_line(f"Not tested, because you have changed it: {path.name}")
