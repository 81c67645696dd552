"""What the clauses of a line mean together, and what they do to the orders that stand."""
