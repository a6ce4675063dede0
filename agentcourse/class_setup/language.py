"""The language that a notebook starts in, which its folder decides."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from agentcourse.class_setup.errors import ClassError
from agentcourse.class_setup.settings import NAME, read_toml
from agentcourse.course import INDEX
from agentlib.i18n import SETTING, languages


def language_of(folder: Path) -> str:
    """Spanish in the course's `es` folders, and a class's own in its folder. Otherwise empty."""
    with suppress(ClassError, OSError):  # a check tells of a faulty class.toml, so a kernel starts
        for each in (folder, *folder.parents):
            if (each / INDEX).is_file():
                break
            if each.name in languages() and (each.parent.parent / INDEX).is_file():
                return each.name
            if (each / NAME).is_file():
                code = read_toml(each / NAME).get("language")
                return code if code in languages() else ""
    return ""


def follow_the_folder() -> None:
    """For a kernel that `lab` didn't start. A language that was chosen already stays."""
    is_a_notebook = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    if is_a_notebook and not os.environ.get(SETTING) and (code := language_of(Path.cwd())):
        os.environ[SETTING] = code
