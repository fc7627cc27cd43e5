"""Asking one target the question that was put to another."""

from ..suites.case import Case
from ..suites.layouts import CONTIGUOUS
from .contract import Contract


def adapted(case: Case, contract: Contract) -> Case | None:
    """The same question in the layout and options that this target has, if it can be asked."""
    if case.call.op not in contract:
        return None
    domain, given = contract[case.call.op].domain, dict(case.call.options)
    options = tuple(
        (name, given[name] if given.get(name) in values else values[0])
        for name, values in domain.options
    )
    call = case.call._replace(options=options)
    spellings = [call]
    if case.dim is not None and not domain.refusal_due(case):
        spellings += [call._replace(axis=case.dim - shift) for shift in (0, case.x.ndim)]
    # A target that always sorts, or is always stable, also answers the laxer question.
    spellings += [each._replace(sorted=True) for each in spellings]
    if "values" in contract[call.op].outputs:
        spellings += [each._replace(stable=not each.stable) for each in spellings]
    for layout in (case.layout, CONTIGUOUS):
        for spelling in spellings:
            candidate = Case(case.x, spelling, layout)
            if candidate in domain or domain.refusal_due(candidate):
                return candidate
    return None
