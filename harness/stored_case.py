"""Cases on disk: plain JSON for the call and layout, and raw bits for the values."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..reference_impl.dtypes import DTYPES, Array, bits
from ..suites.case import Call, Case
from ..suites.cotangents import cotangent
from ..suites.layouts import Layout


def describe(case: Case) -> dict[str, Any]:
    """All of a case but its values."""
    return {
        "dtype": case.dtype,
        "shape": case.x.shape,
        "strides": case.layout.strides(case.x.shape),
        "layout": case.layout._asdict(),
        "call": case.call._asdict() | {"options": dict(case.call.options)},
    }


def rebuild(record: dict[str, Any], raw: Array) -> Case:
    """The case that `describe` gave this record for, with these bits as its values."""
    call, layout = record["call"], record["layout"]
    return Case(
        raw.view(DTYPES[record["dtype"]]).reshape(record["shape"]),
        Call(**call | {"options": tuple(call["options"].items())}),
        Layout(**layout | {key: tuple(layout[key]) for key in ("order", "steps")}),
    )


def save_cases(path: Path, cases: Sequence[Case]) -> None:
    """Write the arrays to an .npz as x0, x1, ... and cotangent0, ..."""
    arrays = {f"x{number}": bits(case.x) for number, case in enumerate(cases)}
    for number, case in enumerate(cases):
        if case.op.is_gradient:
            arrays[f"cotangent{number}"] = bits(cotangent(case))
    np.savez_compressed(path, **arrays)  # type: ignore[arg-type]


def load_cases(path: Path, records: Sequence[dict[str, Any]]) -> list[Case]:
    with np.load(path, allow_pickle=False) as arrays:
        return [rebuild(record, arrays[f"x{number}"]) for number, record in enumerate(records)]
