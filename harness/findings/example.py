"""Small cases in words, kept so that a report can show how two targets differ."""

import json

from ..contract import Terms
from ..trials import Trial
from .evidence import evidence

_MOST_ELEMENTS = 8


def example(trial: Trial, terms: Terms) -> str | None:
    telling = trial.verdict.name in ("divergence", "violation") and trial.reply.status == "ok"
    if telling and trial.case.x.size <= _MOST_ELEMENTS:
        return json.dumps(evidence(trial, terms))
    return None
