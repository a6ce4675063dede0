"""pydantic-ai, with a subclass of `Model`. Its `FunctionModel` scans the history at each call."""

# The types are checked where the peers are not installed.
# mypy: disable-error-code="import-not-found", allow-subclassing-any

from typing import Any

from pydantic_ai import (
    Agent,
    ModelMessage,
    ModelResponse,
    RetryPromptPart,
    RunCancelled,
    TextPart,
    Tool,
    ToolCallPart,
    ToolReturnPart,
    UsageLimits,
)
from pydantic_ai.models import Model

from .script import GOAL, Function, Given, Script


class Scripted(Model):
    model_name = system = "scripted"

    def __init__(self, script: Script) -> None:
        super().__init__()
        self.script = script

    async def request(self, messages: list[ModelMessage], *args: Any, **more: Any) -> ModelResponse:
        reply = self.script.reply(messages)
        if isinstance(reply, str):
            return ModelResponse([TextPart(reply)])
        return ModelResponse([ToolCallPart(reply.tool, reply.arguments, reply.id)])


class Driver:
    def __init__(self, function: Function, script: Script, max_calls: int | None = None) -> None:
        # Without a name, the first run would look for one in the caller's frame.
        self.agent = Agent(Scripted(script), name="agent", tools=[Tool(function)])
        self.limits = UsageLimits(request_limit=max_calls) if max_calls else None

    def run(self) -> object:
        return self.agent.run_sync(GOAL, usage_limits=self.limits).output

    def resume(self, interrupt: KeyboardInterrupt) -> object:
        left = RunCancelled.from_cancellation(interrupt)
        return self.agent.run_sync(GOAL, message_history=left and left.all_messages()).output

    def read(self, messages: Any) -> Given:
        parts = [part for message in messages for part in message.parts]
        return Given(
            sum(isinstance(part, ToolCallPart) for part in parts),
            [str(p.content) for p in parts if isinstance(p, ToolReturnPart | RetryPromptPart)],
        )
