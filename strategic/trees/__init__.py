"""What behaviour trees are made of: nodes, causes, state and plugins' patches."""
