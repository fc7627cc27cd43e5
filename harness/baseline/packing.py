"""Data that only tiebreak reads, as one string: JSON and raw bits, compressed, in base 64."""

import base64
import json
import lzma
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...reference_impl.dtypes import Array, bits
from ...suites.profiles import MAX_ELEMENTS

_MOST_BYTES = 8 * MAX_ELEMENTS
# Reduced inputs are mostly ramps, which a difference of neighbours makes constant.
_FILTERS = [{"id": lzma.FILTER_DELTA, "dist": 8}, {"id": lzma.FILTER_LZMA2, "preset": 2}]
DAMAGE = (ValueError, TypeError, LookupError, AttributeError, lzma.LZMAError, RecursionError)
"""What reading a damaged string may raise."""


def pack(data: Any, arrays: Sequence[Array] = ()) -> str:
    packed = lzma.compress(json.dumps([data, [array.nbytes for array in arrays]]).encode())
    if arrays:
        packed += lzma.compress(b"".join(bits(a).tobytes() for a in arrays), filters=_FILTERS)
    return base64.b64encode(packed).decode()


def unpack(text: str) -> tuple[Any, list[Array]]:
    """The data, and the bytes of each array."""
    head = lzma.LZMADecompressor()
    data, sizes = json.loads(head.decompress(base64.b64decode(text), 1 << 24))
    raw = lzma.LZMADecompressor().decompress(head.unused_data, min(sum(sizes), _MOST_BYTES))
    if not head.eof or len(raw) != sum(sizes):
        raise ValueError("it is cut short")
    return data, np.split(np.frombuffer(raw, np.uint8), np.cumsum(sizes, dtype=int))[:-1]
