"""Finding a reduced case's trigger, by varying one thing at a time."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...reference_impl.dtypes import NAMES
from ...suites.case import Case
from ...suites.domain import MAX_RANK
from ...suites.patterns import Pattern
from ..judge.ranking import negative
from . import edits
from .conditions import INCIDENTAL, Among, Condition, Needs, Span, measure
from .facets import facet, facet_names
from .features import FEATURES, SPECIAL, closely_spaced, has, plain, renumberings, without
from .prober import OutOfTime, Prober
from .spans import least_spans, survey_sizes
from .trigger import SOME_VALUES, UNEXPLORED, Trigger

_SIGNED = {"nan": ("a positive NaN", "a negative NaN"), "infinity": ("+inf", "-inf")}
# Where each probe is a dear compilation, only these values of the wider facets are tried.
_TELLING: dict[str, tuple[object, ...]] = {
    "dtype": ("float32", "bfloat16", "int64"),
    "layout": ("contiguous",),
    "rank": (1, 2, 3),
}
_ORDINARY = Pattern("bell", "mixed", "random", "none", "one")


def survey(prober: Prober, case: Case, stages: Sequence[Case], reduced: bool) -> Trigger:
    """The trigger of `case`. `stages` are larger cases that show the same failure."""
    if prober.invalid:
        return Trigger(dtypes=(case.dtype,), invalid=prober.invalid)
    choices: list[Condition] = []
    needs: list[Condition] = []
    sizes: list[Condition] = list(least_spans(case))
    dtypes, notes = [case.dtype], [UNEXPLORED]
    with contextlib.suppress(OutOfTime):
        if reduced or prober.tries == 1:  # luck on a large input would pass for a need
            needs += needs_of(prober, case)
        for name in sorted(facet_names(prober.domain), key=lambda name: name != "dtype"):
            among = _among(prober, case, name)
            if name == "dtype":
                dtypes = [dtype for dtype in NAMES if dtype in among.seen]
            if among.clear:
                choices.append(among)
        sizes = survey_sizes(prober, case, stages)
        ordinary = needs or case.x.size <= 8 or _shows_on_ordinary_values(prober, case)
        if needs or not ordinary:
            sizes = [_by_values(condition, stages) for condition in sizes]
        notes = ([] if reduced else notes) + ([] if ordinary else [SOME_VALUES])
    return Trigger((*choices, *sizes, *needs), tuple(dtypes), tuple(notes))


def _by_values(condition: Condition, stages: Sequence[Case]) -> Condition:
    """Where values matter, a likeness of another size may have passed only for lack of them."""
    if not isinstance(condition, Span):
        return condition
    high = condition.high
    if high is not None and high > 1 and any(measure(s, condition.name) > high for s in stages):
        condition = replace(condition, high=None, gaps=(high + 1,))
    return replace(condition, gaps=()) if condition.low <= INCIDENTAL else condition


def _among(prober: Prober, case: Case, name: str) -> Among:
    read, values, change = facet(name)
    seen: list[object] = list(read(case))
    clear: list[object] = []
    for value in values(prober.domain):
        if prober.thrifty and value not in _TELLING.get(name, [value]):
            continue
        if name == "rank" and prober.bench.compile_seconds and 3 < value < MAX_RANK and not clear:
            continue  # each is a compilation, and the ends speak for the middle
        if value not in read(case):
            shows = prober.shows(change(case, value))
            if shows is not None:
                (seen if shows else clear).append(value)
    return Among(name, tuple(seen), tuple(clear))


def needs_of(prober: Prober, case: Case) -> list[Needs]:
    if case.x.size == 0:
        return []

    def shows(*matrices: np.ndarray | None) -> bool | None:
        return prober.shows(edits.with_rows(case, rows) for rows in matrices if rows is not None)

    rows = case.matrix()
    present = [name for name in FEATURES if has(rows, name)]
    needs = []
    for name in present:
        others = [other for other in present if other != name]
        if shows(*renumberings(rows, others), without(rows, name)) is False:
            needs.append(name)
    if shows(plain(rows, [*present, "tie"])) is False:
        # Renumbering lost it, so those tests said nothing of what else renumbering changes.
        needs = [name for name in needs if name not in ("negative", "tie")]
        detail = "closely spaced values" if closely_spaced(rows) else "particular magnitudes"
        return [*map(Needs, needs), Needs("values", detail)]
    if "negative-zero" in needs:
        needs = [name for name in needs if name not in ("zero", "tie")]
    if prober.rule == "nan" and "nan" not in needs:
        needs.insert(0, "nan")
    if prober.rule == "ties":
        needs = [*(name for name in needs if name != "tie"), "tie"]
    details = {}
    for name in {"nan", "infinity"} & set(needs):
        special = SPECIAL[name](rows)
        signs = set(negative(rows[special]).tolist())
        if len(signs) == 1 and shows(np.where(special, edits.mirrored(rows), rows)) is False:
            details[name] = _SIGNED[name][signs.pop()]
    return [Needs(name, details.get(name, "")) for name in needs]


def _shows_on_ordinary_values(prober: Prober, case: Case) -> bool:
    return prober.shows(edits.refilled(case, seed, _ORDINARY) for seed in range(3)) is not False
