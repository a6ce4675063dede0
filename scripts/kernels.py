"""Kernels that talk through socket files, so that hundreds can start beside each other.

Over TCP, Jupyter picks five free ports, lets go of them, and starts a kernel that binds them about
a second later. Any other program may take one in between, and the kernel then never answers.
"""

import os
from pathlib import Path
from tempfile import gettempdir
from typing import Any

from jupyter_client.manager import AsyncKernelManager, KernelManager


def without_ports() -> dict[str, str]:
    if os.name == "nt":  # which has no such sockets
        return {}
    return {"transport": "ipc", "ip": str(Path(gettempdir(), f"kernel-{os.urandom(6).hex()}"))}


class Manager(KernelManager):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options, **without_ports())


class AsyncManager(AsyncKernelManager):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options, **without_ports())
