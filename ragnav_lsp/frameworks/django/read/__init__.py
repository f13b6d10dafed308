"""Reads what Django's strings and conventions say in one Python file."""
