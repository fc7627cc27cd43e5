"""From a recipe to concrete cases inside one target's domains.

A choice that the target can take is kept, so targets share those cases. One that it cannot is
drawn again from what it can, so a narrow target spends its whole budget inside its domain.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count, islice, product
from random import Random
from typing import NamedTuple, TypeVar

from ..reference_impl.dtypes import DTYPES, Array
from ..reference_impl.ops import OPS, Op
from .case import Call, Case, from_rows, laid_out
from .domain import Domain, fits
from .invalid import spoil
from .layouts import CONTIGUOUS, Layout
from .patterns import PATTERN_TABLES, Pattern, fill
from .recipes import CALL_TABLES, DTYPE_TABLE, LAYOUT_TABLE, OP_TABLE, CallRecipe, Recipe
from .shapes import Frame, fit_frame, frame_of
from .sizes import k_of_kind

T = TypeVar("T")
_INVALID_SHARE = 0.06
_INVALID_UP_TO = 4096


class Drawn(NamedTuple):
    case: Case
    pattern: Pattern


def _fit(wanted: T, table: Sequence[T], allowed: Sequence[T], seed: int) -> T:
    if wanted in allowed:
        return wanted
    choices = [entry for entry in table if entry in allowed]
    return choices[seed % len(choices)]


def expand(
    recipe: Recipe,
    seed: int,
    calls: int,
    domains: Mapping[str, Domain],
    max_elements: int,
    refills: int = 0,
) -> Iterator[Drawn | None]:
    """Yield `calls` cases: the recipe's own call, `refills` of it, then others on its input.

    None stands for a call that has no likeness inside the domain.
    """
    others = _calls(recipe, seed, domains, max_elements)
    yield (first := next(others))
    if first and first.case.x.size and first.case in domains[first.case.call.op]:
        yield from (_refilled(first.case, seed + 2 + number) for number in range(refills))
    elif refills == calls - 1:  # any other call would cost a compilation
        yield from [None] * refills
    else:
        refills = 0
    yield from islice(others, calls - 1 - refills)


def _refilled(case: Case, seed: int) -> Drawn:
    rng, call = Random(seed), case.call
    pattern = Pattern(*(rng.choice(table) for table in PATTERN_TABLES))
    shape, cut = (case.rows, case.length), _cut(call, case.length, rng)
    rows = fill(pattern, case.x.dtype, shape, cut, call.descending, rng.getrandbits(48))
    return Drawn(laid_out(from_rows(rows, case.x.shape, case.dim), call, case.layout), pattern)


def _cut(call: Call, length: int, rng: Random) -> int:
    """How many elements of a row a pattern takes for its winners."""
    return call.k if OPS[call.op].takes_k else length >> rng.randrange(6)


def _calls(
    recipe: Recipe, seed: int, domains: Mapping[str, Domain], max_elements: int
) -> Iterator[Drawn | None]:
    rng = Random(seed)
    shared_frame = frame_of(recipe.shape, max_elements, rng)
    inputs: dict[tuple[str, Frame, bool], Array] = {}
    previous: Case | None = None
    for number in count():
        wanted = recipe.call
        if number:
            wanted = CallRecipe(*(rng.choice(table) for table in CALL_TABLES))  # type: ignore[arg-type]
        call_seed, kinship = rng.getrandbits(48), rng.random()
        name = _choose_op(wanted.op, recipe.dtype, domains, call_seed)
        op, domain = OPS[name], domains[name]
        dtype = _fit(recipe.dtype, DTYPE_TABLE, _dtypes(domain, seed), seed)
        frame = fit_frame(shared_frame, op, domain, max_elements, seed)
        own = Random(call_seed)
        call = None if frame is None else _call(wanted, op, domain, frame, own)
        if frame is None or call is None:
            yield None
            continue
        # Now and then the last call comes again on other values, to meet what it left behind.
        twin = (
            kinship < 0.15
            and previous is not None
            and previous in domains[previous.call.op]
            and (previous.dtype, previous.x.shape, previous.dim) == (dtype, *frame)
        )
        if twin and previous is not None:
            call, domain = previous.call, domains[previous.call.op]
        if (key := (dtype, frame, twin)) not in inputs:
            shape, cut = (frame.rows, frame.length), _cut(call, frame.length, Random(call_seed + 1))
            rows = fill(recipe.pattern, DTYPES[dtype], shape, cut, call.descending, seed + twin)
            inputs[key] = from_rows(rows, *frame)
        case = laid_out(inputs[key], call, _layout(wanted.layout, domain, frame, own))
        if not domain.suits_options(case):
            case = _with_suitable_options(case, domain, own)
        if domain.refuses and case.x.size <= _INVALID_UP_TO and own.random() < _INVALID_SHARE:
            case = spoil(case, domain, own)
        previous = case
        yield Drawn(case, recipe.pattern)


def _with_suitable_options(case: Case, domain: Domain, rng: Random) -> Case:
    """Options give way to the rest of the call, which other targets share."""
    choices = product(*([(name, value) for value in values] for name, values in domain.options))
    cases = [case._replace(call=case.call._replace(options=options)) for options in choices]
    return rng.choice([each for each in cases if domain.suits_options(each)] or cases[:1])


def _dtypes(domain: Domain, seed: int) -> tuple[str, ...]:
    return domain.favoured if domain.favoured and (seed >> 32) % 3 else domain.dtypes


def _choose_op(wanted: str, dtype: str, domains: Mapping[str, Domain], seed: int) -> str:
    """Prefer an op that takes the recipe's dtype, so that its input is made only once."""
    if wanted in domains and dtype in domains[wanted].dtypes:
        return wanted
    takers = [name for name, domain in domains.items() if dtype in domain.dtypes]
    return _fit(wanted, OP_TABLE, takers or list(domains), seed)


