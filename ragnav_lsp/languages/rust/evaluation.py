"""The values of the expressions in `forms`."""

from __future__ import annotations

from collections.abc import Iterable

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.expr import Expr
from ragnav_lsp.facts.model import Kind
from ragnav_lsp.inference import bindings, calls, classes, evaluate, members, names
from ragnav_lsp.inference.resolver import Resolver
from ragnav_lsp.inference.substitution import all_parts
from ragnav_lsp.inference.symbols import Site, Symbol
from ragnav_lsp.inference.values import (
    OVER_BUDGET,
    UNKNOWN,
    Binding,
    ClassOf,
    External,
    Instance,
    Tuple,
    TypeVar,
    Unknown,
    Value,
    Values,
    is_unknown,
    union,
)
from ragnav_lsp.languages.rust import forms, impls, methods
from ragnav_lsp.languages.rust.selection import FROM_LIBRARY, AsTrait, Namespace, Variant


def evaluate_form(resolver: Resolver, site: Site, form: expr.Computed) -> Values:
    def value(operand: Expr) -> Values:
        return evaluate.as_value(resolver, site, operand) or (UNKNOWN,)

    def type(operand: Expr) -> Values:
        return evaluate.as_type(resolver, site, operand)

    match form.rule, form.operands:
        case kind, [] if kind in forms.NAMESPACES:
            return (Namespace(kind),)
        case kind, [holder] if kind in forms.NAMESPACES:
            holders = value(holder)
            return holders if is_unknown(holders) else (Namespace(kind, holders),)
        case forms.PARTS, [path, whole]:
            return _parts(resolver, site, _named_by(resolver, site, path), whole)
        case forms.BUILT, [path]:
            built = _named_by(resolver, site, path)
            return tuple(each.instance if isinstance(each, Variant) else each for each in built)
        case forms.TYPE_OBJECT, [own]:
            return tuple(map(ClassOf, type(own)))
        case forms.TYPE_OBJECT, [own, trait]:
            return tuple(AsTrait(each, by) for each in type(own) for by in type(trait))
        case forms.SAME_TYPE, operands:
            return _best_known(map(value, operands))
        case forms.ASCRIBED, [declared, actual]:
            return _fill_holes(type(declared), value(actual))
        case forms.FILLED, [collection, contents]:
            declared_as = value(collection)
            return (
                declared_as if _is_complete(declared_as) else _filled(declared_as, value(contents))
            )
        case forms.UNWRAPPED, [operand]:
            return union([inner for each in value(operand) for inner in _unwrapped(each)])
        case forms.DEREFERENCED, [operand]:
            return _dereferenced(resolver, site, value(operand))
        case forms.ARITHMETIC, [left, expr.Literal(method)]:
            return _arithmetic(resolver, site, value(left), method)
    return (UNKNOWN,)


def _named_by(resolver: Resolver, site: Site, path: Expr) -> Values:
    """An instance of the struct, or the variant, that a pattern or a struct expression names."""
    if not isinstance(path, (str, expr.Attribute)):
        return evaluate.as_type(resolver, site, path)
    named: list[Value] = []
    for target in names.resolve(resolver, site, path):
        is_variant = isinstance(target, Binding) and target.symbol.kind() == Kind.CONSTANT
        if isinstance(target, Binding) and is_variant:
            enum = classes.owner_of(resolver, target.symbol)
            named.append(Variant(target.symbol, Instance(enum)) if enum else UNKNOWN)
        else:
            named += evaluate.instances_of(bindings.value_of(resolver, target, is_type=True))
    return tuple(named) or (UNKNOWN,)


def _parts(resolver: Resolver, site: Site, named: Values, whole: Expr) -> Values:
    """The value that is taken apart matters only for its type arguments."""
    holders: list[Value] = []
    for each in named:
        instance = each.instance if isinstance(each, Variant) else each
        if whole and isinstance(instance, Instance) and instance.cls.first().type_parameters:
            instance = _as_instance_of(resolver, site, instance.cls, whole)
            each = Variant(each.variant, instance) if isinstance(each, Variant) else instance
        holders.append(each)
    return named if is_unknown(named) else (Namespace(forms.FIELDS, tuple(holders)),)


