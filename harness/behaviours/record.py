"""A behaviour as it is stored in run.json."""

from typing_extensions import TypedDict

TOO_LARGE = "beyond --max-elements"
"""The one reason for not observing a size that holds for a whole run."""


class Seen(TypedDict):
    """What was observed at one size, with one of the calls as an example."""

    step: int
    """Which size was asked for. A narrow domain may have moved `n` and `k` from it."""
    n: int
    k: int
    saw: str
    broken: bool
    """Whether an answer broke the contract."""
    call: str
    input: str
    got: str


class Behaviour(TypedDict):
    topic: str
    op: str
    variant: str
    dtype: str
    promised: str
    """Empty where the contract is silent."""
    url: str
    seen: list[Seen]
    unseen: str
    """Why some size was not observed, if one was not."""
