"""The loop from lesson 05."""

from agentlib import describe, execute


def run_agent(model, tools, goal, max_cycles=10):
    messages = [{"role": "user", "content": goal}]
    for _ in range(max_cycles):
        reply = model(messages, describe(tools))
        messages.append(reply)
        if reply["done"]:
            return reply["content"]
        for request in reply["requests"]:
            observation = execute(request, tools)
            messages.append({"role": "tool", "id": request["id"], "content": observation.text})
    return None
