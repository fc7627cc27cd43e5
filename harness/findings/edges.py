"""A finding's edges: likenesses of its reduced input, just outside its trigger, that passed.

If one of those very calls fails later, the fault has spread. No seed or clock decides that.
"""

import contextlib
from collections.abc import Iterator
from itertools import islice

from ...suites.case import Case, array_digest, identities
from .conditions import Among, Condition, Span, at_size
from .prober import OutOfTime, Prober
from .trigger import Trigger

_LIKENESSES = 4


def passing_edges(prober: Prober, case: Case, trigger: Trigger) -> tuple[int, ...]:
    passing = []
    with contextlib.suppress(OutOfTime):
        for key, edge in edges(case, trigger).items():
            if prober.shows([edge]) is False:
                passing.append(key)
    return tuple(passing)


def edges(case: Case, trigger: Trigger) -> dict[int, Case]:
    """The candidates, each under a digest of the very call."""
    return {
        identities(edge, array_digest(edge.x))[1] >> 32: edge
        for condition in trigger.conditions
        if condition.words
        for edge in _just_outside(case, condition)
    }


def _just_outside(case: Case, condition: Condition) -> Iterator[Case]:
    yield from islice(condition.lifted(case), None if isinstance(condition, Among) else _LIKENESSES)
    if isinstance(condition, Span) and condition.kind:
        below = condition.low // 2 if condition.powers else condition.low - (condition.modulus or 1)
        for size in (below, condition.high and condition.high + 1):
            if size and size > 0:
                yield from islice(at_size(case, condition.name, size), _LIKENESSES)
