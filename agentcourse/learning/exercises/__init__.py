"""Exercises that check themselves: `exercise(id).check(answer)`, `.hint()` and `.solution()`."""

from agentcourse.learning.exercises.exercise import Exercise, Verdict, exercise

__all__ = ["Exercise", "Verdict", "exercise"]
