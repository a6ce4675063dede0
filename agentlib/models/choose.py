"""One setting, AGENTLIB_MODEL, names the model."""

from typing import Any

from agentlib.i18n import _
from agentlib.messages import Model, ModelError
from agentlib.models.local import GRANITE, LocalModel, tab
from agentlib.models.local.eight_bits import is_ready
from agentlib.models.local.loading import is_live_off, require_engine
from agentlib.models.practice import PracticeModel
from agentlib.models.practice.forced import ForcedPracticeModel
from agentlib.models.served.chat import ChatModel
from agentlib.models.served.connection import connect_to_ollama
from agentlib.models.served.ollama import OllamaModel
from agentlib.models.served.responses import ResponsesModel
from agentlib.models.settings import setting

# Neither needs `stream`: a local model always passes its text on, and rules have theirs at once.
# Rules draw nothing by chance either, so a temperature and a seed leave them as they are.
PRACTICE_OPTIONS = ("stream", "temperature", "seed", "tool_choice")
LOCAL_OPTIONS = (*PRACTICE_OPTIONS, "max_tokens", "bits")


def get_model(choice: str | None = None, **options: Any) -> Model:
    """The model that AGENTLIB_MODEL names, or `choice`. It never falls back to another."""
    choice = choice or setting("AGENTLIB_MODEL") or _default()
    kind, _colon, name = (part.strip() for part in choice.partition(":"))
    match kind.lower(), bool(name):
        case "practice", False:
            forced = _usable(options, PRACTICE_OPTIONS, "practice").get("tool_choice", "auto")
            return PracticeModel() if forced == "auto" else ForcedPracticeModel(forced)
        case "local", True:
            model = LocalModel(name, **_usable(options, LOCAL_OPTIONS, f"local:{name}"))
            require_engine(name, model.bits)
            return model
        case "ollama", True:
            return OllamaModel(name, connect_to_ollama(), **options)
        case "chat", True if not setting("OPENAI_BASE_URL"):
            raise ModelError(_("chat: needs the server's address. Set OPENAI_BASE_URL in .env."))
        case "chat", True:
            return ChatModel(name, **options)
        case "openai", True:
            return ResponsesModel(name, **options)
    # The value is not repeated in full: people paste keys into the wrong line.
    raise ModelError(
        _(
            'AGENTLIB_MODEL starts with "{start}", which names no model. Use practice, '
            "local:NAME, ollama:NAME, openai:NAME or chat:NAME."
        ).format(start=choice[:7])
    )


def _default() -> str:
    """At home, the click that installs Granite writes it into .env. The site has no such file."""
    return f"local:{GRANITE}" if tab.IS_HERE and not is_live_off() and is_ready() else "practice"


def _usable(options: dict[str, Any], known: tuple[str, ...], model: str) -> dict[str, Any]:
    """For a model in this process. As for a server, an option of None is one that wasn't given."""
    given = {name: value for name, value in options.items() if value is not None}
    for name in given:
        if name not in known:
            text = _("The model `{model}` can't honour `{option}`. Its options are: {names}.")
            raise ModelError(text.format(model=model, option=name, names=", ".join(known)))
    return {name: value for name, value in given.items() if name != "stream"}
