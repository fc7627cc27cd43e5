"""tiebreak from Python and pytest."""

from ..harness.errors import TiebreakError
from .api import Outcome, assert_conforms, run

__all__ = ["Outcome", "TiebreakError", "assert_conforms", "run"]
