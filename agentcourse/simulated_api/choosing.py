"""`tool_choice`, from the server's side."""

from dataclasses import replace

from agentcourse.simulated_api import rules
from agentcourse.simulated_api.rules import Body, Refused, need
from agentlib.i18n import _
from agentlib.messages import Message, Model, ModelError, Reply, Spec
from agentlib.models import LocalModel, PracticeModel
from agentlib.models.forcing import forced_names
from agentlib.models.practice.forced import ForcedPracticeModel
from agentlib.support.replies import model_label


def choice_in(body: Body, specs: list[Spec]) -> str:
    """One of the three words, or a tool's name."""
    given = body.get("tool_choice")
    if not isinstance(given, dict):
        choice: str = given or "auto"
    elif given.get("type") == "allowed_tools":
        raise rules.not_simulated("allowed_tools")
    else:
        rules.type_of(given, place := "tool_choice", "function")
        if "messages" in body:  # Chat has the name one level further in
            given, place = need(given, "function", dict, place), "tool_choice.function"
        choice = rules.name_of(given, place)
        if choice not in [spec["name"] for spec in specs]:
            text = _("'tool_choice' names '{name}', which is not in 'tools'.")
            raise Refused(text.format(name=choice), "tool_choice")
    if choice == "required" and not specs:
        text = _("'{key}' is allowed only beside 'tools'.")
        raise Refused(text.format(key="tool_choice"), "tool_choice")
    return choice


def held_to(choice: str, model: Model, specs: list[Spec]) -> tuple[Model, list[Spec]]:
    """The model that keeps to this choice, and the tools to offer it."""
    if choice == "auto" or not specs:
        return model, specs
    if isinstance(model, LocalModel):
        return replace(model, tool_choice=choice), specs
    if choice == "none":
        return model, []
    if isinstance(model, PracticeModel):
        return ForcedPracticeModel(choice, model.mistakes), specs
    names = forced_names(choice, specs)

    def checked(messages: list[Message], offered: list[Spec]) -> Reply:
        """Any other model can only be asked. If it doesn't comply, that is not passed off."""
        reply = model(messages, offered)
        if not (reply["requests"] and reply["requests"][0]["tool"] in names):
            text = _("{model} did not follow 'tool_choice', and this simulation can't force it.")
            raise ModelError(text.format(model=model_label(model)))
        return reply

    vars(checked)["label"] = model_label(model)
    return checked, [spec for spec in specs if spec["name"] in names]
