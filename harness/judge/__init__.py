"""The judge: it verifies an output against a contract, and compares with no single answer."""

from .core import judge
from .verdict import FAILING, RULES, Reply, Verdict

__all__ = ["FAILING", "RULES", "Reply", "Verdict", "judge"]
