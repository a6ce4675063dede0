"""smolagents, with a subclass of `Model`. `ToolCallingAgent` is its agent for JSON requests."""

# The types are checked where the peers are not installed.
# mypy: disable-error-code="import-not-found", allow-subclassing-any

import json
from typing import Any

from smolagents import ChatMessage, LogLevel, MessageRole, Model, ToolCallingAgent, tool
from smolagents.models import ChatMessageToolCall, ChatMessageToolCallFunction

from .script import GOAL, Function, Given, Request, Script


class Scripted(Model):
    def __init__(self, script: Script) -> None:
        super().__init__(model_id="scripted")
        self.script = script

    def generate(self, messages: list[ChatMessage], **options: Any) -> ChatMessage:
        reply = self.script.reply(messages)
        if isinstance(reply, str):  # here an answer is a request too
            reply = Request("answer", "final_answer", json.dumps({"answer": reply}))
        function = ChatMessageToolCallFunction(name=reply.tool, arguments=reply.arguments)
        call = ChatMessageToolCall(id=reply.id, type="function", function=function)
        return ChatMessage(role=MessageRole.ASSISTANT, tool_calls=[call])


class Driver:
    def __init__(self, function: Function, script: Script, max_calls: int | None = None) -> None:
        limit = {"max_steps": max_calls} if max_calls else {}
        self.agent = ToolCallingAgent(
            [tool(function)], Scripted(script), verbosity_level=LogLevel.OFF, **limit
        )

    def run(self) -> object:
        return self.agent.run(GOAL)

    def resume(self, interrupt: KeyboardInterrupt) -> object:
        return self.agent.run(GOAL, reset=False)

    def read(self, messages: Any) -> Given:
        return Given(
            sum(message.role == MessageRole.TOOL_CALL for message in messages),
            [m.content[0]["text"] for m in messages if m.role == MessageRole.TOOL_RESPONSE],
        )
