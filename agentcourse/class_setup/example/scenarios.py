"""Your own scenarios, for the demo. Learners get this file, so keep solutions out of it."""

from agentcourse.demo import scenario


def get_weather(city: str) -> str:
    """Get today's weather in a city."""
    return {"Oslo": "snow", "Rome": "sun"}.get(city, "unknown")


weather = scenario("The weather", "What is the weather in Oslo?", [get_weather])
