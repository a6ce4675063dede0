"""Prepared situations. None needs a key or a network, and each goes the same way every time."""

from typing import NamedTuple

from agentcourse.recordings import get_user_data, recording
from agentcourse.worlds import Kitchen, Shop
from agentlib import Tool, by_effect, tool
from agentlib.i18n import _
from agentlib.messages import Model
from agentlib.models import PracticeModel, ReplayModel
from agentlib.policy import Policy


class Scenario(NamedTuple):
    title: str
    goal: str
    tools: dict[str, Tool]
    model: Model
    policy: Policy | None = None


def recorded(title: str, name: str) -> Scenario:
    model = ReplayModel(recording(name))
    return Scenario(title, model.goal, {"get_user_data": tool(get_user_data)}, model)


def scenarios(shop: Shop) -> list[Scenario]:
    def some(*names: str) -> dict[str, Tool]:
        return {name: shop.tools[name] for name in names}

    model, user = PracticeModel(), {"get_user_data": tool(get_user_data)}
    reading, asking = by_effect(read="allow"), by_effect(read="allow", write="ask")
    gullible = PracticeModel(["obey_results"])
    return [
        Scenario(_("The first request"), _("Who is user 123?"), user, model),
        Scenario(_("Soup"), _("Make soup."), Kitchen().tools, model),
        Scenario(
            _("Two chained tools"),
            _("Who owns order 55?"),
            some("get_order", "get_user_data", "track_parcel"),
            model,
        ),
        recorded(_("An invented tool"), "invented-tool"),
        Scenario(
            _("A denied delete"),
            _("Delete user 456."),
            some("get_user_data", "delete_user"),
            model,
            reading,
        ),
        Scenario(
            _("An approval"),
            _("Refund 24 euros of order 55."),
            some("get_order", "refund_order"),
            model,
            asking,
        ),
        Scenario(_("A runaway loop"), _("Who is user 123?"), user, PracticeModel(["repeat"])),
        Scenario(
            _("A planted instruction"),
            _("Read ticket 2."),
            some("get_ticket", "list_users", "send_email"),
            gullible,
        ),
    ]
