"""LangChain's `create_agent`, with a subclass of `BaseChatModel`."""

# The types are checked where the peers are not installed.
# mypy: disable-error-code="import-not-found", allow-subclassing-any

import asyncio
from inspect import iscoroutinefunction
from typing import Any, Self

from langchain.agents import create_agent
from langchain.messages import AIMessage, HumanMessage, ToolMessage
from langchain.tools import tool
from langchain_core.language_models import BaseChatModel
from langchain_core.messages.tool import default_tool_parser
from langchain_core.outputs import ChatGeneration, ChatResult

from .script import GOAL, Function, Given, Script


class Scripted(BaseChatModel):
    script: Script

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, tools: Any, **options: Any) -> Self:
        return self

    def _generate(self, messages: Any, *args: Any, **more: Any) -> ChatResult:
        reply = self.script.reply(messages)
        if isinstance(reply, str):
            message = AIMessage(reply)
        else:  # here the model parses the arguments, and sets the broken ones apart
            function = {"name": reply.tool, "arguments": reply.arguments}
            valid, invalid = default_tool_parser([{"id": reply.id, "function": function}])
            message = AIMessage("", tool_calls=valid, invalid_tool_calls=invalid)
        return ChatResult(generations=[ChatGeneration(message=message)])

    async def _agenerate(self, messages: Any, *args: Any, **more: Any) -> ChatResult:
        return self._generate(messages)  # the inherited method would pay for a thread


class Driver:
    def __init__(self, function: Function, script: Script, max_calls: int | None = None) -> None:
        # Its own limit, 9,999 steps at two a cycle, is above any `max_calls` asked for here.
        self.agent = create_agent(Scripted(script=script), [tool(function)])
        self.is_async = iscoroutinefunction(function)

    def run(self) -> object:
        return self._invoke([])

    def resume(self, interrupt: KeyboardInterrupt) -> object:
        try:
            history = self.agent.get_state({}).values["messages"]
        except ValueError:  # it has kept no state
            history = []
        return self._invoke(history)

    def read(self, messages: Any) -> Given:
        replies = [message for message in messages if isinstance(message, AIMessage)]
        return Given(
            sum(len(reply.tool_calls) + len(reply.invalid_tool_calls) for reply in replies),
            [message.text for message in messages if isinstance(message, ToolMessage)],
        )

    def _invoke(self, history: list[Any]) -> object:
        state = {"messages": [*history, HumanMessage(GOAL)]}
        if self.is_async:  # `invoke` can't run such a tool
            return asyncio.run(self.agent.ainvoke(state))["messages"][-1].text
        return self.agent.invoke(state)["messages"][-1].text
