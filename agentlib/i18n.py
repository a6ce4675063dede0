"""Text that learners read passes through `_()`, so that it can be translated."""

import gettext
import os
from functools import cache
from pathlib import Path

LOCALE = Path(__file__).with_name("locale")
# A program that we start needs these, or it would spell a folder with accents in another way.
LOCALE_VARIABLES = {"LANG", "LC_ALL", "LC_CTYPE", "LOCPATH", "PYTHONUTF8"}


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    return gettext.translation("agentcourse", LOCALE, [language], fallback=True)


def language() -> str:
    return os.environ.get("AGENTLIB_LANG", "").strip()[:2].lower() or "en"


def languages() -> list[str]:
    return ["en", *sorted(path.name for path in LOCALE.iterdir())]


def set_language(code: str) -> None:
    """From here on, and in any program that this one starts."""
    if code not in languages():
        raise ValueError(
            _("Choose one of these languages: {codes}.").format(codes=", ".join(languages()))
        )
    os.environ["AGENTLIB_LANG"] = code


def N_(message: str) -> str:
    """Marks text for the catalogue where it is written. `_()` translates it where it is shown."""
    return message


def _(message: str) -> str:
    return _catalogue(language()).gettext(message)