def _as_instance_of(resolver: Resolver, site: Site, cls: Symbol, whole: Expr) -> Instance:
    unknown = UNKNOWN
    for step in methods.steps(
        resolver, site.file.semantics, evaluate.as_value(resolver, site, whole)
    ):
        for value in step:
            if isinstance(value, Instance) and value.cls == cls:
                return value
            unknown = _unknown_part(value)
    return Instance(cls, ((unknown,),) * len(cls.first().type_parameters))


def _unknown_part(value: Value) -> Unknown:
    if isinstance(value, External):
        return FROM_LIBRARY
    return value if isinstance(value, Unknown) else UNKNOWN


def _unwrapped(value: Value) -> Values:
    if isinstance(value, Instance) and value.cls.file.is_stub and value.arguments:
        return value.arguments[0]
    return (_unknown_part(value),)


def _dereferenced(resolver: Resolver, site: Site, operands: Values) -> Values:
    """`*x` may undo a reference or a `Deref`. The operand has the members of both results."""
    is_pointer = all(isinstance(v, Instance) and v.cls.name in methods.POINTERS for v in operands)
    semantics = site.file.semantics
    targets = methods.associated_type(resolver, semantics, operands, "Target") if is_pointer else ()
    return targets or operands


def _arithmetic(resolver: Resolver, site: Site, operands: Values, method: str) -> Values:
    if not any(map(impls.is_ours, operands)):
        return operands
    functions = members.read_at(resolver, site, (Namespace(forms.METHODS, operands),), method)
    results = calls.results(resolver, functions)
    return results if len(results) == 1 and not is_unknown(results) else (UNKNOWN,)


def _is_complete(values: Values) -> bool:
    return bool(values) and not any(map(_is_open, all_parts(values)))


def _is_open(value: Value) -> bool:
    if isinstance(value, Instance):
        return not value.arguments and bool(value.cls.first().type_parameters)
    return isinstance(value, Unknown) or (isinstance(value, TypeVar) and value.symbol.file.is_stub)


def _best_known(alternatives: Iterable[Values]) -> Values:
    best: Values = (UNKNOWN,)
    for values in alternatives:
        if _is_complete(values):
            return values
        if is_unknown(best) and (not is_unknown(values) or OVER_BUDGET in values):
            best = values
        else:
            best = _fill_holes(best, values)
    return best


def _fill_holes(declared: Values, actual: Values) -> Values:
    """`actual` may be the `Vec` that stands for whatever `collect` was asked to make."""
    if len(declared) != 1 or len(actual) != 1:
        return declared
    shape, value = declared[0], actual[0]
    if not isinstance(shape, (Instance, Tuple)):
        return actual if _is_open(shape) else declared
    if isinstance(shape, Tuple):
        if not isinstance(value, Tuple) or len(shape.items) != len(value.items):
            return declared
        return (Tuple(tuple(map(_fill_holes, shape.items, value.items)), shape.semantics),)
    if not isinstance(value, Instance) or not value.arguments:
        return declared
    given = value.arguments if shape.cls == value.cls else _collected(shape, value)
    if not shape.arguments:
        return actual if shape.cls == value.cls else declared
    filled = tuple(map(_fill_holes, shape.arguments, given))
    return (Instance(shape.cls, filled + shape.arguments[len(filled) :]),)


def _collected(collection: Instance, items: Instance) -> tuple[Values, ...]:
    """The type arguments of a standard collection that is made of the items of a `Vec`."""
    if items.cls.name != "Vec" or not collection.cls.file.is_stub or not items.arguments[0]:
        return ()
    item = items.arguments[0][0]
    if collection.cls.name in ("Option", "Result"):
        return ((Instance(items.cls, (_unwrapped(item),)),),)
    is_map = len(collection.arguments) > 1
    return item.items if is_map and isinstance(item, Tuple) else items.arguments


def _filled(collections: Values, contents: Values) -> Values:
    """The arguments of `push` or `insert` end with those of the collection's type."""
    match collections, contents:
        case [Instance(cls)], [Tuple(items)] if cls.file.is_stub:
            count = len(cls.first().type_parameters)
            if 0 < count <= len(items):
                return _fill_holes(collections, (Instance(cls, items[-count:]),))
    return collections
