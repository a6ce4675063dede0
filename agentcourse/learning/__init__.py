"""What a learner practises with: exercises, quizzes, and their progress."""
