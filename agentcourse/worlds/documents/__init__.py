"""The shop's handbook: a folder of text files for each language, for an agent to search."""

from pathlib import Path

from agentlib.i18n import language


def handbook() -> Path:
    """The folder in the current language, or else in English. It is the package's: only read it.

    Each `.txt` file is in UTF-8, with a blank line between its paragraphs.
    """
    folder = Path(__file__).with_name(language())
    return folder if folder.is_dir() else folder.with_name("en")
