"""Import statements, and `__all__`, which says what a star import takes."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Kind, Role
from ragnav_lsp.facts.receiver import Denotes
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import (
    first_part,
    ignore,
    parts,
)
from ragnav_lsp.languages.python.extract.walk import (
    PythonWalk,
)

handlers = Handlers[PythonWalk]()

_NAME_LISTS = {"tuple", "list", "expression_list", "binary_operator", "argument_list"}

handlers.on("future_import_statement")(ignore)


@handlers.on("import_statement")
def import_statement(walk: PythonWalk, node: Node) -> Expr:
    for item in node.children_by_field_name("name"):
        path = item.child_by_field_name("name") or item
        module = _module(walk, path, "")
        if alias := item.child_by_field_name("alias"):
            _bind_alias(walk, alias, module, item)
            walk.use(alias, Role.IMPORT, Denotes(module))
        elif package := first_part(path):
            _bind_alias(walk, package, expr.Module(walk.text(package)), item)
    return None


@handlers.on("import_from_statement")
def import_from_statement(walk: PythonWalk, node: Node) -> Expr:
    source = node.child_by_field_name("module_name")
    if source is None:
        return None
    if source.type == "relative_import":
        prefix, *path = source.named_children
        dots = "." * walk.text(prefix).count(".")
        module = _module(walk, path[-1], dots) if path else walk.facts.module(dots)
    else:
        module = _module(walk, source, "")
    items = node.children_by_field_name("name")
    if not items and any(child.type == "wildcard_import" for child in node.named_children):
        walk.facts.imports.star_imports.append(module)
        walk.facts.imports.star_exports.append(module)
    for item in items:
        alias, name = item.child_by_field_name("alias"), item.child_by_field_name("name") or item
        imported = expr.Attribute(module, walk.use(name, Role.IMPORT, module))
        _bind_alias(walk, alias or name, imported, item)
        if alias:
            walk.use(alias, Role.IMPORT, Denotes(imported))
    return None


def _module(walk: PythonWalk, path: Node, dots: str) -> expr.Module:
    """Each name of a dotted path is a use of the module that it leads to."""
    names = []
    for name in path.named_children:
        names.append(walk.text(name))
        walk.use(name, Role.IMPORT, Denotes(expr.Module(dots + ".".join(names))))
    return walk.facts.module(dots + ".".join(names))


def _bind_alias(walk: PythonWalk, name: Node, target: Expr, extent: Node) -> None:
    alias = walk.definition(name, Kind.ALIAS, extent)
    alias.value = target
    walk.add(alias)


@handlers.on("expression_statement")
def expression_statement(walk: PythonWalk, node: Node) -> Expr:
    """Such a statement may change `__all__` by one of its methods."""
    start = node.start_byte
    if walk.source.startswith(b"__all__.", start):
        is_addition = walk.source.startswith((b"__all__.append(", b"__all__.extend("), start)
        if is_addition and (added := node.named_children[0].child_by_field_name("arguments")):
            add_public_names(walk, added)
        else:
            walk.facts.imports.public_names = None
    return walk.visit_children(node)


def add_public_names(walk: PythonWalk, names: Node) -> None:
    """Adds the strings in a node to `__all__`. A list that is computed hides nothing."""
    imports, pending = walk.facts.imports, [names]
    while pending:
        node = pending.pop()
        if node.type == "string" and node.named_child_count == 3:
            content = node.named_children[1]
            if walk.text(content).isidentifier():
                name = walk.use(content, Role.IMPORT)
                if imports.public_names is not None:
                    imports.public_names.append(name)
        elif node.type in _NAME_LISTS:
            pending += parts(node)
        else:
            imports.public_names = None
