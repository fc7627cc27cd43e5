"""Kinds of value that a fault may need, and the same order told in plainer numbers."""

from collections.abc import Callable, Collection
from typing import Any

import ml_dtypes
import numpy as np

from ...reference_impl.dtypes import INFINITY_BITS, Array, bits
from ...reference_impl.general import first_indices
from ...reference_impl.keys import order_keys
from ...suites.distributions import key_space
from ...suites.specials import special_bits
from ..judge.ranking import magnitudes, nans_of, negative, subnormals_of


def _with_bits(x: Array, kind: str) -> Array:
    return np.isin(bits(x), np.array(special_bits(x.dtype)[kind], bits(x).dtype))


def _floats_only(mask: Callable[[Array], Array | None]) -> Callable[[Array], Array]:
    def masked(x: Array) -> Array:
        found = mask(x) if x.dtype in INFINITY_BITS else None
        return np.zeros(x.shape, bool) if found is None else found

    return masked


def _zeros(x: Array) -> Array:
    return order_keys(x) == key_space(x.dtype).zero


# Values that keep their identity when the others are renumbered, in the order they are given up.
SPECIAL: dict[str, Callable[[Array], Array]] = {
    "nan": _floats_only(nans_of),
    "infinity": _floats_only(lambda x: _with_bits(x, "infinities")),
    "extreme": lambda x: _with_bits(x, "extremes") & (bits(x) != 0) & (x.dtype.kind != "b"),
    "subnormal": _floats_only(subnormals_of),
    "negative-zero": _floats_only(lambda x: (magnitudes(x) == 0) & negative(x)),
    "zero": lambda x: _zeros(x) & (x.dtype.kind != "b"),
}
FEATURES = (*SPECIAL, "negative", "tie")
FLOAT_ONLY = ("nan", "infinity", "subnormal", "negative-zero")

WORDS = {
    "nan": "a NaN",
    "infinity": "an infinity",
    "extreme": "the dtype's greatest or least value",
    "subnormal": "a subnormal",
    "negative-zero": "-0.0",
    "zero": "a zero",
    "negative": "a negative value",
    "tie": "a tie",
}


def has(rows: Array, feature: str) -> bool:
    if feature == "tie":
        keys = np.sort(order_keys(rows))
        return bool((keys[:, 1:] == keys[:, :-1]).any())
    if feature == "negative":
        return bool((order_keys(rows) < key_space(rows.dtype).zero).any())
    return bool(SPECIAL[feature](rows).any())


def whole_numbers(numbers: Array, dtype: np.dtype[Any]) -> Array | None:
    """Values in the order of these non-zero integers: themselves, if the dtype has them."""
    space = key_space(dtype)
    least, most = (int(numbers.min()), int(numbers.max())) if numbers.size else (1, 1)
    reach = max(most, -least)
    if dtype.kind == "b":
        return numbers > 1 if least > 0 and most <= 2 else None
    if not space.is_float:
        inside = -space.zero < min(least, 0) + (least > 0) and most < space.high - space.zero
        return numbers.astype(dtype) if inside else None
    fraction = ml_dtypes.finfo(dtype).nmant
    if reach <= 2 << fraction:
        return numbers.astype(np.float64).astype(dtype)
    step = (INFINITY_BITS[dtype] - (1 << fraction) - 2) // reach
    if not step:
        return None
    keys = np.sign(numbers) * (np.abs(numbers) * step + (1 << fraction)) + space.zero
    return space.values(keys.astype(space.unsigned))


def plain(rows: Array, keep: Collection[str], dtype: np.dtype[Any] | None = None) -> Array | None:
    """The same order in small whole numbers, with only the features in `keep`.

    None if `dtype` cannot hold that.
    """
    dtype = dtype or rows.dtype
    held = np.zeros(rows.shape, bool)
    for feature in SPECIAL:
        if feature in keep:
            mask = SPECIAL[feature](rows)
            if feature in FLOAT_ONLY and dtype not in INFINITY_BITS and mask.any():
                return None
            held |= _zeros(rows) if feature == "negative-zero" and mask.any() else mask
    keys = order_keys(rows)
    below = keys < key_space(rows.dtype).zero if "negative" in keep else np.zeros_like(held)
    if "tie" in keep:
        distinct, codes = np.unique(keys[~held], return_inverse=True)
        numbers = np.ones(rows.shape, np.int64)
        numbers[~held] = codes - len(np.unique(keys[below & ~held])) * bool(len(distinct))
    else:
        numbers = np.empty(rows.shape, np.int64)
        order = first_indices(keys, rows.shape[1])
        np.put_along_axis(numbers, order, np.arange(rows.shape[1]), 1)
        numbers -= below.sum(axis=1, keepdims=True)
    numbers += numbers >= 0
    numbers[held] = 1
    result = None
    if "tie" not in keep and len(rows) > 1:  # rows that differ show a value from the wrong one
        apart = np.arange(len(rows))[:, None] * rows.shape[1] * np.sign(numbers)
        result = whole_numbers(numbers + apart, dtype)
    result = whole_numbers(numbers, dtype) if result is None else result
    if result is not None and held.any():
        specials = rows[held]
        if "negative-zero" not in keep:
            specials[_zeros(specials)] = 0
        result[held] = _carried(specials, dtype)
    return result


