"""The order that a contract puts on the elements of a matrix of rows."""

from typing import NamedTuple

import ml_dtypes
import numpy as np

from ...reference_impl.dtypes import INFINITY_BITS, Array, bits
from ...reference_impl.keys import order_keys
from ..contract import Order

REFERENCE = Order("largest")
FREE_NANS = ("unspecified", "undefined")


class Ranking(NamedTuple):
    keys: Array
    """Unsigned, ascending in output order."""
    wild: Array | None = None
    """Elements that may stand anywhere. Their keys are the greatest."""
    loose: Array | None = None
    """Elements to which no tie rule applies."""
    flushed: Array | None = None
    """The keys with subnormals as zeros, where each of them may count either way."""


def top_key(keys: Array) -> int:
    return (1 << 8 * keys.itemsize) - 1


def magnitudes(x: Array) -> Array:
    return bits(x) & (top_key(x) >> 1)


def nans_of(x: Array) -> Array | None:
    """Where the NaNs are, or None if there is none."""
    infinity = INFINITY_BITS.get(x.dtype)
    if infinity is None:
        return None
    nans = magnitudes(x) > infinity
    return nans if np.count_nonzero(nans) else None


def subnormals_of(x: Array) -> Array | None:
    if x.dtype not in INFINITY_BITS:
        return None
    tiny = magnitudes(x) - 1 < (1 << ml_dtypes.finfo(x.dtype).nmant) - 1
    return tiny if np.count_nonzero(tiny) else None


def negative(x: Array) -> Array:
    """Where the sign bit of a float is set."""
    return bits(x) > top_key(x) >> 1


def flush(x: Array) -> Array:
    """`x` with each subnormal replaced by the zero of its sign."""
    tiny = subnormals_of(x)
    if tiny is None:
        return x
    return np.where(tiny, bits(x) ^ magnitudes(x), bits(x)).view(x.dtype)


def rank(x: Array, descending: bool, order: Order, keys: Array | None = None) -> Ranking:
    """Rank `x`. Given the reference's `keys`, it returns those very keys where they serve."""
    if keys is None:
        keys = order_keys(x, descending)
    if x.dtype not in INFINITY_BITS or order == REFERENCE:
        return Ranking(keys)
    nans = None if order.nan == "largest" and order.zeros == "equal" else nans_of(x)
    if order.zeros == "ordered":
        below = negative(x) if nans is None else negative(x) & ~nans
        keys = keys + below if descending else keys - below
    wild = loose = None
    if nans is not None and order.nan != "largest":
        keys = keys.copy()
        keys[nans] = top_key(keys)
        if order.nan == "by-sign":
            keys[nans & (negative(x) != descending)] = 0
            loose = nans
        elif order.nan in FREE_NANS:
            wild = nans
    flushed = None
    if order.subnormals == "flushed" and (zeroed := flush(x)) is not x:
        flushed = rank(zeroed, descending, order._replace(subnormals="kept")).keys
    return Ranking(keys, wild, loose, flushed)
