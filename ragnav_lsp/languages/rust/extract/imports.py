"""`mod`, `use` and `extern crate`."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Flag, Kind, Role, ScopeKind
from ragnav_lsp.facts.receiver import Denotes
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.syntax import first_part, parts
from ragnav_lsp.languages.rust import forms
from ragnav_lsp.languages.rust.extract import attributes, paths
from ragnav_lsp.languages.rust.extract.walk import RustWalk, visibility_of

handlers = Handlers[RustWalk]()


@handlers.on("mod_item")
def module(walk: RustWalk, node: Node) -> None:
    """The `value` of `mod name;` is a file: one for each `#[path]` that some `cfg` may give it."""
    if (name := node.child_by_field_name("name")) is None:
        walk.visit_children(node)
        return
    word, given = walk.text(name).removeprefix("r#"), attributes.path_attributes(walk)
    outer = walk.inline_modules
    if body := node.child_by_field_name("body"):
        index = walk.facts.add(walk.item(name, Kind.NAMESPACE, node))
        walk.inline_modules = (*outer, given[0] if given else word)
        with walk.in_scope(ScopeKind.NAMESPACE, index):
            walk.visit(body)
        walk.inline_modules = outer
        return
    specifiers = [forms.BY_PATH + "/".join([*outer, path.removesuffix(".rs")]) for path in given]
    if not any(attribute.name == "path" for attribute in walk.attributes):
        specifiers.append(forms.BY_NAME + "/".join([*outer, word]))
    for specifier in specifiers:
        declaration = walk.item(name, Kind.NAMESPACE, node)
        declaration.value = walk.facts.module(specifier)
        walk.use(name, Role.IMPORT, Denotes(declaration.value))
        walk.facts.add(declaration)


@handlers.on("extern_crate_declaration")
def extern_crate(walk: RustWalk, node: Node) -> None:
    if name := node.child_by_field_name("name"):
        alias = walk.item(node.child_by_field_name("alias") or name, Kind.ALIAS, node)
        word = walk.text(name)
        alias.value = expr.Module(forms.CRATE if word == "self" else forms.EXTERN + word)
        walk.use(name, Role.IMPORT, Denotes(alias.value))
        walk.facts.add(alias)


@handlers.on("use_declaration")
def use_declaration(walk: RustWalk, node: Node) -> None:
    if tree := node.child_by_field_name("argument"):
        _use_tree(walk, tree, [], node)


def _use_tree(walk: RustWalk, tree: Node, above: list[Expr], declaration: Node) -> None:
    """`above` holds the path before the braces that the tree stands in, if there is one."""
    field = tree.child_by_field_name
    walk.descend()
    if tree.type in ("use_list", "scoped_use_list"):
        if start := field("path"):
            above = [_path(walk, start, above, forms.TYPES)]
        for branch in parts(field("list") or tree):
            _use_tree(walk, branch, above, declaration)
    elif tree.type == "use_wildcard":
        start = first_part(tree)
        holders = [_path(walk, start, above, forms.TYPES)] if start else above
        glob = walk.hidden(forms.GLOB, Kind.ALIAS, tree)
        glob.value = expr.Computed(forms.IMPORTS, tuple(holders))
        glob.flags |= visibility_of(declaration)
        walk.facts.add(glob)
    else:
        _import(walk, field("path") if field("alias") else tree, field("alias"), above, declaration)
    walk.ascend()


def _import(
    walk: RustWalk, path: Node | None, rename: Node | None, above: list[Expr], declaration: Node
) -> None:
    if path is None:
        return
    target, last = _path(walk, path, above, forms.IMPORTS), path.child_by_field_name("name") or path
    alias = walk.definition(rename or last, Kind.ALIAS, declaration, visibility_of(declaration))
    if rename is None and last.type == "self":
        alias.name, alias.flags = expr.last_name(target), alias.flags | Flag.SYNTHETIC
    alias.value = target
    walk.facts.add(alias)


def _path(walk: RustWalk, node: Node, above: list[Expr], namespace: str) -> Expr:
    """Visits a path that goes on from `above`."""
    segments: list[Node] = []
    start: Node | None = node
    while start is not None and (last := start.child_by_field_name("name")):
        segments.insert(0, last)
        start = start.child_by_field_name("path")
    if start is None:
        above = [expr.Module(forms.EXTERN)]
    else:
        segments.insert(0, start)
    for segment in segments:
        kind = namespace if segment is segments[-1] else forms.TYPES
        if not above:
            above = [paths.first_segment(walk, segment, kind, Role.IMPORT)]
        elif segment.type != "self":
            above = [paths.next_segment(walk, above[0], segment, kind, Role.IMPORT)]
    return above[0]
