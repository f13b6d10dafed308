"""Celery's tasks."""

import re

from ragnav_lsp.inference.framework import Framework, Reader

START = "celery.start"
"""The link at a method that starts a task, indexed under the name of the task's function."""
NAME = "celery.name"
"""The link at the name of a task in a string, indexed under its last word."""
STARTING = ("delay", "apply_async", "delay_on_commit", "apply_async_on_commit", "s", "si")
"""The methods that start a task, or make the signature that will."""
NAMING = ("send_task", "signature", "subtask")
"""The calls that take a task's name or, as methods of a task, make its signature."""

FRAMEWORK = Framework(
    plugin="ragnav_lsp.frameworks.celery.plugin:CeleryPlugin",
    readers=(
        Reader(
            "python",
            "ragnav_lsp.frameworks.celery.reader:read",
            calls=frozenset({*STARTING, *NAMING}),
            imports=("celery",),
            pattern=rb"""schedule["']\s*:""",
        ),
    ),
    link_targets=("python",),
    imported_as={"python": ("celery",)},
)


def last_word(name: str) -> list[str]:
    return re.findall(r"\w+", name)[-1:]
