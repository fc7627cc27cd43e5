"""What a report needs to draw a finding's input, with the wrong elements marked."""

import numpy as np
from typing_extensions import TypedDict

from ...reference_impl.dtypes import Array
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
        return {"row": 0, "rows": 1, "strips": _unmarked(case.x.reshape(-1))}
    x = case.matrix()[row]
    if reply.status != "ok" or rule in _UNDRAWABLE:
        return {"row": row, "rows": case.rows, "strips": _unmarked(x)}
    due = due_outputs(case, terms, row)
    got: dict[str, Array] = {
        k: case.to_rows(o, len(due[k]))[row] for k, o in zip(terms.outputs, reply.outputs)
    }
    fault = blame(trial, terms, got, due)
    # Where only the order is wrong, another choice than the due one was a free one.
    missed = {} if rule == "order" and "gradient" not in got else {"missed": fault.missed}
    marks = {**missed, "wrong": fault.wrong}
    values = [each["values"].astype(x.dtype) for each in (got, due) if "values" in each]
    drawn = [x[_shown(x, *marks.values())], *(v[_shown(v, fault.places)] for v in values)]
    scale = np.concatenate(drawn)
    strips = [_strip("x", x, marks, scale)]
    for kind in got:
        bars = scale if kind == "values" else None
        sound = {kind, rule} == {"values", "indices"}  # the fault is in the other output
        wrong = {} if sound else {"wrong": fault.places}
        strips.append(_strip(f"{kind} got", got[kind], wrong, bars, fault.places))
        strips.append(_strip(f"{kind} due", due[kind], {}, bars, fault.places))
    return {"row": row, "rows": case.rows, "strips": strips}


def _unmarked(x: Array) -> list[Strip]:
    return [_strip("x", x, {}, x[_shown(x)])]


def _shown(row: Array, *centres: Array) -> Array:
    near = [int(at) + step for some in centres for at in some[:_MARKS_SHOWN] for step in (-1, 0, 1)]
    ends = [*range(3 if near else 12), len(row) - 2, len(row) - 1]
    shown = range(len(row)) if len(row) <= _WHOLE_UP_TO else sorted({*near, *ends})
    return np.array([at for at in shown if 0 <= at < len(row)], np.int64)


def _strip(
    label: str, row: Array, marks: dict[str, Array], scale: Array | None, *around: Array
) -> Strip:
    """`scale` holds every value that gets a bar in the picture, if this row's do."""
    places = _shown(row, *marks.values(), *around)
    values = row[places]
    heights = [None] * len(places) if scale is None else _heights(values.astype(scale.dtype), scale)
    mark_at = {
        int(at): mark for mark, some in marks.items() for at in places[np.isin(places, some)]
    }
    cells: list[Cell] = [
        {"at": int(at), "text": number(value), "height": height, "mark": mark_at.get(at, "")}
        for at, value, height in zip(places, values, heights)
    ]
    marked = len(np.unique(np.concatenate([places[:0], *marks.values()])))
    return {"label": label, "length": len(row), "marked": marked, "cells": cells}


def _heights(values: Array, scale: Array) -> list[float | None]:
    with np.errstate(invalid="ignore"):
        nans, off_scale = (np.isnan(each.astype(np.float64)) for each in (values, scale))
    keys, levels = order_keys(values), np.unique(order_keys(scale)[~off_scale])
    return [
        None if nan else round((int(levels.searchsorted(key)) + 1) / len(levels), 2)
        for key, nan in zip(keys, nans)
    ]
