"""Settings come from the environment, or else from the nearest `.env` file."""

import os
import re
from difflib import get_close_matches
from functools import lru_cache
from io import StringIO
from pathlib import Path

from dotenv import dotenv_values
from dotenv.parser import parse_stream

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
        content = path.read_text("utf-8-sig")
    except TooLarge as error:
        raise ModelError(str(error)) from None
    except UnicodeDecodeError:
        text = _("{path} is not UTF-8 (Windows often saves UTF-16). Save it again as UTF-8.")
        raise ModelError(text.format(path=path)) from None
    except OSError as error:
        text = _("{path} can't be read: {reason}.")
        raise ModelError(text.format(path=path, reason=error.strerror)) from None
    value, missed = _read(name, content)
    if missed:  # the line itself is not repeated: it may hold a key
        text = _(
            "Line {number} of {path} was not understood. In an editor, and not with PowerShell's "
            ">>, write {name}=... on a line of its own, in capitals and with any quotes closed."
        )
        raise ModelError(text.format(number=missed, path=path, name=name))
    return value


@lru_cache(32)
def _read(name: str, content: str) -> tuple[str, int]:
    """The value, and the number of the last line that names the setting, unless it sets it."""
    value = dotenv_values(stream=StringIO(content)).get(name)
    lines = [(n, line) for n, line in enumerate(content.split("\n"), 1) if _names(line, name)]
    for number, line in lines[-1:]:
        if value is None or not any(each.key == name for each in parse_stream(StringIO(line))):
            return "", number
    return (value or "").strip(), 0


def _names(line: str, name: str) -> bool:
    """Even slightly misspelt. A longer name, or a use of this one, is another program's setting."""
    if "\0" in line:  # UTF-16
        return name in line.replace("\0", "").upper()
    left, _equals, right = line.partition("#")[0].partition("=")
    words = [w for w in re.findall(r"[\w-]+", left.upper()) if w == name or name not in w]
    has_run_together = re.search(rf"\w{name}=", right)
    is_named = get_close_matches(name, words, cutoff=0.9) or has_run_together
    return bool(is_named) and (left.strip() == name or f"${{{name}}}" not in right)
