"""What follows the latest release's docs keeps working. The tests read that release from git."""

import io
import shutil
import subprocess
import zipfile
from fnmatch import fnmatch
from functools import cache

from tests.support import ROOT, require

LATEST = "9f2d46a"  # a commit or a tag


@cache
def _archive(release):
    require(shutil.which("git"), "needs git, to read the releases")
    done = subprocess.run(
        ["git", "archive", "--format=zip", release], cwd=ROOT, capture_output=True
    )
    require(done.returncode == 0, f"needs {release} in git's history: run `git fetch --unshallow`")
    return zipfile.ZipFile(io.BytesIO(done.stdout))


def unpack(release, folder):
    _archive(release).extractall(folder)


def released(release, *patterns):
    """The text of each file that matches, by its name. A `*` reaches into folders too."""
    archive = _archive(release)
    files = [name for name in archive.namelist() if not name.endswith("/")]
    names = [name for name in files if any(fnmatch(name, p) for p in patterns)]
    assert names, f"{release} has no {patterns}"
    return {name: archive.read(name).decode() for name in names}
