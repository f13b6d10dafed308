"""The package clause, imports, and the declarations of types and functions."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Kind, Role, ScopeKind
from ragnav_lsp.facts.position import position_after
from ragnav_lsp.facts.receiver import Denotes
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import ignore, parts
from ragnav_lsp.languages.go.extract import members, nodes, signatures, types
from ragnav_lsp.languages.go.extract.walk import GoWalk
from ragnav_lsp.languages.go.modules import likely_name

handlers = Handlers[GoWalk]()
handlers.on("comment")(ignore)

_KINDS_WITH_MEMBERS = {"struct_type": Kind.STRUCT, "interface_type": Kind.INTERFACE}


@handlers.on("package_clause")
def package_clause(walk: GoWalk, node: Node) -> None:
    walk.facts.imports.package = "".join(map(walk.text, parts(node)))


@handlers.on("import_spec")
def import_spec(walk: GoWalk, node: Node) -> None:
    """With no name given, the imported package's own clause supplies one."""
    name, path = node.child_by_field_name("name"), node.child_by_field_name("path")
    if path is None or not (specifier := walk.text(path).strip('"`')):
        return
    module = walk.facts.module(specifier)
    if word := likely_name(specifier):  # the `yaml` of "gopkg.in/yaml.v3" is a use of the package
        before = walk.text(path).rpartition(word)[0]
        walk.use_at(word, position_after(walk.start(path), before), Role.IMPORT, Denotes(module))
    if name is None:
        walk.facts.imports.unnamed.append(specifier)
    elif name.type == "dot":
        walk.facts.imports.star_imports.append(module)
    elif name.type == "package_identifier":
        alias = walk.definition(name, Kind.ALIAS, node)
        alias.value = module
        walk.facts.add(alias)


@handlers.on("type_spec", "type_alias")
def type_spec(walk: GoWalk, node: Node) -> None:
    """`type A = B` is another name for B. `type A B` is a class of its own, with B as its base."""
    name, declared = node.child_by_field_name("name"), node.child_by_field_name("type")
    if name is None or declared is None:
        walk.visit_children(node)
        return
    is_alias = node.type == "type_alias"
    kind = Kind.TYPE if is_alias else _KINDS_WITH_MEMBERS.get(declared.type, Kind.CLASS)
    definition = walk.definition(name, kind, nodes.extent(node))
    index = walk.facts.add(definition)
    with walk.in_scope(ScopeKind.BLOCK, index):
        definition.body = -1  # this scope holds its type parameters, and none of its members
        parameter_list = node.child_by_field_name("type_parameters")
        definition.type_parameters = signatures.define_type_parameters(walk, parameter_list)
        if kind in (Kind.STRUCT, Kind.INTERFACE):
            members.define_members(walk, declared, index)
        elif type := walk.here(types.visit_type(walk, declared), declared):
            if is_alias:
                definition.type = type
            else:
                definition.bases = (type,)


@handlers.on("function_declaration", "method_declaration", "func_literal")
def function(walk: GoWalk, node: Node) -> Expr:
    name, receiver = node.child_by_field_name("name"), node.child_by_field_name("receiver")
    if name is None:
        definition = walk.anonymous(node, Kind.FUNCTION)
    else:
        definition = walk.definition(name, Kind.METHOD if receiver else Kind.FUNCTION, node)
    if receiver and (owner := nodes.receiver_type(receiver)):
        definition.scope = walk.method_scope(walk.text(nodes.type_name(owner)))
        star = "*" if owner.parent and owner.parent.type == "pointer_type" else ""
        definition.label = f"({star}{walk.text(owner)}).{definition.name}"
    index = walk.facts.add(definition)
    body_scope = signatures.define_signature(walk, node, index)
    if body := node.child_by_field_name("body"):
        outer = walk.current_block()
        walk.scope, walk.block_start = body_scope, walk.start(body)
        walk.visit_children(body)
        walk.return_to(outer)
    return expr.Defined(index)
