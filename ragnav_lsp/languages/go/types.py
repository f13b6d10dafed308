"""Go's type expressions, and the signatures and members that stand inside them."""

from __future__ import annotations

from tree_sitter import Node

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Def, Flag, Kind, Role, ScopeKind
from ragnav_lsp.languages.extractor import Extractor, parts

_WRAPPERS = {"pointer_type", "parenthesized_type", "negated_type", "parenthesized_expression"}
_SEQUENCES = {"slice_type", "array_type", "implicit_length_array_type"}


def container(name: str, *arguments: Expr) -> Expr:
    return (expr.APPLY, (expr.BUILTIN, name), list(arguments))


class Types(Extractor):
    """A pointer is taken for what it points at, since both have the same members."""

    on_comment = Extractor.ignore

    def type(self, node: Node | None, role: int = Role.TYPE) -> Expr:
        """The grammar reads some types as expressions, so those count too."""
        if node is None:
            return None
        self.descend()
        found = self._type(node, role)
        self.ascend()
        return found

    def _type(self, node: Node, role: int) -> Expr:
        kind, field = node.type, node.child_by_field_name
        if kind in ("type_identifier", "identifier"):
            return self.use(node, role)
        if kind in _WRAPPERS or kind == "unary_expression":
            return self.type(next(iter(parts(node)), None), role)
        if kind in ("qualified_type", "selector_expression") and len(both := parts(node)) == 2:
            package = (
                self.type(both[0], Role.READ) if kind[0] == "s" else self.use(both[0], Role.READ)
            )
            return (expr.ATTR, package, self.use(both[1], role, package))
        if kind in _SEQUENCES:
            self.visit(field("length"))
            return container("slice", self.type(field("element")))
        if kind == "map_type":
            return container("mapping", self.type(field("key")), self.type(field("value")))
        if kind == "channel_type":
            return container("channel", self.type(field("value")))
        if kind == "generic_type":
            generic = self.type(field("type"), role)
            return (expr.APPLY, generic, self.type_arguments(field("type_arguments")))
        if kind in ("type_elem", "type_constraint"):
            return expr.union([self.type(part, role) for part in parts(node)])
        if kind == "function_type":
            return self._function_type(node)
        if kind in ("struct_type", "interface_type"):
            return self._literal_type(node)
        self.visit(node)
        return None

    def type_arguments(self, listed: Node | None) -> list[Expr]:
        return [self.type(argument) for argument in parts(listed)]

    def _function_type(self, node: Node) -> Expr:
        takes = self._listed_types(node.child_by_field_name("parameters"))
        result = node.child_by_field_name("result")
        if result is None and len(takes) == 1 and (yielded := _yielded(takes[0])):
            return container("Seq" if len(yielded) == 1 else "Seq2", *yielded)
        gives = self._listed_types(result) if _is_list(result) else [self.type(result)]
        return (expr.SIGNATURE, takes, _one_result(gives) if result else expr.NULL)

    def _listed_types(self, listed: Node | None) -> list[Expr]:
        found = []
        for declaration in parts(listed):
            type = self.type(declaration.child_by_field_name("type"))
            found += [type] * max(len(declaration.children_by_field_name("name")), 1)
        return found

    def _literal_type(self, node: Node) -> Expr:
        if node.type == "interface_type" and not parts(node):
            return None
        made = self.nameless(node, Kind.STRUCT if node.type == "struct_type" else Kind.INTERFACE)
        index = self.facts.add(made)
        self.members(node, index)
        return (expr.DEF, index)

    def members(self, node: Node, owner: int) -> None:
        """Defines the fields of a struct or the methods of an interface."""
        body = self.facts.add_scope(ScopeKind.MEMBERS, self.scope, owner)
        is_struct = node.type == "struct_type"
        bases = []
        for member in parts(next(iter(parts(node)), None) if is_struct else node):
            name, declared = member.child_by_field_name("name"), member.child_by_field_name("type")
            if member.type == "method_elem" and name:
                method = self.definition(name, Kind.METHOD, member)
                method.scope, around = body, self.scope
                self.signature(member, self.facts.add(method))
                self.scope = around
            elif member.type == "type_elem":
                bases.append(self.here(self.type(member, Role.INHERIT), member))
            elif member.type == "field_declaration" and declared:
                type = self.here(self.type(declared, Role.TYPE if name else Role.INHERIT), member)
                if name is None:
                    bases.append(type)
                for one in member.children_by_field_name("name") or [type_name(declared)]:
                    if self.text(one) != "_":
                        made = self.definition(one, Kind.FIELD, member)
                        made.scope, made.type = body, type
                        self.facts.add(made)
            else:
                self.visit(member)
        self.facts.defs[owner].bases = tuple(filter(None, bases))

    def signature(self, node: Node, function: int, receiver: Node | None = None) -> None:
        """Defines a function's parameters, and makes the scope of its body the current one.

        Types are read in a scope around that one, where no parameter hides a name.
        """
        made, field = self.facts.defs[function], node.child_by_field_name
        header = self.scope = self.facts.add_scope(ScopeKind.BLOCK, self.scope, function)
        made.type_parameters = self.type_parameters(field("type_parameters"))
        body = self.facts.add_scope(ScopeKind.FUNCTION, header, function)
        if receiver:
            self._receiver_parameters(receiver)
            self._parameters(receiver, body, Kind.PARAMETER)
        made.parameters = tuple(map(self.facts.add, self._parameters(field("parameters"), body)))
        if _is_list(result := field("result")):
            gives = [one.type for one in self._parameters(result, body, Kind.VARIABLE)]
            made.type = _one_result(gives)
        else:
            made.type = self.here(self.type(result), node) if result else expr.NULL
        self.scope = body

    def _parameters(self, listed: Node | None, body: int, added_as: int | None = None) -> list[Def]:
        """With `added_as`, those that have a name are added to the facts as that kind."""
        found = []
        for declaration in parts(listed):
            type, flags = self.type(declaration.child_by_field_name("type")), 0
            if declaration.type == "variadic_parameter_declaration":
                type, flags = container("slice", type), Flag.VARIADIC
            names: list[Node | None] = [*declaration.children_by_field_name("name")]
            for name in names or [None]:
                if name is None or self.text(name) == "_":
                    made = self.nameless(declaration, Kind.PARAMETER)
                else:
                    made = self.definition(name, added_as or Kind.PARAMETER, declaration)
                made.scope, made.type = body, self.here(type, declaration)
                made.flags |= flags
                found.append(made)
                if added_as and made.name:
                    self.facts.add(made)
        return found

    def _receiver_parameters(self, receiver: Node) -> None:
        """In `(s *Stack[T])`, T is this method's name for the first parameter of Stack."""
        declared = receiver_type(receiver)
        if declared is None or declared.type != "generic_type":
            return
        generic = self.text(type_name(declared))
        for number, argument in enumerate(parts(declared.child_by_field_name("type_arguments"))):
            made = self.definition(argument, Kind.TYPE_PARAMETER, argument)
            made.value = (expr.TYPE_PARAMETER, generic, number)
            self.facts.add(made)

    def type_parameters(self, listed: Node | None) -> tuple[int, ...]:
        found = []
        for declaration in parts(listed):
            bound = self.type(declaration.child_by_field_name("type"))
            for name in declaration.children_by_field_name("name"):
                made = self.definition(name, Kind.TYPE_PARAMETER, declaration)
                made.type = bound
                found.append(self.facts.add(made))
        return tuple(found)


def receiver_type(receiver: Node) -> Node | None:
    declared = next((part.child_by_field_name("type") for part in parts(receiver)), None)
    while declared and declared.type in _WRAPPERS:
        declared = next(iter(parts(declared)), None)
    return declared


def type_name(node: Node) -> Node:
    """`T` in `pkg.T[A]`."""
    while inner := node.child_by_field_name("type" if node.type == "generic_type" else "name"):
        node = inner
    return node


def _is_list(result: Node | None) -> bool:
    return result is not None and result.type == "parameter_list"


def _one_result(types: list[Expr]) -> Expr:
    return types[0] if len(types) == 1 else (expr.TUPLE, *types) if types else expr.NULL


def _yielded(parameter: Expr) -> list[Expr]:
    """What a function hands to `range`, if this, its only parameter, is a yield function."""
    is_function = isinstance(parameter, tuple) and parameter[0] == expr.SIGNATURE
    fits = is_function and parameter[2] == "bool" and len(parameter[1]) in (1, 2)
    return parameter[1] if fits else []
