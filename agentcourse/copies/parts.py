"""Which files a copy is made of, each under the name that it has there."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from agentcourse.copies import manifest
from agentcourse.course import CLASS, PACKAGE

LIST = "shipped.txt"  # the name of each file that belongs to the course. No other is handed on.
MATERIAL = ("notebooks", "exercises", "solutions", "docs", "examples")
MATERIAL_FILES = (
    "README.md",
    "README.es.md",
    "CHANGELOG.md",
    "LICENSE",
    ".env.example",
    ".gitignore",
)
# With these, a copy installs and runs by itself.
PACKAGES = ("agentlib", "agentcourse")
SETUP = (
    LIST,
    "start.py",
    "hub/jupyterhub_config.py",
    "pyproject.toml",
    "requirements.txt",
    "scripts/__init__.py",
    "scripts/bootstrap.py",
    "scripts/editable.py",
    "scripts/systems.py",
)
SHIPPED = MATERIAL + MATERIAL_FILES + PACKAGES + SETUP
SHOWN_SOLUTIONS = "agentcourse/learning/solutions."  # a file for each language
EXAMPLE = "agentcourse/class_setup/example/"  # it has a solution, which a class may make count


def material_of(original: Path) -> dict[str, Path]:
    """For a copy on this computer. A hub's lecturer hands a lesson out by adding its notebook.

    A class/ goes along only from a release. A lecturer's own has solutions and a roster.
    """
    released = [name for name in manifest.read(original) if name.startswith(f"{CLASS}/")]
    added = [f"notebooks/{path.name}" for path in sorted(original.glob("notebooks/[!.]*.ipynb"))]
    return _found(original, _names(original, MATERIAL + MATERIAL_FILES) + added + released)


def program_of(original: Path) -> dict[str, Path]:
    """For a learner's own update, which must bring every module that the release has."""
    return _found(original, _walked(original, SETUP + PACKAGES)) | _in_a_wheel(original)


def published_of(original: Path) -> dict[str, Path]:
    """For a release or a site."""
    return _found(original, _names(original, SHIPPED)) | _in_a_wheel(original)


def _in_a_wheel(original: Path) -> dict[str, Path]:
    """There, the course lies inside the packages, and not beside them."""
    return _found(PACKAGE.parent, _names(original, PACKAGES)) if original.parent == PACKAGE else {}


def among(names: Iterable[str], parts: tuple[str, ...]) -> list[str]:
    return [name for name in names if name in parts or name.partition("/")[0] in parts]


def _names(original: Path, parts: tuple[str, ...]) -> list[str]:
    if (original / LIST).is_file():
        return among(map(str.strip, (original / LIST).read_text("utf-8-sig").splitlines()), parts)
    return _walked(original, parts)  # the first releases had no list, and are never published


def _walked(original: Path, parts: tuple[str, ...]) -> list[str]:
    paths = (path for part in parts for path in files_in(original / part))
    return [path.relative_to(original).as_posix() for path in paths]


def _found(folder: Path, names: list[str]) -> dict[str, Path]:
    """A link may lead to something private."""
    paths = {name: folder / name for name in names}
    return {name: path for name, path in paths.items() if path.is_file() and not path.is_symlink()}


def files_in(path: Path) -> Iterator[Path]:
    """Hidden files, such as .env, and links stay behind at any depth."""
    if path.is_symlink():
        return
    if path.is_file():
        yield path
    for child in sorted(path.iterdir()) if path.is_dir() else ():
        if not child.name.startswith(".") and child.name != "__pycache__":
            yield from files_in(child)
