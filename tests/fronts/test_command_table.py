import inspect

import pytest

from ragnav_lsp import ArgumentError, Navigator
from ragnav_lsp.fronts.commands import COMMANDS
from ragnav_lsp.results import Cursor

TABLE = {command.name: command for command in COMMANDS}


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.name)
def test_defaults_are_those_of_the_navigator(command):
    required = {argument.name: "x" for argument in command.arguments if argument.required}
    call = inspect.signature(getattr(Navigator, command.method)).bind(
        None, **command.decode(required).keywords
    )
    for name, parameter in call.signature.parameters.items():
        if name in call.arguments and parameter.default is not parameter.empty:
            assert call.arguments[name] == parameter.default


def test_values_are_taken_as_editors_send_them():
    given = {"symbol": "rate", "limit": 5.0, "roles": "call, read", "tests": None}
    assert TABLE["whereUsed"].decode(given).keywords == {
        "target": "rate",
        "limit": 5,
        "roles": ["call", "read"],
        "tests": True,
        "possible": True,
    }


def test_a_cursor_stands_for_the_symbol():
    cursor = Cursor("a.py", 1, 2)
    assert TABLE["lineage"].decode({}, cursor).keywords["target"] == cursor


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "symbol: this argument is required."),
        ({"symbol": 3}, "symbol: expected a string, not 3."),
        ({"symbol": "f", "limit": True}, "limit: expected a whole number, not True."),
        ({"symbol": "f", "limit": 1.5}, "limit: expected a whole number, not 1.5."),
        ({"symbol": "f", "tests": "false"}, "tests: expected true or false, not 'false'."),
        ({"symbol": "f", "roles": [1]}, "roles: expected a list of strings, not [1]."),
        ({"symbol": "f", "limt": 1}, "limt: whereUsed has no such argument. It takes symbol, "),
    ],
)
def test_a_wrong_argument_is_named(given, message):
    with pytest.raises(ArgumentError) as refusal:
        TABLE["whereUsed"].decode(given)
    assert str(refusal.value).startswith(message)
