"""What a target gave back for a call, and what the judge made of it."""

from collections.abc import Sequence
from typing import NamedTuple

from ...reference_impl.dtypes import Array

FAILING = ("violation", "crash", "timeout")

RULES = {
    "outputs": "the result is not the expected arrays",
    "shape": "an output has the wrong shape",
    "dtype": "an output has the wrong dtype",
    "indices": "an index is out of range or repeated",
    "values": "a returned value is not the input's",
    "selection": "an element left out beats one that was chosen",
    "order": "the result is out of order",
    "ties": "equal elements are taken in the wrong order",
    "nan": "a NaN is not where it was promised to be",
    "mask": "the mask does not mark k elements of each row",
    "gradient": "the gradient is not the cotangent, scattered",
    "input": "the input, or memory around it, was changed",
    "raises": "a valid call raises",
    "accepts": "an invalid call is accepted",
    "crash": "the process dies",
    "timeout": "the call does not return",
}


class Reply(NamedTuple):
    status: str
    """ok, error, declined (NotImplementedError), malformed, crash or timeout."""
    outputs: Sequence[Array] = ()
    message: str = ""
    changed: bool = False
    seconds: float = 0.0


class Verdict(NamedTuple):
    name: str
    """pass, divergence, unsupported, violation, crash or timeout."""
    rule: str = ""
    """The broken rule. For a divergence: ties, unsorted, nan, zeros, subnormals, bits."""
    row: int = 0
    """The first row that shows it."""

    @property
    def fails(self) -> bool:
        return self.name in FAILING


class Flaw(NamedTuple):
    rule: str
    row: int


PASS = Verdict("pass")
