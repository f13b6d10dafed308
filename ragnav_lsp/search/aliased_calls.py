"""Calls of a function through a variable or a field that it was assigned to by name."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ragnav_lsp.facts import expr
from ragnav_lsp.facts.model import FUNCTIONS, VARIABLES, Kind, Role
from ragnav_lsp.inference.memo import cached
from ragnav_lsp.inference.symbols import SourceFile, Symbol, symbol_of
from ragnav_lsp.search.analysis import Analysis
from ragnav_lsp.search.references import DISPATCHED, RESOLVED, Reference, references


def calls_through_variables(
    analysis: Analysis, uses: Iterable[Reference], level: int
) -> list[Reference]:
    """Given the uses of some functions, the calls of the variables that those uses assign to.

    Such a call is sure only if nothing else is ever put into the variable. A variable that takes
    one over under the same name counts too: `return { save }`, then `const { save } = useForm()`.
    """
    reads: dict[Symbol, list[Reference]] = {}
    for read in uses:
        if read.use.role == Role.READ and read.symbol.kind() in FUNCTIONS - {Kind.PROPERTY}:
            for variable in _variables_given(analysis, read):
                reads.setdefault(variable, []).append(read)
    calls: list[Reference] = []
    pending = list(reads)
    while pending:
        of_variables, pending = references(analysis, pending, max(level, DISPATCHED)), []
        rewritten = {each.symbol for each in of_variables if each.use.role == Role.WRITE}
        for use in of_variables:
            is_fixed = use.symbol not in rewritten and _has_one_value(use.symbol)
            least = max(use.level, RESOLVED if is_fixed else DISPATCHED)
            held = [
                use._replace(symbol=read.symbol, level=max(least, read.level))
                for read in reads[use.symbol]
            ]
            if use.use.role == Role.CALL:
                calls += (call for call in held if call.level <= level)
            elif use.use.role == Role.READ and use.level == RESOLVED:
                for variable in _variables_given(analysis, use):
                    if variable.name == use.name and variable not in reads:
                        reads[variable] = held
                        pending.append(variable)
    return calls


def _has_one_value(variable: Symbol) -> bool:
    first, *others = variable.definitions()
    value = first.value.inner if isinstance(first.value, expr.At) else first.value
    return not others and first.kind != Kind.PARAMETER and not isinstance(value, expr.Union)


def _variables_given(analysis: Analysis, read: Reference) -> Iterator[Symbol]:
    """The variables and fields that are assigned the function which `read` names."""
    for index in _assignments_by_value(analysis, read.file).get(read.name, ()):
        assignment = read.file.facts.definition(index)
        if assignment.start <= read.use.position < assignment.end:
            yield symbol_of(read.file, index)


@cached
def _assignments_by_value(analysis: Analysis, file: SourceFile) -> dict[str, list[int]]:
    """For a name, the definitions such as `x = a.name` or `x = given or a.name`."""
    table: dict[str, list[int]] = {}
    for index, definition in enumerate(file.facts.definitions()):
        if definition.kind in VARIABLES:
            value = definition.value
            value = value.inner if isinstance(value, expr.At) else value
            for arm in value.alternatives if isinstance(value, expr.Union) else (value,):
                table.setdefault(expr.last_name(arm), []).append(index)
    return table
