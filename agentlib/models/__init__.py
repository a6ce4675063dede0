"""Models. Each is a callable, `reply = model(messages, specs)`, and none ever gets a function."""

from agentlib.models.scripted import ScriptedModel

__all__ = ["ScriptedModel"]
