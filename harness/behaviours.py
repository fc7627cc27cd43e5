"""How a target behaves where frameworks differ, observed at several sizes."""

from typing import Any

from .plan import Domains
from .trials import Bench


def observe(bench: Bench, domains: Domains, seconds: float) -> list[dict[str, Any]]:
    return []
