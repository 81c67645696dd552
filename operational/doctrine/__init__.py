"""The doctrine and its orders: the model, its files, its words and the rules for orders that clash."""
