"""What a report needs to draw a finding's input, with the wrong elements marked."""

import numpy as np
from typing_extensions import TypedDict

from ...reference_impl.dtypes import NAME_OF, Array
from ...reference_impl.keys import order_keys
from ..contract import Terms
from ..trials import Trial
from .blame import blame
from .evidence import due_outputs, number

_WHOLE_UP_TO = 24
_MARKS_SHOWN = 4
_UNDRAWABLE = ("outputs", "shape", "dtype", "input", "accepts")


class Cell(TypedDict):
    at: int
    text: str
    height: float | None
    """From 0 to 1, by rank among the values drawn. None for a NaN and for what is no value."""
    mark: str
    """wrong, missed, or nothing."""


class Strip(TypedDict):
    """One row. If it is long, only its ends and the stretches around its first marks."""

    label: str
    length: int
    marked: int
    cells: list[Cell]


class Picture(TypedDict, total=False):
    row: int
    rows: int
    strips: list[Strip]


def picture(trial: Trial, terms: Terms) -> Picture:
    case, reply, (_, rule, row) = trial
    if case.x.size == 0:
        return {}
    if terms.domain.refusal_due(case):  # its axis may not exist
        return {"row": 0, "rows": 1, "strips": [_strip("x", case.x.reshape(-1), {}, True)]}
    x = case.matrix()[row]
    if reply.status != "ok" or rule in _UNDRAWABLE:
        return {"row": row, "rows": case.rows, "strips": [_strip("x", x, {}, True)]}
    due = due_outputs(case, terms, row)
    got = {k: case.to_rows(o, len(due[k]))[row] for k, o in zip(terms.outputs, reply.outputs)}
    fault = blame(trial, terms, got, due)
    strips = [_strip("x", x, {"missed": fault.missed, "wrong": fault.wrong}, True)]
    for kind in got:
        bars = kind == "values"
        strips.append(_strip(f"{kind} got", got[kind], {"wrong": fault.places}, bars))
        strips.append(_strip(f"{kind} due", due[kind], {}, bars, fault.places))
    return {"row": row, "rows": case.rows, "strips": strips}


def _strip(
    label: str, row: Array, marks: dict[str, Array], bars: bool, around: Array | None = None
) -> Strip:
    centres = [*marks.values(), *([] if around is None else [around])]
    near = [int(at) + step for some in centres for at in some[:_MARKS_SHOWN] for step in (-1, 0, 1)]
    ends = [*range(3 if near else 12), len(row) - 2, len(row) - 1]
    shown = range(len(row)) if len(row) <= _WHOLE_UP_TO else sorted({*near, *ends})
    places = np.array([at for at in shown if 0 <= at < len(row)], np.int64)
    values = row[places]
    heights = _heights(values) if bars and row.dtype in NAME_OF else [None] * len(places)
    mark_at = {
        int(at): mark for mark, some in marks.items() for at in places[np.isin(places, some)]
    }
    cells: list[Cell] = [
        {"at": int(at), "text": number(value), "height": height, "mark": mark_at.get(at, "")}
        for at, value, height in zip(places, values, heights)
    ]
    marked = len(np.unique(np.concatenate([places[:0], *marks.values()])))
    return {"label": label, "length": len(row), "marked": marked, "cells": cells}


def _heights(values: Array) -> list[float | None]:
    with np.errstate(invalid="ignore"):
        nans = np.isnan(values.astype(np.float64))
    keys = order_keys(values)
    levels = np.unique(keys[~nans])
    return [
        None if nan else round((int(levels.searchsorted(key)) + 1) / len(levels), 2)
        for key, nan in zip(keys, nans)
    ]
