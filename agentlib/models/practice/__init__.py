"""The offline stand-in: rules that match words, and understand nothing."""

from agentlib.models.practice.model import PracticeModel

__all__ = ["PracticeModel"]
