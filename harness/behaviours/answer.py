"""One row of a reply, and the comparisons by which a behaviour is read from it."""

from dataclasses import dataclass

import numpy as np

from ...reference_impl.dtypes import Array
from ...suites.case import Case
from ...suites.cotangents import Cotangent


@dataclass(frozen=True)
class Answer:
    case: Case
    outputs: dict[str, Array]
    """The first row of each output, by kind."""

    @property
    def x(self) -> Array:
        return self.case.matrix()[0].astype(np.float64)

    @property
    def indices(self) -> Array:
        return self.outputs["indices"]

    @property
    def values(self) -> Array:
        """The values that were picked, in the order of the result."""
        if "indices" in self.outputs:
            return self.x[self.indices]
        return self.outputs["values"].astype(np.float64)

    def picks(self, worth: Array, lower_first: bool = True) -> Array:
        """The indices that are due if the elements are ranked by `worth`."""
        op, call, places = self.case.op, self.case.call, np.arange(len(worth))
        order = np.lexsort(
            (places if lower_first else -places, -worth if call.descending else worth)
        )
        return (
            order[call.k - 1 : call.k]
            if op.picks == "nth"
            else order[: op.count(len(worth), call.k)]
        )

    def ranks_by(self, worth: Array) -> bool:
        """Whether the values are those due under `worth`, whatever was done with ties."""
        got, due = self.values, self.x[self.picks(worth)]
        if not self.case.call.sorted:
            got, due = np.sort(got), np.sort(due)
        return np.array_equal(got, due, equal_nan=True)

    def breaks_ties(self, lower_first: bool) -> bool:
        due = self.picks(self.x, lower_first)
        if "gradient" in self.outputs:
            scattered = np.zeros_like(self.outputs["gradient"])
            scattered[due] = Cotangent(self.case).values(np.arange(1))[0]
            return np.array_equal(scattered, self.outputs["gradient"])
        if not self.case.call.sorted:
            return np.array_equal(np.sort(self.indices), np.sort(due))
        return np.array_equal(self.indices, due)
