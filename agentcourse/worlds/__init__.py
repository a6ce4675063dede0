"""Small worlds for an agent to act on."""

from agentcourse.worlds.kitchen import Kitchen
from agentcourse.worlds.shop import Shop

__all__ = ["Kitchen", "Shop"]
