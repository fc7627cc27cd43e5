"""One declaration per op.

Every op picks a run of ranks from each row, and returns some account of what it picked. The
generator, the judge and the scripts work from these declarations, not from op names.
"""

from dataclasses import dataclass
from typing import Literal

Shape = tuple[int, ...]
Output = Literal["values", "indices", "mask", "gradient"]
# first: the best k. all: the whole row, in order. nth: the element of rank k, counted from 1.
# best: the first element alone. pivot: the whole row, split around position k.
Picks = Literal["first", "all", "nth", "best", "pivot"]


@dataclass(frozen=True)
class Op:
    name: str
    picks: Picks
    outputs: tuple[Output, ...]
    parameters: tuple[str, ...]
    """What a kernel file's function takes after `x`."""
    descending: bool | None = None
    """The direction, where no parameter chooses it."""

    @property
    def takes_k(self) -> bool:
        return self.picks in ("first", "nth", "pivot")

    @property
    def is_gradient(self) -> bool:
        return self.outputs == ("gradient",)

    def k_range(self, n: int) -> range:
        """The valid `k` on an axis of length `n`. An op without one has `k` = 0, if valid."""
        if self.picks == "first":
            return range(n + 1)
        if self.picks == "nth":
            return range(1, n + 1)
        if self.picks == "pivot":
            return range(n)
        return range(1 if n or self.picks == "all" else 0)

    def count(self, n: int, k: int) -> int:
        """How many elements of each row are picked."""
        if self.picks == "first":
            return k
        return 1 if self.picks in ("nth", "best") else n

    def picked_shape(self, shape: Shape, axis: int | None, k: int) -> Shape:
        """The shape of the values, the indices and the cotangent."""
        if axis is None:
            size = 1
            for length in shape:
                size *= length
            shape, axis = (size,), 0
        axis %= len(shape)
        kept = () if self.picks in ("nth", "best") else (self.count(shape[axis], k),)
        return shape[:axis] + kept + shape[axis + 1 :]


_PAIR: tuple[Output, ...] = ("values", "indices")
_SORT = ("axis", "descending", "stable")

OPS = {
    op.name: op
    for op in (
        Op("topk", "first", _PAIR, ("k", "axis", "largest", "sorted")),
        Op("sort", "all", ("values",), _SORT),
        Op("argsort", "all", ("indices",), _SORT),
        Op("topk_mask", "first", ("mask",), ("k", "axis", "largest")),
        Op("kthvalue", "nth", _PAIR, ("k", "axis"), descending=False),
        Op("partition", "pivot", ("values",), ("kth", "axis"), descending=False),
        Op("argpartition", "pivot", ("indices",), ("kth", "axis"), descending=False),
        Op("argmax", "best", ("indices",), ("axis",), descending=True),
        Op("argmin", "best", ("indices",), ("axis",), descending=False),
        Op("topk_grad", "first", ("gradient",), ("k", "axis", "largest", "cotangent")),
        Op("sort_grad", "all", ("gradient",), (*_SORT, "cotangent")),
        Op("kthvalue_grad", "nth", ("gradient",), ("k", "axis", "cotangent"), descending=False),
        Op("partition_grad", "pivot", ("gradient",), ("kth", "axis", "cotangent"), False),
    )
}
