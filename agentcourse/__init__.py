"""What teaches: everything in the course that an agent itself has no need of."""

from agentcourse.watching import watch
from agentcourse.worlds import Kitchen

__all__ = ["Kitchen", "watch"]
