"""Tells methods from fields, in the languages where a class may have both under one name."""

from ragnav_lsp.facts.model import FUNCTIONS, VARIABLES, Def, Role


def may_be(definitions: list[Def], role: int) -> bool:
    """Whether a use may mean this member: a call means no field, and a read means no method."""
    excluded = VARIABLES if role == Role.CALL else FUNCTIONS
    return any(definition.kind not in excluded for definition in definitions)
