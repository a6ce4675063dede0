"""The five libraries. Naming one doesn't import it."""

from importlib import import_module, metadata
from typing import NamedTuple

from .script import Driver


class Library(NamedTuple):
    module: str
    imports: str  # the agent and the decorator, the latter under the name `tool`
    styles: tuple[str, ...] = ("sync", "async")  # the kinds of tool that are worth timing


OURS = "agentlib"
LIBRARIES = {
    OURS: Library("with_agentlib", "from agentlib import Agent, tool", ("sync",)),
    "smolagents": Library(
        "with_smolagents", "from smolagents import ToolCallingAgent, tool", ("sync",)
    ),
    "pydantic-ai-slim": Library("with_pydantic_ai", "from pydantic_ai import Agent, Tool as tool"),
    "openai-agents": Library(
        "with_openai_agents", "from agents import Agent, Runner, function_tool as tool"
    ),
    "langchain": Library(
        "with_langchain",
        "from langchain.agents import create_agent; from langchain.tools import tool",
    ),
}


def driver_of(name: str) -> type[Driver]:
    driver: type[Driver] = import_module(f".{LIBRARIES[name].module}", __package__).Driver
    return driver


def labels() -> list[str]:
    """Each library's name and version. agentlib is the one in this repository."""
    try:
        return [name if name == OURS else f"{name} {metadata.version(name)}" for name in LIBRARIES]
    except metadata.PackageNotFoundError as missing:
        raise SystemExit(
            f"{missing.name} is not installed. In an environment of its own, run: "
            "pip install -r benchmarks/peers/requirements.txt"
        ) from None
