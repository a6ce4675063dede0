"""Copies of the course: making one, updating it, and writing without harm to anybody's files."""
