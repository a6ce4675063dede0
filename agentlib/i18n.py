"""Text that learners read passes through `_()`, so that it can be translated."""

import gettext
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

SETTING = "AGENTLIB_LANG"
LOCALE = Path(__file__).with_name("locale")
# A program that we start needs these, or it would spell a folder with accents in another way.
LOCALE_VARIABLES = {"LANG", "LC_ALL", "LC_CTYPE", "LOCPATH", "PYTHONUTF8"}


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    """The packages' text is in one file, and each lesson's checks and quiz are in another."""
    catalogue = gettext.NullTranslations()
    for path in sorted((LOCALE / language).glob("LC_MESSAGES/*.mo")):
        with path.open("rb") as file:
            catalogue.add_fallback(gettext.GNUTranslations(file))
    return catalogue


def language() -> str:
    return os.environ.get(SETTING, "").strip()[:2].lower() or "en"


def languages() -> list[str]:
    return ["en", *sorted(path.name for path in LOCALE.iterdir())]


def set_language(code: str) -> None:
    """From here on, and in any program that this one starts."""
    if code not in languages():
        raise ValueError(
            _("Choose one of these languages: {codes}.").format(codes=", ".join(languages()))
        )
    os.environ[SETTING] = code


@contextmanager
def in_language(code: str) -> Iterator[None]:
    before = language()
    os.environ[SETTING] = code
    try:
        yield
    finally:
        os.environ[SETTING] = before


def N_(message: str) -> str:
    """Marks text for the catalogue where it is written. `_()` translates it where it is shown."""
    return message


def _(message: str) -> str:
    return _catalogue(language()).gettext(message)


def ngettext(singular: str, plural: str, count: float) -> str:
    """Like `_()`, in the form that goes with `count`. A fraction, such as 1.5, takes the plural."""
    whole = int(count) if count % 1 == 0 else 2
    return _catalogue(language()).ngettext(singular, plural, whole)
