"""What a lecturer's files can get wrong."""

from collections.abc import Iterable
from difflib import get_close_matches

from agentlib.i18n import _


class ClassError(ValueError):
    """Its message names the file and the way out, so it needs no traceback."""


def did_you_mean(given: object, known: Iterable[str], likeness: float = 0) -> str:
    spelled = {each.casefold(): each for each in known}
    near = get_close_matches(str(given).casefold(), spelled, 1, likeness)
    return _('Did you mean "{nearest}"?').format(nearest=spelled[near[0]]) if near else ""
