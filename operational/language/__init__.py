"""The order language: a small, regular part of English, defined in `orders.lark`.

`reader.read` takes a line through these steps:

1. `phrases.words` splits it, mends its spelling and drops courtesies.
2. `parser` reads each sentence into clauses, which the functions in `phrases`, `clauses` and `amendments` build.
3. `verbs` says what one clause asks for.
4. `discourse` applies the clauses in turn to the orders that stand, and works out what "it" and "then" mean.

If any step refuses, nothing changes, and `repair` looks for the nearest sentence that does parse.
"""
