"""The site's own Python: Pyodide, its wheels, and the course's packages."""

import hashlib
import io
import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import markupsafe
from packaging.utils import canonicalize_name

from agentcourse.real import recordings
from agentcourse.site import fetching

FOLDER = "python"  # in JupyterLite's own
RUNTIME = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
KERNEL = ("micropip", "ipython", "comm", "ipywidgets")
# Each lesson needs these, so they are fetched with the kernel. The others wait for an import.
AT_ONCE = ("jinja2", "pydantic", "docstring-parser", "python-dotenv", "snowballstemmer")
ON_DEMAND = ("jsonschema", "openai", "beautifulsoup4", "packaging", "numpy")
KERNELS_OWN = "extensions/@jupyterlite/pyodide-kernel-extension/static/pypi"
RECORDED = "agentcourse/real/recorded/"
INSTALLED = "/lib/python3.14/site-packages"


def add_python(lite: Path, packages: Mapping[str, bytes]) -> dict[str, Any]:
    """Put it in a built JupyterLite, and return the kernel's settings.

    With no `packages`, it is a bare kernel that can show a widget.
    """
    folder, pyodide = lite / FOLDER, fetching.from_npm(fetching.PYODIDE)
    folder.mkdir()
    for name in RUNTIME:
        shutil.copyfile(pyodide / name, folder / name)
    first = fetching.wheels(KERNEL + AT_ONCE if packages else KERNEL)
    for wheel in lite.glob(f"{KERNELS_OWN}/[ip]*.whl"):
        first[canonicalize_name(wheel.name.partition("-")[0])] = wheel
    loaded = {name: Path(shutil.copy(wheel, folder)) for name, wheel in first.items()}
    if packages:
        later = [w for name, w in fetching.wheels(ON_DEMAND).items() if name not in first]
        homes = {name: wheel.name for wheel in later for name in _imports(wheel)}
        for wheel in later:
            shutil.copy(wheel, folder)
        listed = {"agentcourse/site/in_browser/on-demand.json": json.dumps(homes).encode()}
        loaded["agentcourse"] = _bundled(
            _shelved(packages, folder) | _markupsafe() | listed, folder
        )
        loaded["bytecode"] = _compiled(pyodide, list(loaded.values()), folder)
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes())
    lock["packages"] = {name: _entry(name, path) for name, path in loaded.items()}
    (folder / (name := _named("lock.json", text := json.dumps(lock).encode()))).write_bytes(text)
    options: dict[str, object] = {"lockFileURL": f"./{FOLDER}/{name}", "packages": list(loaded)}
    if packages:
        options["env"] = {"PYTHONSTARTUP": f"{INSTALLED}/agentcourse/site/in_browser/startup.py"}
    return {
        "pyodideUrl": f"./{FOLDER}/pyodide.mjs",
        "disablePyPIFallback": True,
        "loadPyodideOptions": options,
    }


def _shelved(packages: Mapping[str, bytes], folder: Path) -> dict[str, bytes]:
    """Put each recording beside the packages, and leave them only a list of its questions."""
    kept, marks = dict(packages), {}
    for name in sorted(filter(lambda name: name.startswith(RECORDED), packages)):
        path = folder / _named(name.removeprefix(RECORDED), content := kept.pop(name))
        path.write_bytes(content)
        marks[path] = [recordings.fingerprint(asked) for asked, _answer in recordings.read(path)]
    # Of two that share a question, the later is fetched. So the smaller ones come last.
    listed = {path.name: marks[path] for path in sorted(marks, key=lambda p: -p.stat().st_size)}
    return kept | {"agentcourse/site/in_browser/shelf.json": json.dumps(listed).encode()}


def _named(name: str, content: bytes) -> str:
    """After its content, so that no browser keeps an earlier release's."""
    return f"{hashlib.sha256(content).hexdigest()[:12]}-{name}"


def _markupsafe() -> dict[str, bytes]:
    """It has no wheel for a browser, and works without its C part."""
    paths = Path(markupsafe.__file__).parent.glob("*.py")
    return {f"markupsafe/{path.name}": path.read_bytes() for path in paths}


def _bundled(files: Mapping[str, bytes], folder: Path) -> Path:
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for name in sorted(files):
            archive.writestr(ZipInfo(name), files[name], ZIP_DEFLATED)
    (path := folder / _named("course.zip", content.getvalue())).write_bytes(content.getvalue())
    return path


def _compiled(pyodide: Path, packages: list[Path], folder: Path) -> Path:
    """Or each learner's browser would compile the same modules, for every notebook."""
    script, draft = Path(__file__).with_name("compile.mjs"), folder / "bytecode.zip"
    fetching.run(["node", script, pyodide, draft, folder / "python_stdlib.zip", *packages])
    return draft.rename(folder / _named(draft.name, draft.read_bytes()))


def _imports(wheel: Path) -> set[str]:
    with ZipFile(wheel) as archive:
        tops = {name.partition("/")[0].removesuffix(".py") for name in archive.namelist()}
    return set(filter(str.isidentifier, tops))


def _entry(name: str, path: Path) -> dict[str, Any]:
    return {
        "name": name,
        "version": path.name.split("-")[1] if path.suffix == ".whl" else "0",
        "file_name": path.name,
        "sha256": hashlib.sha256(path.read_bytes()).hexdigest(),
        "install_dir": "site",
        "package_type": "package",
        "imports": [],
        "depends": [],
    }
