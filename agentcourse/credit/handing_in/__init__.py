"""A learner's hand-in: one file with their name, notebooks and modules, and what it will score."""
