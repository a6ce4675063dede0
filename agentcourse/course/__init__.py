"""Where the course is, and where it runs. Beside this are its notebook files and templates."""

import sys
from pathlib import Path

INDEX = "notebooks/00_index.ipynb"
CLASS = "class"  # the folder with a lecturer's assignments and own material

IN_A_BROWSER = sys.platform == "emscripten"
AT_HOME = "at-home"  # the tag of a cell that can't run there, and shows its stored output

PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the course inside the package. In a checkout, it lies beside it.
ORIGINAL = PACKAGE / "material" if (PACKAGE / "material").is_dir() else PACKAGE.parent

# JupyterLab asks nothing of the network. The settings keep its pop-up about news off the lesson.
OFFLINE_LAB = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
LAB_SETTINGS = PACKAGE / "jupyter"


def course_folder() -> Path | None:
    """The course that this folder is part of, or else the checkout that this code is in."""
    folders = (Path.cwd(), *Path.cwd().parents, PACKAGE.parent)
    return next((folder for folder in folders if (folder / INDEX).is_file()), None)
