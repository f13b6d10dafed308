"""Keeps facts and indexes between runs. Losing it costs time and nothing else."""
