"""What a report needs to draw a finding's input, with the wrong elements marked."""

from typing import Any

from ..contract import Terms
from ..trials import Trial


def picture(trial: Trial, terms: Terms) -> dict[str, Any]:
    return {}
