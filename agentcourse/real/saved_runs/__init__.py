"""Unedited runs of real models other than the lessons' own. A `note` says how each was made."""

from pathlib import Path

from agentlib.i18n import _

FOLDER = Path(__file__).parent


def recording(name: str) -> Path:
    """The file, for `Run.load` or `ReplayModel`."""
    paths = {path.stem: path for path in sorted(FOLDER.glob("*.json"))}
    if name not in paths:
        text = _("There is no recording called {name!r}. Choose from: {names}.")
        raise ValueError(text.format(name=name, names=", ".join(paths)))
    return paths[name]


def get_user_data(user_id: int) -> dict[str, object]:
    """Get a user by id."""
    return {"id": user_id, "name": {123: "Anna", 456: "Ben", 789: "Carla"}.get(user_id, "nobody")}
