"""Make the recordings that the lessons replay. Needs the `local` extra.

python -m scripts.record

Another version of a model may write something else. The lessons' prose names these outcomes, so
read them again afterwards.
"""

from importlib.metadata import version

from agentcourse.recordings import FOLDER, get_user_data
from agentlib import Agent, Budget
from agentlib.models import get_model

GOALS = {
    "success": ("1.7B", "Who is user 123?"),
    "invented-tool": ("1.7B", "Get user 123, then get their orders."),
    "invented-argument": ("1.7B", "What is Anna's id?"),
    "broken-json": ("1.7B", "List all the users."),
    "invented-result": ("360M", "What is the name of user 456?"),
}


def main() -> None:
    for name, (size, goal) in GOALS.items():
        model = get_model(f"local:HuggingFaceTB/SmolLM2-{size}-Instruct")
        run = Agent(model, [get_user_data], budget=Budget(cycles=4)).run(goal)
        run.note = (
            f"Made by `python -m scripts.record`: PromptedModel on transformers "
            f"{version('transformers')}, greedy decoding, 32-bit floats, at most 4 cycles. "
            "The goal was picked for the outcome that it gives. Nothing was edited."
        )
        run.save(FOLDER / f"{name}.json")
        print(name, run)


if __name__ == "__main__":
    main()
