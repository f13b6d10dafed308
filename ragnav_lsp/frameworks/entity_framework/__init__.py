"""Entity Framework Core: the entities that its sets, queries and model builders hand back."""

from ragnav_lsp.inference.framework import Framework

FRAMEWORK = Framework(stubbed={"c_sharp": ("Microsoft.EntityFrameworkCore",)})
