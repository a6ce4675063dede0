"""JupyterLite, with the course's files, its Python, and the bar that saves a learner's work."""

import hashlib
import json
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from jupyter_core.paths import jupyter_path

from agentcourse.site import fetching
from agentcourse.site.runtime import add_python
from agentlib.i18n import _, in_language, languages
from agentlib.support.files import write_whole

EXTENSION = Path(__file__).with_name("extension")
EXTENSIONS = ("@jupyterlite/pyodide-kernel-extension", "@jupyter-widgets/jupyterlab-manager")
SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {
        "autosaveInterval": 1,  # a tab may be closed at any moment
        "defaultViewers": {"markdown": "Markdown Preview"},
    },
}


def build_lite(out: Path, files: Mapping[str, bytes], packages: Mapping[str, bytes]) -> None:
    """`files` are what the learner sees. With no `packages`, nothing of the course is added."""
    with TemporaryDirectory(prefix="agentcourse-") as name:
        scratch = Path(name)
        for path, content in files.items():
            write_whole(scratch / "files" / path, content)
        extensions = [_installed(each) for each in EXTENSIONS]
        extensions += [_own_extension(scratch, files)] if packages else []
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


def _own_extension(scratch: Path, files: Mapping[str, bytes]) -> Path:
    folder = shutil.copytree(EXTENSION, scratch / "agentcourse-work")
    library = fetching.from_npm(fetching.ZIP_LIBRARY)
    shutil.copyfile(library / "esm/browser.js", folder / "fflate.js")
    shutil.copyfile(library / "LICENSE", folder / "fflate-LICENSE.txt")
    release = hashlib.sha256(b"".join(files[name] for name in sorted(files))).hexdigest()
    words = {code: _words(code) for code in languages()}
    _write(folder / "site.json", {"release": release, "languages": words})
    return folder


def _words(code: str) -> dict[str, str]:
    with in_language(code):
        return {
            "home": _("Front page"),
            "kept": _(
                "Your work lives in this browser alone. Download it to keep it, or to hand it in."
            ),
            "notKept": _(
                "This window can't keep your progress. Use an https address, and no private window."
            ),
            "name": _("Your full name"),
            "download": _("Download my work"),
            "load": _("Load my work"),
            "nothing": _("You have changed nothing yet."),
            "downloaded": _(
                "Downloaded {name}. Hand in that file, or load it on another computer."
            ),
            "loaded": _("Files loaded: {count}."),
            "beside": _("You had changed these here too, so both versions are kept: {names}"),
            "released": _(
                "The course has changed. Your work stays, with the new beside it: {names}"
            ),
            "damaged": _(
                "This is no download of your work, or it is damaged. Nothing was changed."
            ),
            "newer": _("A newer release of the course made this file. Nothing was changed."),
        }
