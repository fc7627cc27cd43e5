"""One call as the judge sees it: a matrix of rows, and what is asked of each."""

from typing import NamedTuple

from ...reference_impl.dtypes import Array
from ...reference_impl.ops import Picks
from ..contract import Order
from .ranking import FREE_NANS, nans_of, subnormals_of
from .verdict import Flaw, Verdict


class Question(NamedTuple):
    x: Array
    keys: Array
    """The reference's order keys of `x`, in this direction."""
    descending: bool
    picks: Picks
    k: int
    ordered: bool
    ties: str
    order: Order

    def only(self, rows: Array) -> "Question":
        return self._replace(x=self.x[rows], keys=self.keys[rows])

    def with_free_nans(self) -> "Question | None":
        """The same question with no promise on NaN, if that makes it a different one."""
        if self.order.nan in FREE_NANS or nans_of(self.x) is None:
            return None
        return self._replace(order=self.order._replace(nan="unspecified"))

    def divergence(self, flaw: Flaw) -> Verdict:
        """Name the freedom through which an allowed answer differs from the reference's."""
        row = self.x[flaw.row]
        if flaw.rule == "order" and (not self.ordered or self.picks == "pivot"):
            kind = "unsorted"
        elif flaw.rule == "ties":
            kind = "ties"
        elif self.order.nan != "largest" and nans_of(row) is not None:
            kind = "nan"
        elif self.order.subnormals == "flushed" and subnormals_of(row) is not None:
            kind = "subnormals"
        else:
            kind = "zeros"
        return Verdict("divergence", kind, flaw.row)


def violation(flaw: Flaw) -> Verdict:
    return Verdict("violation", flaw.rule, flaw.row)
