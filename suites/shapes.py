"""From a shape recipe to a shape, and from that to one inside a target's domain."""

from math import prod
from random import Random
from typing import NamedTuple

from ..reference_impl.ops import Op, Shape
from .domain import MAX_RANK, Domain
from .recipes import ShapeRecipe
from .sizes import SIZE_KINDS, SizeSet, size_in_octave


class Frame(NamedTuple):
    """A shape, and which dimension is ordered: None for all of them as one row."""

    shape: Shape
    dim: int | None

    @property
    def length(self) -> int:
        return prod(self.shape) if self.dim is None else self.shape[self.dim]

    @property
    def rows(self) -> int:
        if self.dim is None:
            return 1
        return prod(self.shape[: self.dim]) * prod(self.shape[self.dim + 1 :])


def frame_of(recipe: ShapeRecipe, max_elements: int, rng: Random) -> Frame:
    length_octave, rows_octave = recipe.octaves
    length = size_in_octave(length_octave, recipe.length_kind, rng) if length_octave >= 0 else 0
    rows = size_in_octave(rows_octave, recipe.rows_kind, rng) if rows_octave >= 0 else 0
    if length * rows > max_elements:
        # Give up the excess on the smaller side first: the larger is the one under test.
        small, large = sorted((length, rows))
        if large > max_elements:
            large = rng.randint(min(1 << (large.bit_length() - 1), max_elements), max_elements)
        small = min(small, max_elements // large)
        length, rows = (large, small) if length >= rows else (small, large)
    if length * rows == 1 and recipe.rank == 1:
        return Frame((), None)
    rank = max(recipe.rank, 3 if recipe.place == "middle" else 1 + (rows != 1))
    dim = {"first": 0, "middle": rng.randint(1, max(1, rank - 2))}.get(recipe.place, rank - 1)
    shape = _spread(length, rows, rank, dim, rng)
    return Frame(shape, None if recipe.place == "flat" else dim)


def _spread(length: int, rows: int, rank: int, dim: int, rng: Random) -> Shape:
    """Share about `rows` rows among the other dimensions. Often one of them gets them all."""
    others = [1] * (rank - 1)
    if others:
        for place in range(1, len(others) if rows > 1 and rng.random() < 0.75 else 0):
            octave = rng.choice((1, 1, rng.randint(0, rows.bit_length() // 2)))
            others[place] = min(rows, size_in_octave(octave, rng.choice(SIZE_KINDS), rng))
            rows //= others[place]
        others[0] = rows
        rng.shuffle(others)
    return (*others[:dim], length, *others[dim:])


def _least_length(op: Op, domain: Domain) -> int:
    least = int(not domain.empty or not op.k_range(0))
    if op.takes_k:
        least = max(least, (domain.k.at_least(0) or 0) + (op.picks == "pivot"))
    return least


def fit_frame(frame: Frame, op: Op, domain: Domain, max_elements: int, seed: int) -> Frame | None:
    """`frame` if the domain takes it, else a like one that it does. None if there is none."""
    rank, length, rows = len(frame.shape), frame.length, frame.rows
    limit, least = min(max_elements, domain.max_elements), _least_length(op, domain)
    if frame.dim is None:
        placed = domain.flat or rank == 0
    else:
        placed = domain.axes == "any" or frame.dim in _dims(domain, rank)
    if (
        placed
        and rank in domain.ranks
        and length in domain.lengths
        and length >= least
        and rows in domain.rows
        and (rows or domain.empty)
        and length * rows <= limit
    ):
        return frame

    rng = Random(seed)
    size = length * rows
    ranks = [r for r in range(1, MAX_RANK + 1) if r in domain.ranks and _dims(domain, r)]
    fewest_rows = domain.rows.at_least(int(not domain.empty or rows > 0))
    if not ranks or fewest_rows is None:
        return None
    if ranks == [1] and size:
        length = size
    if length < least:
        length += least
    fitted = domain.lengths.near(length, limit // max(fewest_rows, 1), rng)
    if fitted is not None and fitted < least:
        fitted = domain.lengths.at_least(least)
    if fitted is None:
        return None
    if fitted != frame.length and size:  # keep to the band's size
        rows = size // max(fitted, 1)
    row_set = SizeSet(1, 1) if ranks == [1] else domain.rows
    fitted_rows = row_set.near(max(rows, fewest_rows), limit // max(fitted, 1), rng)
    if fitted_rows is None or fitted_rows < fewest_rows:
        return None
    ranks = [r for r in ranks if r > 1 or fitted_rows == 1]
    rank = rank if rank in ranks else rng.choice(ranks)
    dims = _dims(domain, rank)
    dim = frame.dim if frame.dim is not None and frame.dim in dims else rng.choice(dims)
    while True:  # sharing rows out rounds their count, which the domain may not allow
        frame = Frame(_spread(fitted, fitted_rows, rank, dim, rng), dim)
        if frame.rows in domain.rows:
            return frame


def _dims(domain: Domain, rank: int) -> list[int]:
    return [axis % rank for axis in domain.axis_spellings(rank)]
