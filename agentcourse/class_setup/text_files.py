"""A lecturer's file, as an editor or a spreadsheet saved it."""

from pathlib import Path

from agentcourse.class_setup.errors import ClassError
from agentlib.i18n import _
from agentlib.limits import TooLarge, read_bytes


def read_text(path: Path) -> str:
    from bs4 import UnicodeDammit  # slow to load

    return UnicodeDammit(content_of(path), user_encodings=["utf-8", "cp1252"]).unicode_markup or ""


def content_of(path: Path) -> bytes:
    try:
        return read_bytes(path)
    except TooLarge as error:
        raise ClassError(str(error)) from None
    except OSError as error:
        text = _("{path} can't be read: {reason}.")
        raise ClassError(text.format(path=path, reason=error.strerror)) from None
