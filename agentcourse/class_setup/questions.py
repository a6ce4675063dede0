"""A quiz question, the course's or a lecturer's."""

from typing import NamedTuple

from agentlib.i18n import _


class Option(NamedTuple):
    text: str
    why: str


class Question:
    def __init__(self, id: str, ask: str, place: int, options: list[list[str]]) -> None:
        self.id, self.text = id, ask
        self.right, *self.options = [Option(*option) for option in options]
        self.options.insert(place - 1, self.right)

    def explain(self, option: Option) -> str:
        return f"{_('✓ Right.') if option is self.right else _('✕ Not so.')} {_(option.why)}"
