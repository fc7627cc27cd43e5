"""Arrays as Python source: a literal, a formula, or a load from the file beside the script."""

import numpy as np

from ...reference_impl.dtypes import INFINITY_BITS, NAME_OF, Array, bits
from .evidence import number

_LITERAL_UP_TO = 48
_MOST_EXCEPTIONS = 8


def dtype_source(x: Array) -> str:
    name = NAME_OF[x.dtype]
    return {"bfloat16": "ml_dtypes.bfloat16", "bool": "bool"}.get(name, f"np.{name}")


def value_source(value: np.generic) -> str:
    return number(value).replace("nan", "np.nan").replace("inf", "np.inf")


def _has_plain_nans(flat: Array) -> bool:
    if flat.dtype not in INFINITY_BITS:
        return True
    with np.errstate(invalid="ignore"):
        wide = flat.astype(np.float64)
    plain = np.where(np.isnan(wide), np.copysign(np.nan, wide), wide).astype(flat.dtype)
    return plain.tobytes() == flat.tobytes()


def array_source(name: str, x: Array, stored_as: str) -> str:
    """Statements that bind `name` to an array with the very bits of `x`."""
    flat, dtype = x.reshape(-1), dtype_source(x)
    shaped = "" if x.ndim == 1 else f".reshape({x.shape})"
    if x.size == 0:
        return f"{name} = np.empty({x.shape}, {dtype})"
    if _has_plain_nans(flat):
        if x.size <= _LITERAL_UP_TO:
            return f"{name} = np.array([{', '.join(map(value_source, flat))}], {dtype}){shaped}"
        if formula := _formula(name, flat):
            return formula + (f"\n{name} = {name}{shaped}" if shaped else "")
    elif x.size <= _LITERAL_UP_TO:
        words = ", ".join(map(hex, bits(flat).tolist()))
        return f"{name} = np.array([{words}], np.{bits(flat).dtype}).view({dtype}){shaped}"
    return f'{name} = np.load(Path(__file__).with_suffix(".npz"))["{stored_as}"].view({dtype})'


def _formula(name: str, flat: Array) -> str | None:
    """A constant or a ramp, with a few places set apart."""
    size, dtype, middle = len(flat), dtype_source(flat), len(flat) // 2
    bases = [
        (f"np.full({size}, {value_source(flat[middle])}, {dtype})", np.full(size, flat[middle]))
    ]
    centre = float(flat[middle])
    if abs(centre) < 2**40:
        for step in (1, -1):
            start = int(centre) - step * middle
            ramp = f"np.arange({start}, {start + step * size}{', -1' * (step < 0)}).astype({dtype})"
            with np.errstate(over="ignore"):
                bases.append((ramp, (start + step * np.arange(size)).astype(flat.dtype)))
    for text, base in bases:
        apart = np.flatnonzero(bits(base) != bits(flat))
        if len(apart) <= _MOST_EXCEPTIONS:
            sets = (f"\n{name}[{place}] = {value_source(flat[place])}" for place in apart)
            return f"{name} = {text}{''.join(sets)}"
    return None
