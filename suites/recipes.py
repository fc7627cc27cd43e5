"""Recipes, and the Hypothesis strategy that draws them. A recipe is small at any input size."""

from collections.abc import Mapping
from functools import cache
from random import Random
from typing import NamedTuple

from hypothesis import strategies as st

from ..reference_impl.dtypes import NAMES
from ..reference_impl.ops import OPS
from .domain import Domain
from .layouts import KINDS
from .patterns import PATTERN_TABLES, Pattern
from .profiles import Band
from .sizes import K_KINDS, SIZE_KINDS

# A repeated entry is drawn more often: toward top-k, and the dtypes that people run.
OP_TABLE = (*OPS, *("topk",) * 9, *("sort", "argsort") * 2, "topk_grad", "topk_grad")
DTYPE_TABLE = (*NAMES, *("float32",) * 4, *("float16", "bfloat16") * 2, "float64", "int32", "int64")
LAYOUT_TABLE = (*KINDS, *("contiguous",) * 4, "stepped")
_LAYOUT_CLASSES = (
    ("contiguous", "offset"),
    ("fortran", "permuted"),
    ("padded", "stepped", "reversed", "broadcast"),
)
PLACE_TABLE = ("last", "last", "last", "last", "last", "first", "first", "middle", "middle", "flat")
RANK_TABLE = (1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 7, 8)


class Flags(NamedTuple):
    descending: bool
    sorted: bool
    stable: bool
    negative_axis: bool


FLAG_TABLE = tuple(
    Flags(descending, ordered, stable, negative)
    for descending in (True, False)
    for ordered in (True, True, False)
    for stable in (True, True, False)
    for negative in (True, False)
)


class CallRecipe(NamedTuple):
    op: str
    k_kind: str
    flags: Flags
    layout: str


class ShapeRecipe(NamedTuple):
    octaves: tuple[int, int]
    """Of the axis length and of the row count; -1 for none at all."""
    length_kind: str
    rows_kind: str
    place: str
    """Where the ordered axis stands among the dimensions."""
    rank: int


class Recipe(NamedTuple):
    dtype: str
    shape: ShapeRecipe
    pattern: Pattern
    call: CallRecipe


CALL_TABLES = (OP_TABLE, K_KINDS, FLAG_TABLE, LAYOUT_TABLE)


def _octave_table(band: Band) -> list[tuple[int, int]]:
    """Ways to split a size between length and rows: one long row most often, then the rest."""
    table = []
    for total in band.octaves:
        spread = [total * part // 8 for part in (2, 3, 4, 5, 6, 7)]
        for rows in (*(0,) * 7, 1, 1, 2, *spread, total - 2, total - 1, total):
            rows = max(0, min(rows, total))
            table.append((total - rows, rows))
        if total < 5:
            table += [(-1, 2 * total), (2 * total, -1)]
    return table


@cache
def recipes(band: Band) -> st.SearchStrategy[Recipe]:
    """Recipes for one band. Every field is one draw from one small table, in a fixed order."""
    shape_tables = (_octave_table(band), SIZE_KINDS, SIZE_KINDS, PLACE_TABLE, RANK_TABLE)
    tables = (DTYPE_TABLE, *shape_tables, *PATTERN_TABLES, *CALL_TABLES)
    return st.tuples(*(st.sampled_from(table) for table in tables)).map(_assemble)


def sibling(recipe: Recipe, rng: Random) -> Recipe:
    """Another recipe of the same dtype and rough size, for a fraction of the cost of a draw."""
    shape_tables = (SIZE_KINDS, SIZE_KINDS, PLACE_TABLE, RANK_TABLE)
    drawn = (rng.choice(table) for table in (*shape_tables, *PATTERN_TABLES, *CALL_TABLES))
    return _assemble((recipe.dtype, recipe.shape.octaves, *drawn))


def evened(recipe: Recipe, domains: Mapping[str, Domain], rng: Random) -> Recipe:
    """The recipe with even odds on what a compiler writes different code for.

    Those are the axis, the op, the dtype, and whether memory is in order, out of order or has gaps.
    The usual tables lean toward the common choices, which leaves too few compilations for the rest.
    """
    takers = {
        place: [name for name, domain in domains.items() if place != "flat" or domain.flat]
        for place in dict.fromkeys(PLACE_TABLE)
    }
    place = rng.choice([place for place, names in takers.items() if names])
    op = rng.choice(takers[place])
    layout = rng.choice(rng.choice(_LAYOUT_CLASSES))
    total = max(2, sum(recipe.shape.octaves))
    rows = rng.randint(1, total - 1)
    shape = recipe.shape._replace(octaves=(total - rows, rows), place=place)
    dtype = rng.choice(domains[op].dtypes)
    return Recipe(dtype, shape, recipe.pattern, recipe.call._replace(op=op, layout=layout))


def _assemble(drawn: tuple) -> Recipe:
    return Recipe(
        drawn[0], ShapeRecipe(*drawn[1:6]), Pattern(*drawn[6:11]), CallRecipe(*drawn[11:])
    )
