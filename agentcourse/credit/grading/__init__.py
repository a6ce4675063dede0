"""For instructors: `agentcourse grade` runs a class's notebooks, and checks the answers in them."""
