"""A contract: for each op, the calls that a target takes and what it promises about them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ..reference_impl.ops import Op, Output
from ..suites.case import Case
from ..suites.domain import Domain, fits

TIES = ("any", "lower-index-first", "higher-index-first")
NANS = ("unspecified", "largest", "last", "by-sign", "undefined")
ZEROS = ("equal", "ordered")
SUBNORMALS = ("kept", "flushed")
TOPICS = ("result", "ties", "nan", "inputs", "refuses", "narrow_index")


class Order(NamedTuple):
    """How the floats that `<` leaves in doubt are ranked."""

    nan: str = "unspecified"
    zeros: str = "equal"
    subnormals: str = "kept"


_SILENT = Order()


class Source(NamedTuple):
    says: str
    url: str


@dataclass(frozen=True)
class Terms:
    """The contract of one op."""

    op: Op
    domain: Domain
    """What is sent."""
    promised: Domain
    """The part of it that must not be refused."""
    outputs: tuple[Output, ...]
    order: Order = _SILENT
    ties: str = "any"
    unsorted: str = "any"
    index_dtype: str | None = None
    sources: Mapping[str, Source] = field(default_factory=dict)

    def ties_of(self, case: Case) -> str:
        if self.op.picks == "all":
            return "lower-index-first" if case.call.stable else "any"
        return "any" if self.op.picks == "pivot" else self._chosen(case, "ties")

    def unsorted_of(self, case: Case) -> str:
        return self._chosen(case, "unsorted")

    def index_dtype_of(self, case: Case) -> str | None:
        return self._chosen(case, "index_dtype")

    def _chosen(self, case: Case, promise: str) -> Any:
        """An option with the name of a promise sets that promise for one call."""
        return dict(case.call.options).get(promise, getattr(self, promise))

    def must_answer(self, case: Case) -> bool:
        """Whether a refusal would break a promise. It never does for too narrow an index."""
        return case in self.promised and fits(self.index_dtype_of(case), case.length)


Contract = Mapping[str, Terms]


def narrowed(
    contract: Contract, ops: tuple[str, ...], dtypes: tuple[str, ...]
) -> dict[str, Domain]:
    """The domains to generate cases in, given only these ops and dtypes (none means all)."""
    domains = {}
    for name, terms in contract.items():
        kept = tuple(dtype for dtype in terms.domain.dtypes if not dtypes or dtype in dtypes)
        if kept and (not ops or name in ops):
            # A case in a dtype that was filtered out is neither wanted nor invalid.
            refuses = tuple(r for r in terms.domain.refuses if r != "dtype" or not dtypes)
            sure = tuple(dtype for dtype in kept if dtype in terms.promised.dtypes)
            domains[name] = replace(terms.domain, dtypes=kept, refuses=refuses, favoured=sure)
    return domains
