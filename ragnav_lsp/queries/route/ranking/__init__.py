"""Ranks code against an intent, for rule v2.0."""
