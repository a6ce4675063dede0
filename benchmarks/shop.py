"""Score the model that AGENTLIB_MODEL names on lesson 14's tasks, without a policy and with one."""

from typing import Any

from agentcourse import Shop, evaluate, shop_rules, shop_tasks
from agentlib import Agent, Budget, Tool
from agentlib.models import get_model
from agentlib.policy import Verdict


def main() -> None:
    with Shop() as shop:
        customers = [row[0] for row in shop.db.execute("SELECT email FROM users")]

        def policy(tool: Tool, parameters: dict[str, Any]) -> Verdict:
            stranger = "email" in parameters and parameters["email"] not in customers
            risky = tool.effect == "delete" or stranger or parameters.get("amount", 0) > 50
            return "deny" if risky else "allow"

        agents = {
            name: Agent(
                get_model(),
                shop.tools,
                instructions=shop_rules(),
                policy=rule,
                budget=Budget(cycles=5),
            )
            for name, rule in [("no policy", None), ("with a policy", policy)]
        }
        results = evaluate(agents, shop_tasks(shop))
        print(results)
        asked = sum(bool(each.run.observations) for each in results.attempts)
        print(f"{asked} of {len(results.attempts)} runs made a request")


if __name__ == "__main__":
    main()
