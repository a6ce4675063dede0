"""What the site is built from, fetched once with pip and npm, and then kept."""

import shutil
import subprocess
import sys
import tarfile
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import PathDistribution
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import Path as InZip

from jupyter_core.paths import jupyter_data_dir
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from agentcourse.course import ORIGINAL
from agentlib.i18n import _

PYODIDE, ZIP_LIBRARY = "pyodide@314.0.8", "fflate@0.8.4"
ONNX_RUNTIME, TOKENIZERS = "onnxruntime-web@1.31.1", "@huggingface/tokenizers@0.2.0"
PLATFORM = ["--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32", "--only-binary=:all:"]
MARKERS = {
    "sys_platform": "emscripten",
    "platform_system": "Emscripten",
    "platform_machine": "wasm32",
    "os_name": "posix",
    "python_version": "3.14",
    "python_full_version": "3.14.2",
    "extra": "",
}
# The first two are not used at home, and the others have no such wheel in the version that is.
OWN_PINS = ["micropip==0.11.1", "httpx2-jsfetch==1.0", "rpds-py==2026.12.2", "numpy==2.6.0"]
# The first two are JupyterLab's half of the widgets. The last has no wheel, and is copied.
NOT_FETCHED = {"widgetsnbextension", "jupyterlab-widgets", "markupsafe"}


class SiteError(Exception):
    pass


def cache() -> Path:
    return Path(jupyter_data_dir(), "agentcourse-site")


def run(command: list[str | Path], folder: Path | None = None) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        text = _("This step of the build failed: {command}")
        step = text.format(command=" ".join(map(str, command))[:200])
        raise SiteError(f"{step}\n{(done.stdout + done.stderr)[-1500:]}")


def from_npm(package: str) -> Path:
    """The folder of the unpacked package."""
    if not (npm := shutil.which("npm")):
        text = _("The browser's Python is fetched with npm. Install Node.js, and run this again.")
        raise SiteError(text)
    if not (folder := cache() / package.replace("/", "+")).is_dir():
        cache().mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=cache()) as scratch:
            run([npm, "pack", package], Path(scratch))
            with tarfile.open(next(Path(scratch).glob("*.tgz"))) as archive:
                archive.extractall(scratch, filter="data")
            with suppress(OSError):  # another build may have got there first
                Path(scratch, "package").rename(folder)
    return folder


def wheels(names: Iterable[str]) -> dict[str, Path]:
    """These and all that they need in a browser, in the versions that the course has at home."""
    pins, found = _pins(), dict[str, Path]()
    wanted = set(names)
    while wanted := wanted - found.keys() - NOT_FETCHED:
        found |= _downloaded({name: pins[name] for name in sorted(wanted)})
        needs = (Requirement(each) for name in wanted for each in about(found[name]).requires or ())
        wanted = {canonicalize_name(each.name) for each in needs if _applies(each)}
    return found


def about(wheel: Path) -> PathDistribution:
    return PathDistribution(
        next(p for p in InZip(wheel).iterdir() if p.name.endswith(".dist-info"))
    )


def _applies(requirement: Requirement) -> bool:
    return not requirement.marker or requirement.marker.evaluate(MARKERS)


def _pins() -> dict[str, str]:
    lines = (ORIGINAL / "requirements.txt").read_text("utf-8").splitlines() + OWN_PINS
    pins = filter(_applies, (Requirement(line) for line in lines if line[:1].isalpha()))
    return {each.name: f"{each.name}{each.specifier}" for each in pins}


def _downloaded(pins: dict[str, str]) -> dict[str, Path]:
    def kept(pin: str) -> Path | None:
        start = pin.replace("-", "_").replace("==", "-") + "-"
        return next((p for p in cache().glob("*.whl") if p.name.lower().startswith(start)), None)

    if missing := [pin for pin in pins.values() if not kept(pin)]:
        cache().mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=cache()) as scratch:  # so that no half a wheel is kept
            pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--dest", scratch]
            run([*pip, *PLATFORM, *missing])
            for wheel in Path(scratch).iterdir():
                wheel.replace(cache() / wheel.name)
    return {name: path for name, pin in pins.items() if (path := kept(pin))}
