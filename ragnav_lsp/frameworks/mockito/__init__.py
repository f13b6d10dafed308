"""Mockito: a mock, and what `verify` gives for one, have the type of the class that is mocked."""

from ragnav_lsp.inference.framework import Framework

FRAMEWORK = Framework(stubbed={"jvm": ("org.mockito",)})
