"""The names that Django's readers write into the facts and its plugin reads back."""

from typing import Final

INDEX_WORD: Final = "django"
"""Links that are always wanted all together are indexed under this word."""

# Kinds of link
MODEL: Final = "django.model"
"""A class that may be a model."""
RELATION: Final = "django.relation"
"""A field that may be a relation."""
SETTINGS: Final = "django.settings"
"""A setting that shows its file to be a settings module. It is indexed under its own name."""
ADMIN: Final = "django.admin"
"""An admin class, where it is registered for the attribute `model`."""
APP: Final = "django.app"
"""An entry of `INSTALLED_APPS`."""
CALLBACK: Final = "django.callback"
"""Where the function in the attribute `function` is handed over. A signal's receiver also has
`signal` and `sender`. It is indexed under the names of the function and the signal."""
SEND: Final = "django.send"
"""A call that sends the attribute `signal`, from `sender`. It is indexed under the signal."""
COMMAND: Final = "django.command"
"""The name in a `call_command`."""

# Rules for a name in a string or a keyword
LOOKUP: Final = "django.lookup"
"""A field. The operands are what leads to the model, and the parts of the lookup before it."""
ATTRIBUTE_PATH: Final = "django.attribute_path"
"""The same, where any member will do and not just a field."""
OPTION: Final = "django.option"
"""A member of the class that is the operand, or of its model."""
MODEL_NAME: Final = "django.model_name"
"""A model. The operand is its app's label, which may be empty."""

# Rules for a value
PARAMETER: Final = "django.parameter"
"""The operands are a method, and a parameter that the framework may fill."""
CONVENTIONAL: Final = "django.conventional"
"""The operands are a parameter, and the stub's class that its name implies."""
SENDER: Final = "django.sender"
"""The operands are the parameter `instance` of a signal's receiver, and the sender."""
MODEL_BASE: Final = "django.model_base"
"""The base `Model` of a class with fields, if another library hides it. The operands are bases."""

SETTINGS_SIGNS: Final = frozenset(
    {"INSTALLED_APPS", "AUTH_USER_MODEL", "MIDDLEWARE", "ROOT_URLCONF", "DATABASES"}
)
RELATION_FIELDS: Final = ("ForeignKey", "OneToOneField", "ManyToManyField")

# The calls that spell field names
SHORTCUTS: Final = frozenset(
    {"get_object_or_404", "get_list_or_404", "aget_object_or_404", "aget_list_or_404"}
)
TAKE_LOOKUPS: Final = SHORTCUTS | {
    *("filter", "exclude", "get", "create", "update", "get_or_create", "update_or_create"),
    *("aget", "acreate", "aupdate", "aget_or_create", "aupdate_or_create"),
}
TAKE_FIELD_NAMES: Final = frozenset(
    {
        *("order_by", "values", "values_list", "only", "defer", "distinct", "latest", "earliest"),
        *("select_related", "prefetch_related", "dates", "datetimes", "bulk_update", "get_field"),
        *("alatest", "aearliest", "abulk_update"),
    }
)
FORM_FACTORIES: Final = {
    "modelform_factory": (0, "model"),
    "modelformset_factory": (0, "model"),
    "inlineformset_factory": (1, "model"),
    "generic_inlineformset_factory": (0, "model"),
    "model_to_dict": (0, "instance"),
    "ModelChoiceField": (0, "queryset"),
    "ModelMultipleChoiceField": (0, "queryset"),
}
"""Each with the place and the keyword of the argument that leads to its model."""
FREE_EXPRESSIONS: Final = ("Q", "F")
QUERY_CALLS: Final = (TAKE_LOOKUPS | TAKE_FIELD_NAMES).union(
    FREE_EXPRESSIONS,
    ("annotate", "aggregate", "aaggregate", "alias", "get_model"),
    ("save", "asave", "refresh_from_db", "arefresh_from_db"),
    ("bulk_create", "abulk_create", "in_bulk", "ain_bulk"),
)

SENDING_CALLS: Final = ("send", "send_robust", "asend", "asend_robust")
SIGNAL_CALLS: Final = frozenset({"receiver", "connect", *SENDING_CALLS})
