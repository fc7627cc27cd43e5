"""Small cases in words, kept so that a report can show how two targets differ."""

import json
from dataclasses import replace

from ..contract import Terms
from ..judge.ranking import REFERENCE
from ..trials import Trial
from .evidence import evidence

_MOST_ELEMENTS = 8


def example(trial: Trial, terms: Terms) -> str | None:
    telling = trial.verdict.name in ("divergence", "violation") and trial.reply.status == "ok"
    if telling and trial.case.x.size <= _MOST_ELEMENTS:
        as_reference = replace(terms, order=REFERENCE, ties="lower-index-first", unsorted="any")
        return json.dumps(evidence(trial, as_reference))
    return None
