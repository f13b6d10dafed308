"""WTForms."""

from ragnav_lsp.inference.framework import Framework

FRAMEWORK = Framework(
    plugin="ragnav_lsp.frameworks.wtforms.plugin:WtformsPlugin",
    link_targets=("python",),
    imported_as={"python": ("wtforms", "flask_wtf")},
)
