"""The order language: a small, regular part of English, defined in `orders.lark`.

A line passes through these modules in turn:

- `words` splits it, mends its spelling and drops courtesies, with the word lists of `vocabulary`.
- `parser` reads each sentence into clauses, which `phrases`, `timing` and `clauses` build.
- `verbs`, `production` and `tasks` say what one clause asks for, as `effects`.
- `draft` applies the clauses to the orders that stand. `references` finds what "it" means, and `amend` changes an order.
- `reader` runs all that, and has `repair` look for the nearest order to a line that it refuses.
"""
