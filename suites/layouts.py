"""How an input lies in memory, in terms that survive a change of shape."""

from random import Random
from typing import NamedTuple

from ..reference_impl.ops import Shape

KINDS = (
    "contiguous",
    "offset",
    "fortran",
    "permuted",
    "padded",
    "stepped",
    "reversed",
    "broadcast",
)
LEAST_RANK = {"fortran": 2, "padded": 2, "permuted": 3}


class Layout(NamedTuple):
    order: tuple[int, ...] = ()
    """The dimensions from outermost to innermost in memory. Empty for C order."""
    steps: tuple[int, ...] = ()
    """The slice step of each dimension, 0 for a broadcast one. Empty if all are 1."""
    pad: int = 0
    """Unused elements after each innermost run, as in a slice of a wider matrix."""
    offset: int = 0
    """Elements between a 64-byte boundary and the lowest address in use."""

    @property
    def kinds(self) -> tuple[str, ...]:
        if self == CONTIGUOUS:
            return ("contiguous",)
        fortran = self.order == tuple(reversed(range(len(self.order))))
        present = {
            "broadcast": 0 in self.steps,
            "reversed": any(step < 0 for step in self.steps),
            "stepped": any(abs(step) > 1 for step in self.steps),
            "padded": self.pad,
            "fortran" if fortran else "permuted": self.order,
            "offset": self.offset,
        }
        return tuple(kind for kind, there in present.items() if there)

    def strides(self, shape: Shape) -> tuple[int, ...]:
        """Strides, in elements."""
        strides = [0] * len(shape)
        run, pad = 1, self.pad
        for dim in reversed(self.order or range(len(shape))):
            step = self.steps[dim] if self.steps else 1
            strides[dim] = run * step
            if step:
                run, pad = run * abs(step) * max(shape[dim], 1) + pad, 0
        return tuple(strides)

    def tidied(self) -> "Layout":
        """The same layout, with no field that says nothing."""
        order = () if self.order == tuple(range(len(self.order))) else self.order
        steps = () if all(step == 1 for step in self.steps) else self.steps
        return Layout(order, steps, self.pad, self.offset)

    def without(self, dim: int) -> "Layout":
        """The layout after dimension `dim` is dropped."""
        order = tuple(d - (d > dim) for d in self.order if d != dim)
        return self._replace(order=order, steps=self.steps[:dim] + self.steps[dim + 1 :]).tidied()

    def with_kind(self, kind: str, shape: Shape, dim: int, rng: Random) -> "Layout":
        """Add one kind of irregularity, on dimension `dim` where it needs one."""
        rank = len(shape)
        if kind == "offset":
            return self._replace(offset=rng.choice((1, 1, 1, 2, 3, 4, 5)))
        if kind == "contiguous" or rank == 0:
            return self
        if kind == "padded":
            return (
                self._replace(pad=rng.choice((1, 1, 2, 3, 8))) if rank >= LEAST_RANK[kind] else self
            )
        if kind in ("fortran", "permuted"):
            order = list(reversed(range(rank)))
            if kind == "permuted" and rank >= LEAST_RANK[kind]:
                rng.shuffle(order)
            return self._replace(order=tuple(order)).tidied()
        steps = list(self.steps or (1,) * rank)
        steps[dim] *= {"stepped": rng.choice((2, 2, 3)), "reversed": -1, "broadcast": 0}[kind]
        return self._replace(steps=tuple(steps)).tidied()


CONTIGUOUS = Layout()
