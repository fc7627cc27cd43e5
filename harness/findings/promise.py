"""Which promise a failure breaks, and whether the target's own documents make it."""

from ...suites.domain import fits
from ..contract import Terms
from ..judge.ranking import FREE_NANS
from .sighting import Sighting

_KERNEL_RULES = "docs/kernels.md"
_TOPICS = {"ties": "ties", "nan": "nan"}
_TOPICS |= dict.fromkeys(("raises", "crash", "timeout"), "inputs")


def promise_words(promise: dict[str, str]) -> str:
    return "({kind}) {says} {url}".format(**promise)


def broken_promise(sighting: Sighting, terms: Terms) -> dict[str, str]:
    """Its `kind` (explicit or implied), what it `says`, and the `url` where it stands."""
    case, _, verdict = sighting.trial
    rule, needs = verdict.rule, sighting.trigger.needs
    topic = "refuses" if terms.domain.refusal_due(case) else _TOPICS.get(rule, "result")
    if "narrow_index" in terms.sources and not fits(terms.index_dtype_of(case), case.length - 1):
        return {"kind": "explicit", **terms.sources["narrow_index"]._asdict()}
    source = terms.sources.get(topic) or terms.sources.get("result")
    says, url = source or (_kernel_promise(terms, topic), _KERNEL_RULES)
    implied = ""
    if rule == "input":
        says = "The op returns new arrays."
        implied = "It is not documented to change its input." if source else ""
        says = says if source else "A kernel must not change its input."
    elif topic == "refuses":
        silent = source and topic not in terms.sources
        implied = "A call that has no such answer is expected to raise an error." if silent else ""
    elif "nan" in needs and terms.order.nan in FREE_NANS:
        implied = (
            "Nothing is said of NaN, so it may stand anywhere, but that holds for the numbers."
        )
    elif "subnormal" in needs and terms.order.subnormals == "kept" and source:
        implied = "Nothing is said of subnormals, so they are numbers like any other."
    elif not terms.must_answer(case):
        implied = "This call may be refused, but once accepted it must be answered rightly."
    elif source and case.op.is_gradient:
        implied = "The op has a gradient, which must follow from that."
    elif source and topic not in terms.sources:
        implied = "A valid call is expected to return."
    kind = "implied" if implied else "explicit"
    return {"kind": kind, "says": f"{says} {implied}".strip(), "url": url}


def _kernel_promise(terms: Terms, topic: str) -> str:
    stable = terms.op.picks == "all"
    return {
        "ties": "stable=True puts the lower index first." if stable else f"ties is {terms.ties!r}.",
        "nan": f"nan is {terms.order.nan!r}.",
        "refuses": f"refuses lists {', '.join(terms.domain.refuses)}.",
        "inputs": "A kernel answers every valid call in its domain.",
        "result": f"A kernel's {terms.op.name} returns what the op is defined to.",
    }[topic]
