"""Where the learner's copy of the course is."""

from pathlib import Path

INDEX = "notebooks/00_index.ipynb"


def course_folder() -> Path | None:
    """The course that this folder is part of, or else the one that this code came with."""
    folders = (Path.cwd(), *Path.cwd().parents, Path(__file__).resolve().parent.parent)
    return next((folder for folder in folders if (folder / INDEX).is_file()), None)
