"""A fresh kernel in a temporary folder, with none of the instructor's keys."""

import asyncio
import logging
import os
import site
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from agentcourse.course import INDEX
from agentlib.i18n import LOCALE_VARIABLES

ALLOWED = {"PATH", "TZ", "PYTHONPATH", "LD_LIBRARY_PATH", *LOCALE_VARIABLES}
ALLOWED_ON_WINDOWS = {"SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT"}
SETTINGS = {
    "AGENTLIB_MODEL": "practice",
    "AGENTLIB_LANG": "en",  # a notebook in another language sets it in its first cell
    "AGENTCOURSE_PROGRESS": "off",
    "PIP_NO_INDEX": "1",  # or a stray `%pip install` would add to the instructor's environment
    "PYTHONUSERBASE": site.getuserbase(),  # it depends on the home folder, which is replaced
}
INSIDE = "import agentcourse.grading.inside as _grader"
SECONDS_TO_START, SECONDS_TO_OBEY = 120, 2

# Dead kernels are routine here, and the report tells of them.
QUIET = logging.Logger(__name__, logging.CRITICAL)


class NoKernel(Exception):
    pass


@dataclass
class Outcome:
    error: str = ""
    too_slow: bool = False
    died: bool = False


class Kernel:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # With no folders to look in, "python3" is this Python, whatever the notebook asks for.
        self._manager = AsyncKernelManager(
            kernel_name="python3",
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            connection_file=str(folder / "kernel.json"),
            log=QUIET,
        )
        self._client = NotebookClient(
            new_notebook(), self._manager, log=QUIET, startup_timeout=SECONDS_TO_START
        )
        self._client.extra_arguments = ["--IPKernelApp.capture_fd_output=False"]
        self._running: asyncio.Task[NotebookNode] | None = None

    async def start(self) -> None:
        try:
            await self._client.async_start_new_kernel(
                cwd=str(self.folder / "exercises"),
                env=_environment(self.folder),
                stdout=DEVNULL,
                stderr=DEVNULL,
            )
            await self._client.async_start_new_kernel_client()
        except (RuntimeError, OSError) as error:
            raise NoKernel(error) from error
        outcome = await self.run(f"{INSIDE}; _grader.prepare(get_ipython())", SECONDS_TO_START)
        if outcome != Outcome():
            raise NoKernel(outcome.error or outcome)

    async def run(self, source: str, seconds: float) -> Outcome:
        """An interrupt comes first, because it keeps what the cell has defined so far."""
        self._client.nb.cells = [cell := new_code_cell(source)]
        running = self._running = asyncio.create_task(self._client.async_execute_cell(cell, 0))
        await asyncio.wait([running], timeout=seconds)
        if too_slow := not running.done():
            await self._manager.interrupt_kernel()
            await asyncio.wait([running], timeout=SECONDS_TO_OBEY)
        if not running.done():
            return Outcome(too_slow=True, died=True)
        try:
            running.result()
        except CellExecutionError as error:
            return Outcome(f"{error.ename}: {error.evalue}".removesuffix(": "), too_slow)
        except DeadKernelError:
            return Outcome(too_slow=too_slow, died=True)
        return Outcome(too_slow=too_slow)

    async def stop(self) -> None:
        if self._manager.has_kernel:
            await self._manager.shutdown_kernel(now=True)
        if self._running:
            with suppress(CellExecutionError, DeadKernelError):
                await self._running  # nbclient ends it on seeing that the kernel has gone
        if self._client.kc:
            self._client.kc.stop_channels()


@asynccontextmanager
async def fresh_kernel() -> AsyncIterator[Kernel]:
    with TemporaryDirectory(prefix="agentcourse-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        # The searches for a .env file and for the course folder go upwards. These end them here.
        for path in (folder / ".env", folder / INDEX, folder / "exercises" / ".env"):
            path.parent.mkdir(exist_ok=True)
            path.touch()
        kernel = Kernel(folder)
        try:
            await kernel.start()
            yield kernel
        finally:
            await kernel.stop()


def _environment(folder: Path) -> dict[str, str]:
    kept = {name: os.environ[name] for name in os.environ.keys() & (ALLOWED | ALLOWED_ON_WINDOWS)}
    places = dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), str(folder))
    return kept | places | SETTINGS
