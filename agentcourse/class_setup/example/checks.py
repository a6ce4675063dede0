"""The checks of your own exercises. Learners get this file, so keep solutions out of it."""

from typing import Any

from agentcourse.checks.trial import Trial, check
from agentlib import ToolError


@check(
    "weather-forecast",  # the id: the lesson, a hyphen and a name
    "forecast",  # what the learner's answer is called
    "A model can act on an error that says what would have worked.",  # shown on a pass
    "There are two cases: the city is in the table, or it isn't.",  # any number of hints
    '`", ".join(table)` lists the cities. Put that in the message of a `ToolError`.',
)
def forecast(answer: Any) -> None:
    # Each Trial is one situation. Use other values than the exercise's example does.
    for city, due in [("Lima", "fog"), ("Pune", "rain")]:
        trial = Trial(f"The city `{city}`, which is in the table.", due=due)
        trial.compare(trial.result(answer, city, {"Lima": "fog", "Pune": "rain"}))

    trial = Trial(
        "The city `Atlantis`, in a table that has only Accra and Perth.",
        expected="A `ToolError` that names both cities.",
    )
    error = trial.call(
        answer,
        "Atlantis",
        {"Accra": "sun", "Perth": "wind"},
        may_raise=ToolError,
        if_raises={KeyError: "The model is told the words of a `ToolError`, and of no other."},
    )
    trial.need(isinstance(error, ToolError), "Whatever a tool returns counts as a success.")
    trial.need("Accra" in str(error) and "Perth" in str(error), "Say which cities there are.")
