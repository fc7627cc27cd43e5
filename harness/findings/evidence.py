"""A trial in words: the call, its input, what came back, and what was due."""

import numpy as np

from ...reference_impl.dtypes import INFINITY_BITS, Array, bits
from ...reference_impl.keys import order_keys
from ...suites.case import Case
from ...suites.cotangents import Cotangent
from ..contract import Terms
from ..judge.ranking import rank
from ..judge.values import certified_best
from ..text import scrub
from ..trials import Trial
from ..worker import winning_value

_SHOWN = 10


def number(value: np.generic) -> str:
    """The shortest text that reads back as this value in its dtype."""
    if value.dtype not in INFINITY_BITS:
        return str(value.item())
    exact = float(value)
    if exact != exact:
        return "-nan" if np.signbit(exact) else "nan"
    if exact == 0 and np.signbit(exact):
        return "-0.0"
    with np.errstate(over="ignore"):
        texts = (f"{exact:.{digits}g}" for digits in range(1, 18))
        text = next(t for t in texts if np.array(float(t)).astype(value.dtype) == value)
    return str(int(exact)) if exact.is_integer() and abs(exact) < 1e7 else text


def show_row(row: Array, around: int = 0) -> str:
    """A row, or if it is long the stretch around one place."""
    start = max(0, min(around - _SHOWN // 3, len(row) - _SHOWN))
    parts = [number(value) for value in row[start : start + _SHOWN]]
    parts = [f"({start} more)"] * (start > 0) + parts
    rest = len(row) - start - _SHOWN
    return f"[{', '.join(parts + [f'({rest} more)'] * (rest > 0))}]"


def show_call(case: Case) -> str:
    arguments = case.call.arguments() | dict(case.call.options)
    listed = ", ".join(f"{name}={value}" for name, value in arguments.items())
    return scrub(f"{case.call.op}(x, {listed})")


def show_input(case: Case, row: int = 0, around: int = 0) -> str:
    x, kinds = case.x, case.layout.kinds
    memory = f"element strides {case.layout.strides(x.shape)}, offset {case.layout.offset}"
    layout = "" if kinds == ("contiguous",) else f", {' and '.join(kinds)} ({memory})"
    if x.ndim == 1 and len(x) <= _SHOWN:
        return f"{case.dtype} {show_row(x)}{layout}"
    head = f"{case.dtype} of shape {x.shape}{layout}"
    if x.size == 0:
        return head
    which = f"row {row} is " if case.rows > 1 else ""
    return f"{head}: {which}{show_row(case.matrix()[row], around)}"


def due_outputs(case: Case, terms: Terms, row: int) -> dict[str, Array]:
    """One answer for one row that the contract allows."""
    x, op, k = case.matrix()[row], terms.op, case.call.k
    keys = rank(x[None], case.call.descending, terms.order).keys
    count = k if op.picks == "nth" else op.count(len(x), k)
    if terms.ties_of(case) == "higher-index-first":
        picks = len(x) - 1 - certified_best(keys[:, ::-1].copy(), count).indices[0]
    else:
        picks = certified_best(keys, count).indices[0]
    picks = picks[-1:] if op.picks == "nth" else picks
    if terms.unsorted_of(case) == "by-index" and not case.call.sorted:
        picks = np.sort(picks)
    mask, gradient = np.zeros(len(x), np.int8), np.zeros_like(x)
    mask[picks] = 1
    if op.is_gradient:
        gradient[picks] = Cotangent(case).values(np.array([row]))[0]
    outputs = {"values": x[picks], "indices": picks, "mask": mask, "gradient": gradient}
    return {kind: outputs[kind] for kind in terms.outputs}


def evidence(trial: Trial, terms: Terms) -> dict[str, str]:
    """The `call`, its `input`, what it `got` and what was `due`."""
    case, reply, (_, rule, row) = trial
    invalid = terms.domain.refusal_due(case)
    due = {} if invalid or case.x.size == 0 else due_outputs(case, terms, row)
    got: dict[str, Array] = {}
    place = source = 0
    if reply.status == "ok" and due and rule not in ("outputs", "shape", "dtype", "input"):
        for kind, output in zip(terms.outputs, reply.outputs):
            got[kind] = case.to_rows(output, len(due[kind]))[row]
        place, source = _first_difference(got, due, rule)
    due_text = _show_outputs(due, place) or f"empty outputs of shape {case.picked_shape}"
    if got:
        got_text = _show_outputs(got, place) + _overread(case, got)
    elif rule == "input":
        got_text, due_text = "x, or memory around it, is changed by the call", "x left as it was"
    elif reply.status == "ok":
        got_text = " and ".join(f"{o.dtype} of shape {o.shape}" for o in reply.outputs) or "nothing"
        due_text = _show_forms(case, terms) if rule in ("outputs", "shape", "dtype") else due_text
    else:
        got_text = scrub(reply.message)
        due_text = _show_forms(case, terms) if reply.status == "malformed" else due_text
    return {
        "call": show_call(case),
        "input": show_input(case, row, source),
        "got": got_text,
        "due": f"an error ({invalid})" if invalid else due_text,
    }


def _overread(case: Case, got: dict[str, Array]) -> str:
    fill = np.full(1, winning_value(case.x.dtype, case.call.descending), case.x.dtype)
    if (
        "values" not in got
        or bits(fill)[0] not in bits(got["values"])
        or bits(fill)[0] in bits(case.x)
    ):
        return ""
    return f"; {number(fill[0])} is not in x, but fills the memory around it"


def _first_difference(got: dict[str, Array], due: dict[str, Array], rule: str) -> tuple[int, int]:
    """Where to look in the outputs, and where in the input."""
    kind = "indices" if "indices" in got and rule in ("ties", "indices") else next(iter(got))
    floats = got[kind].dtype in INFINITY_BITS and kind != "mask"
    differs = order_keys(got[kind]) != order_keys(due[kind]) if floats else got[kind] != due[kind]
    place = int(differs.argmax()) if differs.size else 0
    if "indices" in due and differs.size:
        return place, int(due["indices"][place])
    return place, place if kind != "values" else 0


def _show_outputs(outputs: dict[str, Array], place: int) -> str:
    return ", ".join(f"{kind} {show_row(row, place)}" for kind, row in outputs.items())


def _show_forms(case: Case, terms: Terms) -> str:
    forms = {
        "values": (case.dtype, case.picked_shape),
        "indices": (terms.index_dtype_of(case) or "integer", case.picked_shape),
        "mask": ("0 or 1", case.x.shape),
        "gradient": (case.dtype, case.x.shape),
    }
    return " and ".join(f"{forms[k][0]} {k} of shape {forms[k][1]}" for k in terms.outputs)
