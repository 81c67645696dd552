"""The config: its model, its text forms and its migrations."""
