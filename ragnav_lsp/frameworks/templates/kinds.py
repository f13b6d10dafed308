"""The links that readers record in Python files. Those of templates are in the language's `rules`.

A *context* says which variables a template is given. It is a union of these parts:

- `Defined`: one variable. Its definition stands at the key, in a scope of its own.
- `Self`: the context of a view class and its ancestors.
- `At` around a `Call`: the context that the function returns, or that of the class.
- `At` around `LOCALS`: the local variables at that place.
- None: any others.
"""

from typing import Final

from ragnav_lsp.facts import expr

RENDER: Final = "templates.render"
"""A template's name, with the attribute `context`."""
IMPLIED: Final = "templates.implied"
"""A view that renders by convention, with the attributes `file_name` and `context`."""
MENTION: Final = "templates.mention"
"""Any other string that looks like a template's name. For an argument, `callee` is what is called,
`key` the argument's number or keyword, and `context` what the other arguments make."""
HELPER: Final = "templates.helper"
"""A function renders the template that its `parameter` names, and adds this `context`."""
PATTERN: Final = "templates.pattern"
"""A name that is built at run time. The attribute `glob` has a `*` for each unknown part."""
CONTEXT: Final = "templates.context"
"""The `context` that the function or class `owner` gives."""
GLOBAL: Final = "templates.global"
"""A variable of every template. Like a filter, tag or test, it has its definition in `entry`."""
PROCESSOR: Final = "templates.processor"
"""The dotted path of a function whose context every template gets."""
PROCESSORS_WORD: Final = "context_processors"

LOCALS: Final = expr.Builtin("locals")
