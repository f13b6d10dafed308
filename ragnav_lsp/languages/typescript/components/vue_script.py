"""What a Vue component's scripts declare: props by `defineProps`, and the options API's members."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Kind, Role, ScopeKind
from ragnav_lsp.languages.extraction.handlers import Handlers
from ragnav_lsp.languages.extraction.parsing import Source
from ragnav_lsp.languages.extraction.syntax import first_part, has_keyword, parts
from ragnav_lsp.languages.typescript.components import camel_case
from ragnav_lsp.languages.typescript.components.markup import Tag
from ragnav_lsp.languages.typescript.components.walk import ComponentWalk
from ragnav_lsp.languages.typescript.extract import calls, classes, imports, literals, types

_ANY_SHAPE = ("Object", "Array", "Function")
"""As the type of a prop, these say nothing of its members."""


class VueWalk(ComponentWalk):
    def __init__(self, source: Source, scripts: Sequence[Tag], handlers: Handlers[Self]) -> None:
        super().__init__(source, scripts, handlers)
        self.has_setup = any(script.attribute("setup") for script in scripts)
        self.registered = self.facts.add_scope(ScopeKind.BLOCK, 0)
        """The scope of the components that the options register under a name of their own."""
        self.has_options = any(script.attribute("src") for script in scripts)
        """Whether some script exports the component, in any form."""
        self.instance: Expr = None
        """`this`, if the options or the class are written in that export."""
        self.members = -1
        """The scope of its members."""


handlers = Handlers[VueWalk]()


@handlers.on("call_expression")
def compiler_macro(walk: VueWalk, node: Node) -> Expr:
    macro = walk.text(node.children[0]) if node.children[0].type == "identifier" else ""
    arguments = parts(node.child_by_field_name("arguments"))
    if macro == "withDefaults" and len(arguments) == 2:
        props = walk.visit(arguments[0])
        walk.visit_expecting(arguments[1], props)
        return props
    if macro != "defineProps":
        return calls.call_expression(walk, node)
    if declared := types.type_arguments(walk, node):
        props = expr.instance_of(declared[0])
    else:
        props = _declared_props(walk, arguments[0]) if arguments else None
    walk.props.append(walk.shared(props, node))
    return walk.props[-1]


def _declared_props(walk: VueWalk, node: Node) -> Expr:
    """The props of `["size"]`, `{ size: Number }` or `{ size: { type: Number } }`."""
    if node.type not in ("array", "object"):
        return walk.visit(node)
    index = classes.add_anonymous_class(walk, node, Kind.STRUCT)
    cls = walk.facts.defs[index]
    for part in parts(node):
        key = part.child_by_field_name("key") or part
        name = first_part(key) if key.type == "string" else key
        if part.type == "spread_element":
            cls.bases += (walk.here(expr.type_of(walk.visit(first_part(part))), part),)
        elif name and name.type.endswith(("property_identifier", "string_fragment")):
            prop = walk.definition_in(cls.body, name, Kind.FIELD, part)
            prop.name = camel_case(prop.name)
            prop.value = walk.here(_prop_value(walk, part.child_by_field_name("value")), part)
            walk.facts.add(prop)
        else:
            walk.visit(part)
    return expr.InstanceOf(expr.Defined(index))


def _prop_value(walk: VueWalk, declaration: Node | None) -> Expr:
    value, type = walk.visit(declaration), declaration
    if declaration and declaration.type == "object":
        option = next((each for each in parts(declaration) if _key(walk, each) == "type"), None)
        value, type = expr.attribute(value, "type"), option and option.children[-1]
    if type and type.type == "as_expression":  # `Object as PropType<T>`, or `Object as () => T`
        return expr.Call(value) if type.children[-1].type == "function_type" else value
    is_class = type and type.type == "identifier" and walk.text(type) not in _ANY_SHAPE
    return expr.instance_of(walk.text(type)) if type and is_class else None


def _key(walk: VueWalk, part: Node) -> str:
    key = part.child_by_field_name("key") or part.child_by_field_name("name")
    return walk.text(key) if key else ""


@handlers.on("export_statement")
def export_statement(walk: VueWalk, node: Node) -> Expr:
    """The options are exported as they are, or through a call such as `defineComponent`."""
    if not has_keyword(node, "default"):
        return imports.export_statement(walk, node)
    walk.has_options, options = True, node.child_by_field_name("value")
    cls = options or node.child_by_field_name("declaration")
    if cls and cls.type in ("class", "class_declaration"):
        walk.instance = expr.instance_of(expr.Attribute(expr.OWN_MODULE, "default"))
    wrapper = options.children[0] if options and options.type == "call_expression" else None
    if options and wrapper:
        options = first_part(options.child_by_field_name("arguments"))
    if options is None or options.type != "object":
        return imports.export_statement(walk, node)
    walk.visit_as(wrapper, Role.CALL)
    _options(walk, options)
    return None


def _options(walk: VueWalk, options: Node) -> None:
    """Makes a class of the component, whose bases are its props and its data."""
    facts = walk.facts
    index = classes.add_anonymous_class(walk, options, Kind.STRUCT)
    cls, this = facts.defs[index], expr.Self(index)
    walk.instance, walk.members = this, cls.body
    others = facts.defs[rest := classes.add_anonymous_class(walk, options, Kind.STRUCT)].body
    inherited: list[Expr] = []
    for part in sorted(parts(options), key=lambda part: _key(walk, part) != "props"):
        key, value = _key(walk, part), part.child_by_field_name("value")
        is_object = value is not None and value.type == "object"
        if value and key == "props":
            walk.props.append(walk.shared(_declared_props(walk, value), value))
        elif value and is_object and key in ("methods", "computed", "watch"):
            first = len(facts.defs)
            scope = others if key == "watch" else cls.body
            literals.define_properties(walk, value, scope, this)
            for member in facts.defs[first:]:
                if key == "computed" and member.scope == scope and member.kind == Kind.METHOD:
                    member.kind = Kind.PROPERTY
                elif key == "watch" and member.scope == scope:
                    walk.use_at(member.name, member.position, Role.READ, this)
        elif value and is_object and key == "components":
            for component in parts(value):
                if component.type == "pair":
                    literals.define_property(walk, component, walk.registered, None)
                elif component.type == "shorthand_property_identifier":
                    walk.use(component)
                else:
                    walk.visit(component)
        elif part.type == "spread_element":
            walk.visit(part)
        else:
            first = len(facts.defs)
            literals.define_property(walk, part, others, this)
            if key == "setup" and first < len(facts.defs):
                for parameter in facts.defs[first].parameters[:1]:
                    untyped = facts.defs[parameter]
                    untyped.type = untyped.type or expr.type_of(expr.union(walk.props))
        if key in ("data", "setup"):
            inherited.append(expr.Call(expr.Attribute(expr.InstanceOf(expr.Defined(rest)), key)))
    cls.bases = tuple(expr.type_of(value) for value in (*walk.props, *inherited) if value)
