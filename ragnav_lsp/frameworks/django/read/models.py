"""Records a file's models and their relations, and the models that they name by string."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Kind, Link, Role
from ragnav_lsp.facts.position import width
from ragnav_lsp.facts.receiver import Interpreted
from ragnav_lsp.frameworks.django import names
from ragnav_lsp.frameworks.django.read import expressions, syntax
from ragnav_lsp.languages.python.extract.walk import PythonWalk


def read(walk: PythonWalk, root: Node) -> None:
    facts = walk.facts
    if not any("models" in each or each.endswith(".db") for each in facts.specifiers):
        return
    for definition in facts.defs:
        if definition.kind == Kind.CLASS and definition.scope == 0 and definition.bases:
            _link(walk, names.MODEL, definition)
        elif isinstance(definition.value, expr.Call) and syntax.is_class_attribute(definition):
            _read_field(walk, root, definition, definition.value)


def _link(walk: PythonWalk, kind: str, definition: Def) -> None:
    link = Link(kind, definition.name, definition.position, definition.scope)
    walk.facts.add_link(link, [names.INDEX_WORD])


def _read_field(walk: PythonWalk, root: Node, field: Def, call: expr.Call) -> None:
    walk.scope, name = field.scope, expr.last_name(call.callee)
    if name.endswith(("Field", "Key")) and ".models." in walk.imported_name(call.callee):
        _imply_model_base(walk.facts.defs[walk.facts.scopes[field.scope].owner])
    keywords = {keyword.name for keyword in call.keywords}
    if name.endswith(names.RELATION_FIELDS) or keywords & {"on_delete", "related_name"}:
        _link(walk, names.RELATION, field)
        node = syntax.assigned_node(root, field)
        given = syntax.arguments_of(node) if node and node.type == "call" else ()
        related = expr.Attribute(expr.Self(walk.facts.scopes[field.scope].owner), field.name)
        for number, (keyword, value) in enumerate(given):
            key = walk.text(keyword) if keyword else ""
            if key in ("to", "through") if keyword else number == 0:
                for text in syntax.strings_in(walk, value):
                    use_model_name(walk, text)
            elif key in ("to_field", "limit_choices_to", "through_fields"):
                # The model in `through` is not followed, so its fields are only possible.
                _use_fields(walk, value, None if key == "through_fields" else related)


def _use_fields(walk: PythonWalk, value: Node, subject: Expr) -> None:
    for text in (*syntax.strings_in(walk, value), *syntax.keys_in(walk, value)):
        syntax.use_lookup(walk, text, subject)
    expressions.read_expression(walk, value, subject)


def _imply_model_base(cls: Def) -> None:
    """A class with fields is a model, even if its base is another library's."""
    bases = cls.bases
    if bases and not any(type(b) is expr.Computed or expr.last_name(b) == "Model" for b in bases):
        cls.bases = (*bases, expr.Computed(names.MODEL_BASE, bases))


def use_model_name(walk: PythonWalk, text: syntax.Text, label: str = "") -> None:
    """Records `"Book"` or `"shop.Book"`."""
    own_label, dot, name = text.text.rpartition(".")
    if name.isidentifier() and name != "self":
        receiver = Interpreted(names.MODEL_NAME, (own_label or label,))
        walk.use_at(name, text.position + width(own_label + dot), Role.READ, receiver)
