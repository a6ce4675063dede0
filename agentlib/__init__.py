"""A small agent library, written to be read. Start with `loop.py`.

The model only writes text. The system around it checks, acts and reports back.
"""

from agentlib.budget import Budget
from agentlib.execution import Observation, execute
from agentlib.loop import Agent
from agentlib.messages import ModelError
from agentlib.policy import by_effect
from agentlib.run import Event, Run
from agentlib.tools import Tool, ToolError, describe, tool

__all__ = [
    "Agent",
    "Budget",
    "Event",
    "ModelError",
    "Observation",
    "Run",
    "Tool",
    "ToolError",
    "by_effect",
    "describe",
    "execute",
    "tool",
]
