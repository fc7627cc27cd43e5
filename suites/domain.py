"""The calls that a target can be given for one op."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..reference_impl.dtypes import INTEGERS
from .case import Case, Option
from .layouts import KINDS, LEAST_RANK
from .sizes import UNBOUNDED, SizeSet

MAX_RANK = 8
REFUSALS = ("k-above-n", "k-negative", "k-zero", "axis", "dtype", "rank", "empty")
_ANY, _RANKS = SizeSet(), SizeSet(1)
_INTEGER_MAX = {name: int(np.iinfo(name).max) for name in INTEGERS}
_INTEGER_MAX |= {"float16": 2**11, "float32": 2**24, "float64": 2**53}


@dataclass(frozen=True)
class Domain:
    dtypes: tuple[str, ...]
    ranks: SizeSet = _RANKS
    lengths: SizeSet = _ANY
    rows: SizeSet = _ANY
    k: SizeSet = _ANY
    axes: str | tuple[int, ...] = "any"
    flat: bool = False
    """Whether `axis=None` may be sent."""
    layouts: tuple[str, ...] = KINDS
    descending: tuple[bool, ...] = (False, True)
    sorted: tuple[bool, ...] = (True, False)
    stable: tuple[bool, ...] = (False, True)
    empty: bool = True
    max_elements: int = UNBOUNDED
    options: tuple[tuple[str, tuple[Option, ...]], ...] = ()
    """Each option's values, the default first."""
    refuses: tuple[str, ...] = ()
    """The kinds of invalid call that the target promises to refuse."""
    favoured: tuple[str, ...] = ()
    """The dtypes that get most of the budget, where the others will most likely be refused."""
    when: tuple[tuple[str, Option, "Domain"], ...] = ()
    """An option, one of its values, and a domain that calls with that value must also lie in."""
    compile_seconds: float = 0.0
    """What a call costs if its signature is new to the target. 0 if it does not compile."""

    @property
    def possible_layouts(self) -> list[str]:
        """Those of its layouts that an input of one of its ranks can have."""
        highest = max((rank for rank in range(MAX_RANK + 1) if rank in self.ranks), default=0)
        return [kind for kind in self.layouts if LEAST_RANK.get(kind, 0) <= highest]

    def axis_spellings(self, rank: int) -> list[int]:
        """Every `axis` argument that may be sent with an input of this rank."""
        rank = max(rank, 1)
        if isinstance(self.axes, tuple):
            return [axis for axis in self.axes if -rank <= axis < rank]
        if self.axes == "any":
            return list(range(-rank, rank))
        return [-1, rank - 1] if self.axes == "last" else [0, -rank]

    def refusal_due(self, case: Case) -> str | None:
        """The promised refusal that this call must meet, if any."""
        if not self.refuses:
            return None
        op, call, rank = case.op, case.call, case.x.ndim
        sendable = rank > 0 and (case.length > 0 or (self.empty and 0 in self.lengths))
        too_many = sendable and op.takes_k and call.k > case.length
        invalid = {
            "dtype": case.dtype not in self.dtypes,
            "rank": rank not in self.ranks,
            "axis": call.axis is not None and rank > 0 and not -rank <= call.axis < rank,
            "empty": case.x.size == 0,
            # Where the result would be empty, no element has to be made up.
            "k-above-n": too_many and all(case.picked_shape),
            "k-negative": op.picks in ("first", "nth") and call.k < 0,
            "k-zero": op.picks in ("first", "nth") and call.k == 0,
        }
        return next((kind for kind in invalid if invalid[kind] and kind in self.refuses), None)

    def __contains__(self, case: Case) -> bool:
        """Whether this is a valid call that the target takes."""
        op, call, x = case.op, case.call, case.x
        return (
            case.dtype in self.dtypes
            and x.ndim in self.ranks
            and (self.flat if call.axis is None else call.axis in self.axis_spellings(x.ndim))
            and case.length in self.lengths
            and case.rows in self.rows
            and call.k in op.k_range(case.length)
            and (not op.takes_k or call.k in self.k)
            and (x.ndim > 0 or op.count(1, call.k) == 1)
            and (self.empty or x.size > 0)
            and x.size <= self.max_elements
            and call.descending in self.descending
            and call.sorted in self.sorted
            and call.stable in self.stable
            and all(kind in self.layouts for kind in case.layout.kinds)
            and fits(dict(call.options).get("k_dtype"), call.k)
            and self.suits_options(case)
        )

    def suits_options(self, case: Case) -> bool:
        """Whether the call's options go with each other, and with the rest of it."""
        chosen = dict(case.call.options)
        return all(
            case in narrower and all(chosen.get(n, v[0]) in v for n, v in narrower.options)
            for name, value, narrower in self.when
            if chosen.get(name) == value
        )


def compile_seconds(domains: Mapping[str, Domain]) -> float:
    return max((domain.compile_seconds for domain in domains.values()), default=0.0)


def fits(dtype: Option | None, value: int) -> bool:
    """Whether `value` and every count below it can be held exactly by `dtype`, if it is one."""
    return not isinstance(dtype, str) or value <= _INTEGER_MAX.get(dtype, value)
