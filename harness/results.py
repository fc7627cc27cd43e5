"""One row of results for each case of the plan that a target reached."""

from typing import NamedTuple

import numpy as np
import xxhash

from ..reference_impl.dtypes import bits
from .contract import Terms
from .judge import Reply

UNPLANNED = -1
"""The serial of a failure that the plan did not hold. It is explained, but not stored."""


class Result(NamedTuple):
    band: str
    serial: int
    """The case's number in its band."""
    case: int
    """Equal wherever the same question was asked, in whatever layout."""
    call: int
    """Equal only for the very same call."""
    op: str
    dtype: str
    rank: int
    length: int
    rows: int
    k: int
    axis: int | None
    descending: bool
    layout: str
    index_dtype: str | None
    distribution: str
    arrangement: str
    special: str
    verdict: str
    rule: str
    answer: int
    """A digest of the outputs, equal wherever they were. 0 where there were none."""
    seconds: float
    example: str | None = None
    """For a small case that did not pass: its call, input, got and due, as JSON."""
    finding: str | None = None


def answer_digest(terms: Terms, reply: Reply) -> int:
    if reply.status != "ok":
        return int(reply.status == "malformed")
    digest = 1
    for kind, output in zip(terms.outputs, reply.outputs):
        if kind in ("indices", "mask") and output.dtype.kind in "biu":
            output = output.astype(np.int64, copy=False)
        raw = bits(output).ravel().data if output.itemsize <= 8 else output.tobytes()
        digest = xxhash.xxh3_64_intdigest(raw, digest)
    return digest
