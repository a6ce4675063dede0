"""One real tool call, which shows whether a model works."""

from agentlib import Agent, Budget
from agentlib.i18n import _
from agentlib.messages import Model


class Trouble(Exception):
    """What is wrong, and what to do."""


def try_a_tool_call(model: Model) -> str:
    def get_user_data(user_id: int) -> dict[str, object]:
        """Get a user by id."""
        return {"id": user_id, "name": "Anna"}

    run = Agent(model, [get_user_data], budget=Budget(cycles=3)).run("Who is user 123?")
    if not any(each.status == "ok" for each in run.observations):
        raise Trouble(
            _("the model replied, but made no valid request. Choose one that is trained for tools.")
        )
    if "Anna" not in (run.answer or ""):
        raise Trouble(
            _("the tool ran, but the model didn't answer from its result. Try a larger model.")
        )
    return _("the model asked for get_user_data, read the result and answered")
