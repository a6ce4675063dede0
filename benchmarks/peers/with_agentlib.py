"""agentlib, where a model is any callable."""

from typing import Any

from agentlib import Agent, Budget, tool
from agentlib.messages import Message, Reply, Request, Spec
from agentlib.models.wire import read_arguments

from .script import GOAL, Function, Given, Script


class Driver:
    def __init__(self, function: Function, script: Script, max_calls: int | None = None) -> None:
        def model(messages: list[Message], specs: list[Spec]) -> Reply:
            reply = script.reply(messages)
            if isinstance(reply, str):
                return {"role": "assistant", "content": reply, "requests": [], "done": True}
            parameters = read_arguments(reply.arguments)  # here the model parses them
            request = Request(id=reply.id, tool=reply.tool, parameters=parameters)
            return {"role": "assistant", "content": "", "requests": [request], "done": False}

        budget = Budget(cycles=max_calls) if max_calls else Budget()
        self.agent = Agent(model, [tool(function)], budget=budget)

    def run(self) -> object:
        return self.agent.run(GOAL).answer

    def resume(self, interrupt: KeyboardInterrupt) -> object:
        left = self.agent.last_run
        return self.agent.run(GOAL, history=left.messages if left else []).answer

    def read(self, messages: Any) -> Given:
        return Given(
            sum(len(message.get("requests", [])) for message in messages),
            [message["content"] for message in messages if message["role"] == "tool"],
        )