def renumberings(rows: Array, keep: Collection[str]) -> list[Array | None]:
    """`plain`, and if that breaks ties, also with them broken the other way."""
    other = None if "tie" in keep else plain(rows[:, ::-1].copy(), keep)
    return [plain(rows, keep), None if other is None else other[:, ::-1]]


def _carried(specials: Array, dtype: np.dtype[Any]) -> Array:
    """Special values as their like in another dtype."""
    if specials.dtype == dtype:
        return specials
    space, table = key_space(dtype), special_bits(dtype)
    floats = specials.dtype in INFINITY_BITS
    minus = negative(specials) if floats else order_keys(specials) < key_space(specials.dtype).zero
    raw = np.zeros(specials.shape, space.unsigned)
    if not space.is_float:
        ends = np.array(table["extremes"], space.unsigned)
        return np.where(_zeros(specials), raw, ends[1 - minus]).view(dtype)
    for feature, kind in (("nan", "nans"), ("infinity", "infinities"), ("extreme", "extremes")):
        raw[SPECIAL[feature](specials)] = table[kind][0]
    tiny = SPECIAL["subnormal"](specials)
    raw[tiny] = np.unique(magnitudes(specials[tiny]), return_inverse=True)[1] % 127 + 1
    raw[minus] |= space.zero
    return raw.view(dtype)


def without(rows: Array, feature: str) -> Array | None:
    """The rows with one feature taken away, and as little else changed as can be."""
    if feature not in SPECIAL:
        return plain(rows, [other for other in FEATURES if other != feature])
    mask, result = SPECIAL[feature](rows), rows.copy()
    stand_in = {"negative-zero": 0, "zero": 1, "subnormal": 1}.get(feature, 100)
    result[mask] = stand_in
    if stand_in and key_space(rows.dtype).zero:
        result[mask & (order_keys(rows) < key_space(rows.dtype).zero)] = -stand_in
    return result


def neighbours(rows: Array, dtype: np.dtype[Any]) -> Array | None:
    """The same order in consecutive values of `dtype`: from 1.0 up, or just below its greatest."""
    space = key_space(dtype)
    distinct, codes = np.unique(order_keys(rows), return_inverse=True)
    start = space.high - len(distinct)
    if space.is_float:
        start = min(start, int(order_keys(np.ones(1, dtype))[0]))
    if start < space.low:
        return None
    return space.values(codes.reshape(rows.shape).astype(space.unsigned) + start)


def rescaled(rows: Array, dtype: np.dtype[Any]) -> Array:
    """Integers at the same places within the range of another integer type."""
    space = key_space(dtype)
    wide = order_keys(rows).astype(np.uint64) << 64 - 8 * rows.itemsize
    return space.values((wide >> 64 - space.width).astype(space.unsigned))


def stand_ins(rows: Array, special: str) -> list[Array | None]:
    """The rows with a special value replaced by the next less special thing.

    One fault can often be met through several of them. Reducing toward the same one each time
    keeps its id the same.
    """
    if special == "subnormal":
        return [neighbours(rows, rows.dtype)]
    mask, space = SPECIAL[special](rows), key_space(rows.dtype)
    if special == "extreme":
        keys = order_keys(rows)
        inward = np.where(keys == space.low, keys + 64, keys - 64)
        return [np.where(mask, space.values(inward), rows)]
    ends = np.array(special_bits(rows.dtype)["infinities" if special == "nan" else "extremes"])
    ends = ends.astype(space.unsigned).view(rows.dtype)
    signs = [negative(rows)] if special == "infinity" else [np.zeros_like(mask), np.ones_like(mask)]
    return [np.where(mask, ends[sign.astype(np.intp)], rows) for sign in signs]


def of_one_sign(rows: Array, special: str) -> list[Array | None]:
    """The rows with a special value kept only where it is positive, or only where negative."""
    gone = without(rows, special)
    if gone is None or rows.dtype not in INFINITY_BITS:
        return []
    return [np.where(negative(rows) == sign, rows, gone) for sign in (False, True)]


def closely_spaced(rows: Array) -> bool:
    """Whether two different values agree in the leading two thirds of their bits."""
    keys = np.unique(order_keys(rows))
    big = rows.dtype in INFINITY_BITS or float(np.abs(rows.astype(np.float64)).max()) > 2**11
    return big and bool((np.diff(keys) < 1 << 8 * keys.itemsize // 3).any())
