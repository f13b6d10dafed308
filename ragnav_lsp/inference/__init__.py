"""Works out what a name means, on demand, from per-file facts. It knows no language by name.

`names` and `modules` follow scopes and imports, `members` and `classes` follow receivers and
inheritance, `evaluate` and `calls` follow values, and `meaning` puts them together for one use.
They call one another freely. Wherever languages differ they ask `Semantics`.
"""
