"""JupyterLite, with the course's files, its Python, and the bar that saves a learner's work."""

import hashlib
import json
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from jupyter_core.paths import jupyter_path

from agentcourse.site import fetching
from agentcourse.site.bar_words import bar_words
from agentcourse.site.runtime import add_python
from agentlib.i18n import _, languages
from agentlib.support.files import write_whole

EXTENSION = Path(__file__).with_name("extension")
EXTENSIONS = ("@jupyterlite/pyodide-kernel-extension", "@jupyter-widgets/jupyterlab-manager")
SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {
        "defaultViewers": {"markdown": "Markdown Preview"},
    },
}


def build_lite(
    out: Path, files: Mapping[str, bytes], packages: Mapping[str, bytes], **told: object
) -> None:
    """`files` are what the learner sees. With no `packages`, nothing of the course is added.

    The course's extension is `told` the rest.
    """
    with TemporaryDirectory(prefix="agentcourse-") as name:
        scratch = Path(name)
        for path, content in files.items():
            write_whole(scratch / "files" / path, content)
        extensions = [_installed(each) for each in EXTENSIONS]
        extensions += [_own_extension(scratch, files, told)] if packages else []
        config = {
            "apps": ["lab"],
            "no_sourcemaps": True,
            "no_unused_shared_packages": True,
            "ignore_sys_prefix": True,
            "federated_extensions": list(map(str, extensions)),
            "output_dir": str(out.absolute()),
        }
        _write(scratch / "jupyter_lite_config.json", {"LiteBuildConfig": config})
        _write(scratch / "overrides.json", SETTINGS)
        fetching.run([sys.executable, "-m", "jupyterlite_core", "build"], scratch)
    saved = json.loads((path_of_settings := out / "jupyter-lite.json").read_bytes())
    saved["jupyter-config-data"] |= {
        "appName": _("How an agent uses tools"),
        "exposeAppInBrowser": True,
        "litePluginSettings": {f"{EXTENSIONS[0]}:kernel": add_python(out, packages)},
    }
    _write(path_of_settings, saved)


def _write(path: Path, data: object) -> None:
    path.write_text(json.dumps(data, indent=1), "utf-8")


def _installed(extension: str) -> Path:
    folders = (Path(each, extension) for each in jupyter_path("labextensions"))
    own = Path(sys.prefix, "share/jupyter/labextensions", extension)
    return next(filter(Path.is_dir, [own, *folders]))


def _own_extension(scratch: Path, files: Mapping[str, bytes], told: Mapping[str, object]) -> Path:
    """Its code is in a folder named after it, so that no browser mixes two releases' modules."""
    library = fetching.from_npm(fetching.ZIP_LIBRARY)
    code = {path.name: path.read_bytes() for path in EXTENSION.iterdir()}
    about = json.loads(code.pop("package.json"))
    code["fflate.js"] = (library / "esm/browser.js").read_bytes()
    code["fflate-LICENSE.txt"] = (library / "LICENSE").read_bytes()
    folder = scratch / "agentcourse-work" / _digest(code)[:12]
    for name, content in code.items():
        write_whole(folder / name, content)
    about["jupyterlab"]["_build"]["load"] = f"{folder.name}/entry.js"
    _write(folder.with_name("package.json"), about)
    site = {
        "release": _digest(files),
        "folders": sorted({name[:n] for name in files for n, c in enumerate(name) if c == "/"}),
        "languages": {each: bar_words(each) for each in languages()},
        **told,
    }
    _write(folder / "site.json", site)
    return folder.parent


def _digest(files: Mapping[str, bytes]) -> str:
    return hashlib.sha256(b"".join(files[name] for name in sorted(files))).hexdigest()
