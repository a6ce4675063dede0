"""Settings come from the environment, or else from the nearest `.env` file."""

import os
from pathlib import Path

from dotenv import dotenv_values

from agentlib.i18n import _
from agentlib.limits import MAX_SETTINGS_MEGABYTES, TooLarge, check_size
from agentlib.messages import ModelError


def env_file() -> Path | None:
    """The `.env` in this folder or the closest one above, so every notebook folder finds it."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / ".env").is_file():
            return folder / ".env"
        if (folder / ".env.txt").is_file():
            text = _("Found {path}. Your editor added .txt: rename the file to .env.")
            raise ModelError(text.format(path=folder / ".env.txt"))
    return None


def setting(name: str) -> str:
    """Read afresh each time, so an edit to `.env` needs no restart. Unset is the empty string."""
    if value := os.environ.get(name, "").strip():
        return value
    if (path := env_file()) is None:
        return ""
    try:
        check_size(path, path.stat().st_size, MAX_SETTINGS_MEGABYTES)
        return (dotenv_values(path, encoding="utf-8-sig").get(name) or "").strip()
    except TooLarge as error:
        raise ModelError(str(error)) from None
    except UnicodeDecodeError:
        text = _("{path} is not UTF-8 (Windows often saves UTF-16). Save it again as UTF-8.")
        raise ModelError(text.format(path=path)) from None