def _call(wanted: CallRecipe, op: Op, domain: Domain, frame: Frame, rng: Random) -> Call | None:
    k, n, rank = 0, frame.length, len(frame.shape)
    if op.takes_k:
        valid = op.k_range(n)
        most = domain.k.at_most(valid[-1])
        if most is None or most < valid[0]:
            return None
        k = k_of_kind(wanted.k_kind, n, n, rng)
        if k > most:
            k = k_of_kind(wanted.k_kind, n, most, rng)
        k = max(k, valid[0]) if rank else valid[-1]
        k = domain.k.at_least(min(k, most)) or 0
    axis = frame.dim
    if axis is not None:
        spellings = [a for a in domain.axis_spellings(rank) if a % rank == frame.dim]
        axis = min(spellings) if wanted.flags.negative_axis else max(spellings)
    elif rank == 0 and not (domain.flat and wanted.flags.negative_axis):
        axis = -1
    options = []
    for name, values in domain.options:
        value = rng.choice(values)
        options.append((name, value if name != "k_dtype" or fits(value, k) else values[0]))
    descending, ordered, stable, _ = wanted.flags
    return Call(
        op.name,
        k,
        axis,
        descending if descending in domain.descending else not descending,
        ordered if ordered in domain.sorted else not ordered,
        stable if stable in domain.stable else not stable,
        tuple(options),
    )


def _layout(wanted: str, domain: Domain, frame: Frame, rng: Random) -> Layout:
    shape = frame.shape
    kind = _fit(wanted, LAYOUT_TABLE, domain.layouts, rng.getrandbits(16))
    layout = CONTIGUOUS
    if kind == "contiguous":
        return layout
    for each in (kind, *([rng.choice(domain.layouts)] if rng.random() < 0.2 else [])):
        others = [dim for dim, size in enumerate(shape) if size > 1 and dim != frame.dim]
        # Broadcasting the ordered axis leaves nothing to order, so it is the rarer choice.
        along_axis = rng.random() < (0.2 if each == "broadcast" else 0.6)
        if each == "broadcast" and not (others or along_axis):
            continue
        dim = (frame.dim or 0) if along_axis or not others else rng.choice(others)
        layout = layout.with_kind(each, shape, dim, rng)
    return layout
