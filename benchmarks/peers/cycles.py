"""Time one library's loop. `speed.py` runs this with a library, a style, cycles and runs."""

import gc
import json
import sys
import time

from .libraries import driver_of
from .script import ANSWER, Script

WARM_UP = 10  # cycles
PATIENCE = 15  # seconds of timing, after which no further run starts

looked_up: list[int] = []


def look_up(number: int) -> str:
    """Look up an item.

    Args:
        number: The item's number.
    """
    looked_up.append(number)
    return f"item {number}"


async def look_up_async(number: int) -> str:
    """Look up an item.

    Args:
        number: The item's number.
    """
    looked_up.append(number)
    return f"item {number}"


def seconds_per_cycle(name: str, style: str, cycles: int) -> float:
    """A cycle is a request and its tool. The start of the run and its answer are shared out."""
    function = {"sync": look_up, "async": look_up_async}[style]
    script = Script()
    driver = driver_of(name)(function, script, max_calls=max(cycles, WARM_UP) + 1)

    def timed(count: int) -> float:
        script.load((function.__name__, json.dumps({"number": n})) for n in range(count))
        looked_up.clear()
        gc.collect()
        start = time.perf_counter()
        answer = driver.run()
        seconds = time.perf_counter() - start
        results = driver.read(script.given).observations
        if looked_up != list(range(count)) or len(results) != count or answer != ANSWER:
            raise SystemExit(
                f"{name} ran its tool {len(looked_up)} times of {count}, "
                f"gave the model {len(results)} results, and answered {answer!r}."
            )
        return seconds

    timed(WARM_UP)  # on the same agent, so that what it builds lazily isn't timed
    return timed(cycles) / cycles


def sample(name: str, style: str, cycles: int, runs: int) -> list[float]:
    times: list[float] = []
    while len(times) < runs and sum(times) * cycles < PATIENCE:
        times.append(seconds_per_cycle(name, style, cycles))
    return times


if __name__ == "__main__":
    name, style, cycles, runs = sys.argv[1:]
    print(json.dumps(sample(name, style, int(cycles), int(runs))))
