"""Who can play the model. Each has a short key, so that a choice can be written down."""

from agentcourse.demo.scenarios import Scenario
from agentcourse.real import large_model, real_model
from agentcourse.real.large import LargeModel
from agentlib.i18n import _
from agentlib.messages import Model, ModelError
from agentlib.models import PracticeModel, ReplayModel, get_model
from agentlib.models.local import LocalModel
from agentlib.models.local.loading import is_granite_installed, is_live_off
from agentlib.support.replies import model_label

PREPARED, AUDIENCE = "prepared", "audience"


def titles() -> dict[str, str]:
    return {
        PREPARED: _("Model: as prepared"),
        "real": _("the small model"),
        "large": _("the large model"),
        "practice": _("the practice model"),
        "configured": _("the configured model"),
        AUDIENCE: _("the audience"),
    }


def model(key: str, scenario: Scenario) -> Model:
    """The configured one is looked up each time, so `.env` can be mended in mid-talk."""
    match key:
        case "real":
            return real_model()
        case "large":
            return large_model()
        case "practice":
            return PracticeModel()
        case "configured":
            return get_model()
        case "prepared":
            return scenario.model
    raise ModelError(_("The audience has not replied yet."))


def at_hand(key: str, scenario: Scenario) -> Model | None:
    """None for the audience, and for a bad setting, which is to fail on the stage."""
    try:
        return model(key, scenario)
    except ModelError:
        return None


def label(key: str, scenario: Scenario) -> str:
    found = at_hand(key, scenario)
    return model_label(found) if found else titles()[key]


def stand_ins() -> list[str]:
    """Who can go on from any point. A recording can't, so the small model must run live."""
    try:
        is_live = is_granite_installed() and not is_live_off()
    except ModelError:  # a fault in .env
        is_live = False
    return ["real", "practice", AUDIENCE] if is_live else ["practice", AUDIENCE]


def is_free(key: str, scenario: Scenario) -> bool:
    """Any server may charge for a reply."""
    free = LargeModel | LocalModel | PracticeModel | ReplayModel
    return isinstance(at_hand(key, scenario), free)
