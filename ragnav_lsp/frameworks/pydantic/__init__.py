"""pydantic, versions 1 and 2."""

from ragnav_lsp.inference.framework import Framework, Reader

NAMING_FIELDS = ("validator", "field_validator", "field_serializer")
"""The decorators whose arguments are the names of fields."""
CALLING = (
    "AfterValidator",
    "BeforeValidator",
    "PlainValidator",
    "WrapValidator",
    "PlainSerializer",
)
"""The annotations that take a function to call."""
_TAKING_FIELDS = ("model_copy", "model_dump", "model_dump_json", "model_validate")
VALIDATOR = "pydantic.validator"
"""The link at which a function is registered to be called."""

FRAMEWORK = Framework(
    plugin="ragnav_lsp.frameworks.pydantic.plugin:PydanticPlugin",
    readers=(
        Reader(
            "python",
            "ragnav_lsp.frameworks.pydantic.reader:read",
            calls=frozenset({*NAMING_FIELDS, *CALLING, *_TAKING_FIELDS}),
            imports=("pydantic",),
        ),
    ),
    stubbed={"python": ("pydantic",)},
    link_targets=("python",),
    imported_as={"python": ("pydantic", "pydantic_settings", "sqlmodel")},
)
