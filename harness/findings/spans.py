"""Finding at which sizes a fault shows: from a threshold, in a window, or at a remainder."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from ...suites.case import Case
from . import edits
from .conditions import INCIDENTAL, Condition, LargeK, Span, at_size, measure
from .prober import Prober

Shows = Callable[[int], bool | None]
_GAP = 4
_EVIDENCE = 8


def least_spans(case: Case) -> Iterator[Span]:
    """What reducing alone has shown: the least length, k and rows."""
    k = case.call.k if case.op.takes_k else 0
    yield Span("length", case.length, implied=case.length <= k + 2 and k > 0)
    if case.op.takes_k:
        yield Span("k", k)
    yield Span("rows", case.rows)


def survey_sizes(prober: Prober, case: Case, stages: Sequence[Case]) -> list[Condition]:
    if case.x.ndim == 0:
        return []
    if case.x.size == 0:
        return _empty_spans(prober, case)
    if _is_by_total_size(prober, case):
        spans = [Span("elements", case.x.size), *(s for s in least_spans(case) if s.name == "k")]
    else:
        spans = list(least_spans(case))
    large_k = _large_k(prober, case)
    conditions: list[Condition] = [large_k] if large_k else []
    for span in spans:
        if large_k and span.name == "k":
            continue
        allowed = getattr(prober.domain, {"length": "lengths"}.get(span.name, span.name), None)
        floor = allowed is not None and allowed.at_most(span.low - 1) is None
        span = replace(span, implied=floor or (span.implied and not large_k))
        if span.low == 1 and span.name != "k" and prober.shows(at_size(case, span.name, 0)):
            span = replace(span, low=0)  # reducing keeps clear of empty inputs
        conditions.append(
            _above(span, _shows_at(prober, span.name, case, stages, conditions[:]), prober)
        )
    return conditions


def _empty_spans(prober: Prober, case: Case) -> list[Condition]:
    """An input is empty if it has no rows, or if they have no length. Either may matter."""
    name = "rows" if case.length else "length"
    other = np.empty((3, 0) if case.length else (0, 3), case.x.dtype)
    likenesses = edits.reframed(case, other, (len(other),))
    if prober.shows(edits.with_call(c, k=k) for c in likenesses for k in (0, 1)):
        name = "elements"
    spans: list[Condition] = [Span(name, 0, 0)]
    for span in least_spans(case):
        if span.name != name and (name != "elements" or span.low > INCIDENTAL):
            spans.append(_above(span, _shows_at(prober, span.name, case, (), spans[:]), prober))
    return spans


def _shows_at(
    prober: Prober, name: str, case: Case, stages: Sequence[Case], found: list[Condition]
) -> Shows:
    def shows(size: int) -> bool | None:
        # A larger failing case, cut down, may keep what the small one, blown up, does not.
        larger = [stage for stage in stages if _is_larger_only_in(name, size, stage, case)]
        likenesses = chain(*(at_size(base, name, size) for base in (case, *larger[-1:])))
        sized = (c for c in likenesses if name == "elements" or measure(c, name) == size)
        # A likeness that has left another size's span would pass for that reason.
        return prober.shows(
            c for c in sized if all(s.holds(c) for s in found if isinstance(s, Span))
        )

    return shows


def _is_larger_only_in(name: str, size: int, stage: Case, case: Case) -> bool:
    """Larger in anything else, a stage could be failing for another reason."""
    room = {other: 4 * measure(case, other) for other in ("length", "k", "rows") if other != name}
    if name == "k":
        room["length"] = max(room["length"], 4 * size)
    alike = (stage.dtype, stage.layout, stage.call[2:]) == (case.dtype, case.layout, case.call[2:])
    roomy = all(measure(stage, other) <= most for other, most in room.items())
    return alike and roomy and measure(stage, name) >= size


def _above(span: Span, shows: Shows, prober: Prober) -> Span:
    """Probe above the least size, and describe only what was seen."""
    low = span.low
    power = max(64, 1 << low.bit_length())
    sizes = {low + 1, low + 2, power, power + 1, 2 * low + 3}
    if prober.thrifty:
        sizes = {power + 1}
    elif prober.bench.compile_seconds:
        sizes = {low + 1, power, 16 * power + 33 if power < 1024 else power + 1}
    elif prober.rule != "timeout":
        sizes |= {low + 3, 2 * low, power + power // 2 + 7}
        sizes |= {4 * power + 3, 1024 + 33} if power < 1024 else set()
    seen = {size: shows(size) for size in sorted(sizes) if size > low}
    if False not in seen.values():
        return span
    if prober.thrifty:
        return replace(span, gaps=tuple(seen))
    steps = [1 << e for e in range(min(power, 1 << 13).bit_length())]
    for size in sorted({start + step for start in (low, power) for step in steps} - set(seen)):
        seen[size] = shows(size)
    told = {size: answer for size, answer in sorted(seen.items()) if answer is not None}
    failing = [low, *(size for size, answer in told.items() if answer)]
    passing = [size for size, answer in told.items() if not answer]
    if len(passing) == 1 and failing[-1] > 1:  # too little to call an end or a pattern
        return replace(span, gaps=tuple(passing))
    last = max(size for size in failing if size < passing[0])
    if last < failing[-1]:
        guesses = [
            replace(span, modulus=m, remainder=r) for m in steps[1:] for r in (low % m, None)
        ]
        for guess in (*guesses, replace(span, powers=True)) if len(told) >= _EVIDENCE else ():
            if all(map(guess.admits, failing)) and not any(map(guess.admits, passing)):
                return guess
        resumes = min(size for size in failing if size > last)
        if sum(size < resumes for size in passing) < _GAP:
            return replace(span, gaps=tuple(passing))
    # Whatever fails past a long gap is reduced in its own right.
    return replace(span, high=_last_failing(shows, last, passing[0]), implied=False)


def _last_failing(shows: Shows, failing: int, passing: int) -> int:
    while abs(passing - failing) > 1:
        middle = (failing + passing) // 2
        failing, passing = (failing, middle) if shows(middle) is False else (middle, passing)
    return failing


def _is_by_total_size(prober: Prober, case: Case) -> bool:
    """Whether the same elements in more, shorter rows fail too."""
    if case.length <= 8 * INCIDENTAL or case.dim is None or case.x.size == 0:
        return False

    def folded(parts: int) -> Iterator[Case]:
        rows, length = parts * case.rows, -(-case.length // parts)
        for shift in (0, case.x.size - rows * length):
            matrix = case.matrix().take(np.arange(rows * length) + shift, mode="wrap")
            yield from edits.reframed(case, matrix.reshape(rows, length), (rows,))

    return all(prober.shows(folded(parts)) for parts in (2, 4))


def _large_k(prober: Prober, case: Case) -> LargeK | None:
    k, n = case.call.k, case.length
    if not case.op.takes_k or 8 * k <= n or case.dim is None or case.x.size == 0:
        return None
    length = max(64, 4 << (n - 1).bit_length()) + n % 2
    longer = list(at_size(case, "length", length))
    if prober.shows(c for c in longer if c.call.k == k) is not False:
        return None
    found = next((c for c in longer if c.call.k > k and prober.shows([c])), None)
    if found is None:
        return None
    others = [c for c in longer if c.call.k == k] + [found]

    def shows(size: int) -> bool | None:
        return prober.shows(edits.with_call(c, k=size) for c in others)

    least = _last_failing(shows, found.call.k, k)
    return LargeK(least, length) if 16 * least > length and least > 2 * k else None
