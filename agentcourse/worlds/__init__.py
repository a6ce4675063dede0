"""Small worlds for an agent to act on."""

from agentcourse.worlds.kitchen import Kitchen

__all__ = ["Kitchen"]
