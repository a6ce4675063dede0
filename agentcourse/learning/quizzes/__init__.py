"""A few questions for each lesson."""
