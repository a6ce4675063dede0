"""Run somebody's own loop, and record it so that it can be drawn like any other run."""

from agentcourse.watching.watcher import watch

__all__ = ["watch"]
