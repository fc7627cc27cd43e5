"""A case: one concrete input, its layout, and one call on it."""

from math import prod
from typing import Any, NamedTuple

import numpy as np
import xxhash

from ..reference_impl.dtypes import NAME_OF, Array, bits
from ..reference_impl.ops import OPS, Op, Shape
from .layouts import CONTIGUOUS, Layout

Option = str | int | bool


class Call(NamedTuple):
    """An op and its arguments. Those that the op does not take keep their defaults."""

    op: str
    k: int = 0
    axis: int | None = -1
    descending: bool = False
    sorted: bool = True
    stable: bool = False
    options: tuple[tuple[str, Option], ...] = ()
    """Choices that only some targets offer, such as the index dtype."""
    plain_cotangent: bool = False

    def arguments(self) -> dict[str, Any]:
        """The op's parameters in order, but for the cotangent."""
        values = {
            "k": self.k,
            "kth": self.k,
            "axis": self.axis,
            "largest": self.descending,
            "descending": self.descending,
            "sorted": self.sorted,
            "stable": self.stable,
        }
        return {name: values[name] for name in OPS[self.op].parameters if name != "cotangent"}


class Case(NamedTuple):
    x: Array
    """The logical input, C-contiguous. It is constant along each broadcast dimension."""
    call: Call
    layout: Layout = CONTIGUOUS

    @property
    def op(self) -> Op:
        return OPS[self.call.op]

    @property
    def dtype(self) -> str:
        return NAME_OF[self.x.dtype]

    @property
    def dim(self) -> int | None:
        """The ordered dimension, or None if the input is ordered as one flat row."""
        axis, rank = self.call.axis, self.x.ndim
        return None if axis is None or rank == 0 else axis % rank

    @property
    def length(self) -> int:
        dim = self.dim
        return self.x.size if dim is None else self.x.shape[dim]

    @property
    def rows(self) -> int:
        dim, shape = self.dim, self.x.shape
        return 1 if dim is None else prod(shape[:dim]) * prod(shape[dim + 1 :])

    @property
    def picked_shape(self) -> Shape:
        if self.x.ndim == 0 and self.call.axis is not None:
            return ()
        return self.op.picked_shape(self.x.shape, self.call.axis, self.call.k)

    @property
    def signature(self) -> tuple[object, ...]:
        """All that a compiler may specialise on: everything but the values."""
        return self.x.shape, self.x.dtype, self.call._replace(plain_cotangent=False), self.layout

    def to_rows(self, array: Array, width: int) -> Array:
        """The input or an output as a C-contiguous matrix, `width` entries for each row."""
        dim, shape = self.dim, self.x.shape
        if dim is None:
            return array.reshape(1, width)
        before, after = prod(shape[:dim]), prod(shape[dim + 1 :])
        if after == 1:
            return array.reshape(before, width)
        turned = array.reshape(before, width, after).transpose(0, 2, 1)
        return np.ascontiguousarray(turned).reshape(before * after, width)

    def matrix(self) -> Array:
        return self.to_rows(self.x, self.length)


def from_rows(matrix: Array, shape: Shape, dim: int | None) -> Array:
    """Undo `Case.to_rows` for an input of `shape`; the ordered dimension takes the row width."""
    if dim is None:
        return matrix.reshape(shape)
    before, after, width = shape[:dim], shape[dim + 1 :], matrix.shape[1]
    turned = matrix.reshape(prod(before), prod(after), width).transpose(0, 2, 1)
    return np.ascontiguousarray(turned).reshape(*before, width, *after)


def laid_out(x: Array, call: Call, layout: Layout) -> Case:
    """A case whose values agree with its layout."""
    if 0 in layout.steps:
        first = tuple(slice(None) if step else slice(1) for step in layout.steps)
        x = np.broadcast_to(x[first], x.shape)
    return Case(np.asarray(x, order="C"), call, layout)


def array_digest(x: Array) -> int:
    header = xxhash.xxh3_64_intdigest(f"{NAME_OF[x.dtype]}{x.shape}".encode())
    return xxhash.xxh3_64_intdigest(bits(x).ravel().data, header)


def identities(case: Case, digest: int) -> tuple[int, int]:
    """Two ids, from the input's digest: of the question asked, and of this exact call.

    The first leaves out layout and spelling, so it joins the results of different targets.
    """
    op, k, axis, descending, ordered, stable, options, plain = case.call
    asked = f"{op} {k} {case.dim} {descending} {ordered} {stable} {plain}"
    if ("ties", "higher-index-first") in options:  # that asks for another answer
        asked += " last"
    question = xxhash.xxh3_64_intdigest(asked.encode(), digest)
    exact = f"{axis} {options} {tuple(case.layout)}"
    return question, xxhash.xxh3_64_intdigest(exact.encode(), question)
