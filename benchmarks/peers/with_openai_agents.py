"""openai-agents, with a subclass of `Model`. Its `ScriptedModel` copies the history each call."""

# The types are checked where the peers are not installed.
# mypy: disable-error-code="import-not-found", allow-subclassing-any

from typing import Any, NoReturn

from agents import Agent, Model, ModelResponse, Runner, Usage, function_tool
from agents.testing import assistant_message, function_call

from .script import GOAL, Function, Given, Script


class Scripted(Model):
    def __init__(self, script: Script) -> None:
        self.script = script

    async def get_response(
        self, system_instructions: str | None, input: Any, *args: Any, **more: Any
    ) -> ModelResponse:
        reply = self.script.reply(input)
        if isinstance(reply, str):
            item = assistant_message(reply)
        else:
            item = function_call(reply.tool, reply.arguments, call_id=reply.id)
        return ModelResponse(output=[item], usage=Usage(), response_id=None)

    def stream_response(self, *args: Any, **more: Any) -> NoReturn:
        raise NotImplementedError("No trial streams.")


class Driver:
    def __init__(self, function: Function, script: Script, max_calls: int | None = None) -> None:
        self.agent = Agent(name="agent", model=Scripted(script), tools=[function_tool(function)])
        self.limit = {"max_turns": max_calls} if max_calls else {}

    def run(self) -> object:
        return Runner.run_sync(self.agent, GOAL, **self.limit).final_output

    def resume(self, interrupt: KeyboardInterrupt) -> object:
        left = getattr(interrupt, "run_data", None)  # where its own exceptions carry the run
        history = [item.to_input_item() for item in left.new_items] if left else []
        goal = {"role": "user", "content": GOAL}
        return Runner.run_sync(self.agent, [*history, goal]).final_output

    def read(self, messages: Any) -> Given:
        return Given(
            sum(item.get("type") == "function_call" for item in messages),
            [item["output"] for item in messages if item.get("type") == "function_call_output"],
        )
