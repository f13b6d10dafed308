"""Ranks code against an intent, for rules v2.0 and v3.0."""
