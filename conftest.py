"""Applies to the notebooks too, which is why it isn't in tests/."""

import os

# The stored outputs are the practice model's, whatever the learner's .env says.
os.environ["AGENTLIB_MODEL"] = "practice"
os.environ["AGENTLIB_LANG"] = "en"
