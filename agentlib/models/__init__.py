"""Models. Each is a callable, `reply = model(messages, specs)`, and none ever gets a function."""

from agentlib.models.choose import get_model
from agentlib.models.local import LocalModel
from agentlib.models.practice import PracticeModel
from agentlib.models.prompted import PromptedModel
from agentlib.models.replay import ReplayModel
from agentlib.models.scripted import ScriptedModel
from agentlib.models.served.chat import ChatModel
from agentlib.models.served.responses import ResponsesModel
from agentlib.models.streaming import listening

__all__ = [
    "ChatModel",
    "LocalModel",
    "PracticeModel",
    "PromptedModel",
    "ReplayModel",
    "ResponsesModel",
    "ScriptedModel",
    "get_model",
    "listening",
]
