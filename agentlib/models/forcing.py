"""What `tool_choice` means, to any model: "auto", "none", "required", or the name of a tool."""

from typing import Any, NamedTuple, Self

from agentlib.i18n import _
from agentlib.messages import ModelError, Spec
from agentlib.models.wire import dicts_in, function_of

WORDS = ("auto", "none", "required")


class Choice(NamedTuple):
    """What a server was asked to keep to."""

    must_ask: bool
    only: list[str] | None  # by their names on the wire. None allows any.

    @classmethod
    def of(cls, sent: Any) -> Self:
        """From `tool_choice` in either API's form."""
        if not isinstance(sent, dict):
            return cls(sent == "required", [] if sent == "none" else None)
        rule = sent.get("allowed_tools", sent)
        named = dicts_in(rule.get("tools", sent if sent.get("type") == "function" else []))
        only = [str(function_of(tool).get("name")) for tool in named]
        return cls(bool(only) and rule.get("mode") != "auto", only or None)

    def allows(self, name: str) -> bool:
        return self.only is None or name in self.only


def check_choice(choice: object) -> None:
    if not (isinstance(choice, str) and choice):
        raise ModelError(_('`tool_choice` is "auto", "none", "required" or the name of a tool.'))


def forced_names(choice: str, specs: list[Spec]) -> list[str]:
    """The reply must ask for one of these tools. An empty list means that it need not ask."""
    names = [spec["name"] for spec in specs]
    if choice in ("auto", "none"):
        return []
    if not names:
        text = _('tool_choice="{choice}" forces a request, but the model was given no tools.')
        raise ModelError(text.format(choice=choice))
    if choice == "required":
        return names
    if choice not in names:
        text = _('tool_choice="{choice}" names no tool in the list. Choose from: {names}.')
        raise ModelError(text.format(choice=choice, names=", ".join([*names, *WORDS])))
    return [choice]
