"""Score the practice model on goals of the kind that beginners invent.

    python -m benchmarks.beginners [--misses]

A task counts if the run makes exactly the expected calls, and its answer holds the expected text.
"""

import runpy
from pathlib import Path
from typing import Any

import click

from agentlib import Agent, Run
from agentlib.models import PracticeModel
from agentlib.tools import by_name

Task = dict[str, Any]
TASKS = Path(__file__).parent / "tasks/beginners.py"


def same(given: Any, expected: Any) -> bool:
    if isinstance(expected, set):  # any one of these
        return any(same(given, option) for option in expected)
    if isinstance(given, str) and isinstance(expected, str):
        return given.replace(" ", "").lower() == expected.replace(" ", "").lower()
    if isinstance(given, list) and isinstance(expected, list):
        return len(given) == len(expected) and all(map(same, given, expected))
    return bool(given == expected)


def solved(task: Task, run: Run) -> bool:
    if run.answer is None or any(each.status != "ok" for each in run.observations):
        return False
    tools = by_name(task["tools"])
    made = [
        (each.request["tool"], tools[each.request["tool"]].convert(parameters))
        for each in run.observations
        if isinstance(parameters := each.request["parameters"], dict)
    ]
    for tool, expected in task["calls"]:
        for name, given in made:
            if name == tool and all(same(given.get(k), v) for k, v in expected.items()):
                made.remove((name, given))
                break
        else:
            return False
    return not made and all(text.lower() in run.answer.lower() for text in task["answer"])


@click.command(help=__doc__)
@click.option("--misses", is_flag=True, help="Show them. The set is then no longer unseen.")
def main(misses: bool) -> None:
    tasks, count = runpy.run_path(str(TASKS))["TASKS"], 0
    for task in tasks:
        run = Agent(PracticeModel(), task["tools"]).run(task["goal"])
        count += (right := solved(task, run))
        if misses and not right:
            made = [(o.request["tool"], o.request["parameters"]) for o in run.observations]
            click.echo(f"{task['goal']}\n  wanted {task['calls']}\n  made   {made}")
            click.echo(f"  said   {run.answer}")
    click.echo(f"{count} of {len(tasks)}  {count / len(tasks):.1%}")


if __name__ == "__main__":
    main()
