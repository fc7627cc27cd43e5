"""Names that contracts share. Workers may run where the rest of tiebreak is not installed."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

SIGNED = ["int8", "int16", "int32", "int64"]
INTEGERS = [*SIGNED, "uint8", "uint16", "uint32", "uint64"]
FLOATS = ["float16", "bfloat16", "float32", "float64"]
ALL_DTYPES = ["bool", *INTEGERS, *FLOATS]
ALL_RANKS = {"min": 0, "max": 8}
NO_ANSWER = ["k-above-n"]
"""Calls that must be refused even where the docs are silent, as any result would be made up."""


def source(says: str, url: str) -> dict[str, str]:
    """A promise in our words, and the address of the text that makes it."""
    return {"says": says, "url": url}


def sources(url: str, **said: str) -> dict[str, dict[str, str]]:
    """What one page promises on each topic."""
    return {topic: source(says, url) for topic, says in said.items()}


def with_options(contract: dict[str, Any], **options: list[Any]) -> dict[str, Any]:
    """The contract with these options added to those of each op."""
    ops = {
        name: {**keys, "options": {**keys.get("options", {}), **options}}
        for name, keys in contract["ops"].items()
    }
    return {**contract, "ops": ops}


def kernel_dtypes(names: Iterable[str]) -> list[str]:
    """Ours among the dtypes that a runtime lists, which may go by their names in C."""
    listed = {{"float": "float32", "double": "float64"}.get(name, name) for name in names}
    return [name for name in ALL_DTYPES if name in listed]


EXTREMES = (("argmax", "greatest"), ("argmin", "least"))
