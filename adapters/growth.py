"""Noticing that a worker leaks or hoards memory, before the machine runs out."""

from __future__ import annotations

import resource
import sys

_SPARE_BYTES = 1 << 30
_BYTES_PER_ELEMENT = 128
_UNIT = 1 if sys.platform == "darwin" else 1024


def _peak() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _UNIT


class Growth:
    def __init__(self) -> None:
        self._start, self._largest = _peak(), 0

    def excess(self, elements: int) -> int:
        """The bytes by which it has grown, if its inputs do not account for them. Otherwise 0."""
        self._largest = max(self._largest, elements)
        grown = _peak() - self._start
        return grown if grown > _SPARE_BYTES + _BYTES_PER_ELEMENT * self._largest else 0
