"""Loading plugins, and their changes to the built-in trees."""
