"""What is stored of one sighting: its part of run.json, its inputs and its script."""

from pathlib import Path
from typing import Any

from ..judge import RULES
from ..stored_case import describe, save_cases
from ..target import Target
from ..text import printable
from ..worker import Greeting
from .evidence import evidence
from .known import Known
from .picture import picture
from .promise import broken_promise
from .script import write_script
from .sighting import Sighting, coarse_kind

_MOST_TRIGGERS = 3
_NATURES = {"flaky": "only on some calls", "stateful": "only after an earlier call"}


def record_of(sighting: Sighting, target: Target, greeting: Greeting) -> dict[str, Any]:
    case, _, verdict = sighting.trial
    terms = greeting.contract[case.call.op]
    # Two releases of one framework share their ids, but not their files.
    stem = f"repro/{sighting.id}{target.name.removeprefix(target.family).replace('@', '-')}"
    return {
        "id": sighting.id,
        "target": target.name,
        "op": case.call.op,
        "verdict": verdict.name,
        "rule": verdict.rule,
        "trigger": trigger_words([sighting.known]),
        "elements": case.x.size,
        "script": f"{stem}.py",
        "summary": RULES[verdict.rule],
        "nature": sighting.nature,
        "kind": coarse_kind(sighting.trigger, sighting.nature),
        "promise": broken_promise(sighting, terms),
        **evidence(sighting.trial, terms),
        "picture": picture(sighting.trial, terms),
        "tries": sighting.tries,
        "inputs": f"{stem}.npz",
        "calls": [describe(each) for each in (*sighting.earlier, case)],
        "edges": list(sighting.edges),
    }


def write_files(
    sighting: Sighting, target: Target, greeting: Greeting, record: dict[str, Any], script: Path
) -> None:
    """The script, and the inputs beside it."""
    save_cases(script.with_suffix(".npz"), [*sighting.earlier, sighting.trial.case])
    write_script(script, record, sighting, target, greeting)


def trigger_words(seen: list[Known]) -> str:
    """The triggers that no other one covers."""
    widest: list[Known] = []
    for known in seen:
        if not any(other.trigger.covers(known.trigger) for other in widest):
            widest = [other for other in widest if not known.trigger.covers(other.trigger)]
            widest.append(known)
    words = list(dict.fromkeys(known.trigger.words for known in widest))[:_MOST_TRIGGERS]
    text = words[0] if len(words) == 1 else " or ".join(f"({each})" for each in words)
    if nature := _NATURES.get(seen[0].nature):
        text = f"{nature}; {text}".removesuffix("; no special condition")
    return printable(text)
