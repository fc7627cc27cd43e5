"""A finding as it is stored: its record in run.json, its inputs and its script."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...reference_impl.dtypes import NAMES
from ..judge import RULES
from ..stored_case import save_cases
from ..target import Target
from ..text import printable
from ..worker import Greeting
from .evidence import evidence
from .picture import picture
from .promise import broken_promise
from .script import write_script
from .sighting import Sighting, coarse_kind
from .symptoms import WRONG_ANSWERS

_MOST_TRIGGERS = 3
_NATURES = {"flaky": "only on some calls", "stateful": "only after an earlier call"}


@dataclass
class Finding:
    target: Target
    greeting: Greeting
    found_after: float
    sightings: list[Sighting] = field(default_factory=list)

    def store(self, folder: Path) -> dict[str, Any]:
        """Write the smallest sighting's inputs and script, and return the record."""
        own = [sighting for sighting in self.sightings if not sighting.secondary]
        own.sort(key=lambda s: (s.trial.case.x.size, len(s.trigger.words)))
        best = own[0]
        case, _, verdict = best.trial
        terms = self.greeting.contract[case.call.op]
        seen = {dtype for sighting in self.sightings for dtype in sighting.trigger.dtypes}
        record: dict[str, Any] = {
            "id": best.id,
            "target": self.target.name,
            "op": case.call.op,
            "dtypes": [name for name in NAMES if name in seen],
            "verdict": verdict.name,
            "rule": verdict.rule,
            "trigger": printable(_trigger_words(own)),
            "elements": case.x.size,
            "script": f"repro/{best.id}.py",
            "summary": RULES[verdict.rule],
            "also": self._other_symptoms(),
            "nature": best.nature,
            "kind": coarse_kind(best.trigger, best.nature),
            "promise": broken_promise(best, terms),
            **evidence(best.trial, terms),
            "picture": picture(best.trial, terms),
            "found_after": round(self.found_after, 2),
            "tries": best.tries,
            "inputs": f"repro/{best.id}.npz",
        }
        record["calls"] = save_cases(folder / record["inputs"], [*best.earlier, case])
        write_script(folder / record["script"], record, best, self.target, self.greeting)
        return record

    def _other_symptoms(self) -> dict[str, str]:
        """The other rules that this fault breaks, each with its trigger."""
        by_rule: dict[str, list[Sighting]] = {}
        for sighting in self.sightings:
            if sighting.secondary:
                by_rule.setdefault(sighting.trial.verdict.rule, []).append(sighting)
        return {rule: printable(_trigger_words(each[:1])) for rule, each in by_rule.items()}


def _trigger_words(sightings: list[Sighting]) -> str:
    """The triggers that no other one covers."""
    widest: list[Sighting] = []
    for sighting in sightings:
        if not any(other.trigger.covers(sighting.trigger) for other in widest):
            widest = [other for other in widest if not sighting.trigger.covers(other.trigger)]
            widest.append(sighting)
    words = list(dict.fromkeys(sighting.trigger.words for sighting in widest))[:_MOST_TRIGGERS]
    text = words[0] if len(words) == 1 else " or ".join(f"({each})" for each in words)
    nature = _NATURES.get(sightings[0].nature)
    return f"{nature}; {text}".removesuffix("; no special condition") if nature else text


def in_causes(records: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Give each record a `cause`: the id of the plainest finding that looks like the same fault."""
    leads: dict[tuple[str, ...], str] = {}
    causes = {}
    for record in sorted(records, key=_plainness):
        family = "wrong" if record["rule"] in WRONG_ANSWERS else record["rule"]
        kind = record["kind"].split()
        # A kind of value that upsets a comparison upsets every op, each in its own way.
        values = [tag for tag in kind if tag in ("nan", "subnormal", "negative-zero")]
        alike = values if values and family == "wrong" else [tag for tag in kind if tag != "tie"]
        key = (record["target"], family, *(alike or [record["op"], record["rule"]]))
        causes[record["id"]] = leads.setdefault(key, record["id"])
    return [record | {"cause": causes[record["id"]]} for record in records]


def _plainness(record: dict[str, Any]) -> tuple[Any, ...]:
    rule = WRONG_ANSWERS.index(record["rule"]) if record["rule"] in WRONG_ANSWERS else 0
    return record["op"].endswith("_grad"), len(record["kind"]), record["op"][0] == "a", rule
