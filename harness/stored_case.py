"""Cases on disk: plain JSON for the call and layout, and raw bits in an .npz for the values."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..reference_impl.dtypes import DTYPES, bits
from ..suites.case import Call, Case
from ..suites.cotangents import cotangent
from ..suites.layouts import Layout


def save_cases(path: Path, cases: Sequence[Case]) -> list[dict[str, Any]]:
    """Write the arrays as x0, x1, ... and cotangent0, ...; return the rest."""
    arrays = {f"x{number}": bits(case.x) for number, case in enumerate(cases)}
    for number, case in enumerate(cases):
        if case.op.is_gradient:
            arrays[f"cotangent{number}"] = bits(cotangent(case))
    np.savez_compressed(path, **arrays)  # type: ignore[arg-type]
    return [
        {
            "dtype": case.dtype,
            "shape": case.x.shape,
            "strides": case.layout.strides(case.x.shape),
            "layout": case.layout._asdict(),
            "call": case.call._asdict() | {"options": dict(case.call.options)},
        }
        for case in cases
    ]


def load_cases(path: Path, records: Sequence[dict[str, Any]]) -> list[Case]:
    cases = []
    with np.load(path, allow_pickle=False) as arrays:
        for number, record in enumerate(records):
            call, layout = record["call"], record["layout"]
            cases.append(
                Case(
                    arrays[f"x{number}"].view(DTYPES[record["dtype"]]).reshape(record["shape"]),
                    Call(**call | {"options": tuple(call["options"].items())}),
                    Layout(**layout | {key: tuple(layout[key]) for key in ("order", "steps")}),
                )
            )
    return cases
