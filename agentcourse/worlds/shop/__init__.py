"""A support desk, on real parts: SQLite, an HTTP API, files and mail. Nothing leaves its folder."""

from agentcourse.worlds.shop.shop import Shop

__all__ = ["Shop"]
