"""Run a cell in a real kernel, whose event loop is already running, as it is in any notebook."""

import os
from tempfile import TemporaryDirectory
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager


def in_kernel(cell: str) -> str:
    """What the cell prints."""
    printed: list[str] = []

    def collect(message: dict[str, Any]) -> None:
        if message["content"].get("name") == "stdout":
            printed.append(message["content"]["text"])

    # With no folders to search, the only kernel is this interpreter's.
    manager = KernelManager(ip="127.0.0.1", kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    with TemporaryDirectory() as profile:  # the reader's own start-up files might patch asyncio
        manager.start_kernel(env=os.environ | {"IPYTHONDIR": profile})
        client = manager.client()
        try:
            client.start_channels()
            client.wait_for_ready(timeout=60)
            reply = client.execute_interactive(cell, output_hook=collect, timeout=60)["content"]
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)
    if reply["status"] != "ok":
        raise RuntimeError(f"The cell raised {reply['ename']}: {reply['evalue']}")
    return "".join(printed)
