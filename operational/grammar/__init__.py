"""A grammar of orders in English, for the offline staff.

A line passes through `tokens` (words, with `patterns` made plain), `phrases` (nouns, places and times), `conditions`,
`clauses`, `discourse`, `meaning` and `reader`, which changes the standing orders in a `book`. A clause counts only if
every word of it has found a use, or is named in the reply.
"""
