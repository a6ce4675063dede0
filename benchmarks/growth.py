"""How a run's memory, its saved file and its static picture grow with its length."""

import tracemalloc
from pathlib import Path
from tempfile import TemporaryDirectory

from agentlib import Agent, Budget, Run, tool
from agentlib.messages import Message, Reply, Request, Spec
from agentlib.views.picture import static_forms


@tool
def get_user_data(user_id: int) -> dict[str, object]:
    """Get a user by id."""
    return {"id": user_id, "name": "Anna"}


def run_of(cycles: int) -> Run:
    """One request in every cycle but the last, which finishes."""

    def counting_model(messages: list[Message], specs: list[Spec]) -> Reply:
        cycle = len(messages) // 2 + 1
        request = Request(id="", tool="get_user_data", parameters={"user_id": cycle})
        if cycle < cycles:
            return Reply(role="assistant", content="", requests=[request], done=False)
        return Reply(role="assistant", content="That is everybody.", requests=[], done=True)

    return Agent(counting_model, [get_user_data], budget=Budget(cycles=None)).run("List the users.")


def main() -> None:
    run_of(2)  # what is loaded once is no part of a run
    print("cycles   peak memory   saved file   static picture   (kB)")
    for cycles in (10, 100, 1_000, 10_000):
        tracemalloc.start()
        run = run_of(cycles)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        with TemporaryDirectory() as folder:
            run.save(path := Path(folder, "run.json"))
            saved = path.stat().st_size
        picture = sum(len(form.encode()) for form in static_forms(run).values())
        print(f"{cycles:6}{peak / 1000:14.0f}{saved / 1000:13.0f}{picture / 1000:17.0f}")


if __name__ == "__main__":
    main()
