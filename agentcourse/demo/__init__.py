"""The instructor's page: every control for a live demo, and no code."""

from agentcourse.demo.page import Demo

__all__ = ["Demo"]
