"""What teaches: everything in the course that an agent itself has no need of."""

from agentcourse.watching import watch

__all__ = ["watch"]
