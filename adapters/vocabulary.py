"""Names that contracts share. Workers may run where the rest of tiebreak is not installed."""

from __future__ import annotations

SIGNED = ["int8", "int16", "int32", "int64"]
INTEGERS = [*SIGNED, "uint8", "uint16", "uint32", "uint64"]
FLOATS = ["float16", "bfloat16", "float32", "float64"]
ALL_DTYPES = ["bool", *INTEGERS, *FLOATS]
ALL_RANKS = {"min": 0, "max": 8}


def source(says: str, url: str) -> dict[str, str]:
    """A promise in our words, and the address of the text that makes it."""
    return {"says": says, "url": url}
