"""Text that learners read passes through `_()`, so that it can be translated."""

import gettext
import os
from functools import cache
from pathlib import Path


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    folder = Path(__file__).parent / "locale"
    return gettext.translation("agentcourse", folder, [language], fallback=True)


def N_(message: str) -> str:
    """Marks text for the catalogue where it is written. `_()` translates it where it is shown."""
    return message


def _(message: str) -> str:
    return _catalogue(os.environ.get("AGENTLIB_LANG", "en")).gettext(message)
