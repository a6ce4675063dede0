"""OpenAI's two APIs, simulated inside this process, for the real `openai` SDK to talk to."""

from agentcourse.simulated_api.client import get_client, practice_client

__all__ = ["get_client", "practice_client"]
