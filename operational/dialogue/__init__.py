"""The conversation with the user: lines, questions, answers and read-backs."""
