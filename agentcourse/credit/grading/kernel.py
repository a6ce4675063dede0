"""A fresh kernel in a temporary folder, with none of the instructor's keys."""

import asyncio
import logging
import os
import shutil
import site
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook
from pydantic import TypeAdapter, ValidationError

from agentcourse.class_setup.folder import SETTING, class_file
from agentcourse.copies.writing import is_disk_full
from agentcourse.course import INDEX
from agentcourse.credit.grading.grades import Mark
from agentlib.i18n import LOCALE_VARIABLES, language

ALLOWED = {"PATH", "TZ", "PYTHONPATH", "LD_LIBRARY_PATH", *LOCALE_VARIABLES}
ALLOWED_ON_WINDOWS = {"SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT"}
SETTINGS = {
    "AGENTLIB_MODEL": "practice",
    "AGENTCOURSE_PROGRESS": "off",
    # With these and PIP_PYTHON, no notebook changes the packages that the next one gets.
    "CONDA_DRY_RUN": "true",
    "MAMBA_DRY_RUN": "true",
    "UV_PYTHON": "none-while-grading",
    "PIP_NO_INDEX": "1",
    "PYTHONUSERBASE": site.getuserbase(),  # it depends on the home folder, which is replaced
}
INSIDE = "import agentcourse.credit.grading.inside as _grader"
SECONDS_TO_START, SECONDS_TO_OBEY, SECONDS_TO_LOOK = 120, 2, 0.25

# Dead kernels are routine here, and the report tells of them.
QUIET = logging.Logger(__name__, logging.CRITICAL)


class NoKernel(Exception):
    pass


@dataclass
class Outcome:
    error: str = ""
    too_slow: bool = False
    died: bool = False
    seconds: float = field(default=0, compare=False)  # those that count against the learner


@dataclass
class Found:
    """What one check has written."""

    id: str
    mark: Mark | None = None  # none, if it never ended
    defined: bool = True


FOUND = TypeAdapter(Found)


class Kernel:
    def __init__(self, folder: Path) -> None:
        self.folder, self._verdicts = folder, folder / "verdicts"
        self._verdicts.mkdir()
        self._loading = self._verdicts / "loading"
        self._loading.touch()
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

    async def start(self, files: Path, here: Path, code: str) -> None:
        try:
            await self._client.async_start_new_kernel(
                cwd=str(self.folder),
                env=_environment(self.folder) | {"AGENTLIB_LANG": code},
                stdout=DEVNULL,
                stderr=DEVNULL,
            )
            await self._client.async_start_new_kernel_client()
        except (RuntimeError, OSError) as error:
            raise NoKernel(error) from error
        given = str(self._verdicts), language(), str(files), str(here)
        prepare = f"{INSIDE}; _grader.prepare(get_ipython(), *{given!a})"
        outcome = await self.run(prepare, SECONDS_TO_START)
        if outcome != Outcome():
            raise NoKernel(outcome.error or outcome)

    async def run(self, source: str, seconds: float) -> Outcome:
        """An interrupt comes first, because it keeps what the cell has defined so far."""
        self._client.nb.cells = [cell := new_code_cell(source)]
        running = self._running = asyncio.create_task(self._client.async_execute_cell(cell, 0))
        outcome = Outcome(seconds=await self._wait(running, seconds))
        if not running.done():
            outcome.too_slow = True
            await self._manager.interrupt_kernel()
            await asyncio.wait([running], timeout=SECONDS_TO_OBEY)
        try:
            running.result()
        except CellExecutionError as error:
            outcome.error = f"{error.ename}: {error.evalue}".removesuffix(": ")
        except (DeadKernelError, asyncio.InvalidStateError):  # the second, if it is running still
            outcome.died = True
        return outcome

    async def _wait(self, running: asyncio.Task[NotebookNode], seconds: float) -> float:
        """The clock stands still while packages load, which is slow on a busy computer."""
        counted, latest = 0.0, time.monotonic() + SECONDS_TO_START
        while counted < seconds and not running.done():
            start, loaded = time.monotonic(), self._loading.stat().st_size
            await asyncio.wait([running], timeout=SECONDS_TO_LOOK)
            if self._loading.stat().st_size == loaded or start > latest:
                counted += time.monotonic() - start
        return counted

    def verdicts(self) -> list[Found]:
        """Those since the last call, in order."""
        found = []
        for path in sorted(self._verdicts.glob("*.json")):
            with suppress(ValidationError):  # the kernel died as it wrote
                found.append(FOUND.validate_json(path.read_bytes()))
            path.unlink()
        return found

    async def stop(self) -> None:
        if self._manager.has_kernel:
            await self._manager.shutdown_kernel(now=True)
        if self._running:
            with suppress(CellExecutionError, DeadKernelError):
                await self._running  # nbclient ends it on seeing that the kernel has gone
        if self._client.kc:
            self._client.kc.stop_channels()


@asynccontextmanager
async def fresh_kernel(
    files: Mapping[PurePosixPath, Path], inside: PurePosixPath, code: str
) -> AsyncIterator[Kernel]:
    """It has copies of a learner's files, and starts in their folder `inside`, in this language."""
    with TemporaryDirectory(prefix="agentcourse-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        # The searches for a .env file and for the course folder go upwards. These end them here.
        for path in (folder / ".env", folder / INDEX, folder / "exercises" / ".env"):
            path.parent.mkdir(exist_ok=True)
            path.touch()
        _lay_out(files, root := folder / "exercises", root / inside)
        kernel = Kernel(folder)
        try:
            await kernel.start(root, root / inside, code)
            yield kernel
        finally:
            await kernel.stop()


def _lay_out(files: Mapping[PurePosixPath, Path], root: Path, here: Path) -> None:
    here.mkdir(parents=True, exist_ok=True)
    for place, source in files.items():
        try:
            if (target := root / place).resolve().is_relative_to(root.resolve()):
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, target)
        except OSError as error:  # one hand-in may have a folder where another has a file
            if is_disk_full(error):
                raise
    if (file := class_file()) and (data := file.with_name("data")).is_dir():
        shutil.copytree(
            data, here.parent / "data", dirs_exist_ok=True, copy_function=shutil.copyfile
        )


def _environment(folder: Path) -> dict[str, str]:
    kept = {name: os.environ[name] for name in os.environ.keys() & (ALLOWED | ALLOWED_ON_WINDOWS)}
    places = dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), str(folder))
    # However pip is started, it hands its work to the program in PIP_PYTHON, which does nothing.
    (folder / "nothing.bat").touch()
    idle = {"PIP_PYTHON": shutil.which("true") or str(folder / "nothing.bat")}
    return kept | places | SETTINGS | idle | {SETTING: str(class_file() or "off")}
