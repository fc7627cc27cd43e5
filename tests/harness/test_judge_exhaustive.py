"""On small inputs, the judge accepts exactly the outputs that the contract allows."""

import itertools
import math
import random

import numpy as np
import pytest
from allowed import full_orders, selections

from tiebreak.harness.contract_data import read_contract
from tiebreak.harness.judge import Reply, judge
from tiebreak.reference_impl.ops import OPS
from tiebreak.suites.case import Call, Case
from tiebreak.suites.cotangents import cotangent

TINY = 2.0**-140
VALUES = [math.nan, -math.nan, math.inf, -1.0, 1.0, 0.0, -0.0, TINY, 2 * TINY, -TINY, -2 * TINY]
PROMISES = [
    dict(zip(("ties", "nan", "zeros", "subnormals"), choice))
    for choice in itertools.product(
        ("any", "lower-index-first", "higher-index-first"),
        ("unspecified", "largest", "last", "by-sign"),
        ("equal", "ordered"),
        ("kept", "flushed"),
    )
]


def situations(name, promises, count, **keys):
    """Seeded small cases, each with its terms and the selections that they allow."""
    op, rng = OPS[name], random.Random(f"{name} {promises}")
    terms = read_contract({"ops": {name: promises | keys}}, [name])[name]
    for _ in range(count):
        pool = rng.sample(VALUES, rng.randint(2, 5))
        row = [rng.choice(pool) for _ in range(rng.choice((2, 3, 4, 4)))]
        call = Call(
            name,
            k=rng.choice(op.k_range(len(row))),
            descending=rng.choice(terms.domain.descending),
            sorted=rng.choice(terms.domain.sorted),
            stable=rng.choice(terms.domain.stable),
        )
        ties = {"all": "lower-index-first" if call.stable else "any", "pivot": "any"}
        rules = promises | {"ties": ties.get(op.picks, promises["ties"])}
        orders = full_orders(row, call.descending, **rules)
        allowed = selections(orders, op.picks, call.k, call.sorted)
        yield Case(np.array(row, np.float32), call), terms, allowed


def reference_selection(case):
    (order,) = full_orders(case.x.tolist(), case.call.descending, "lower-index-first", "largest")
    picks = "all" if case.op.picks == "pivot" else case.op.picks
    return next(iter(selections({order}, picks, case.call.k)))


@pytest.mark.parametrize(
    "name", ["topk", "argsort", "kthvalue", "argpartition", "argmax", "argmin"]
)
def test_every_index_tuple(name):
    for promises in PROMISES:
        for case, terms, allowed in situations(name, promises, 60 if name == "topk" else 20):
            n, count = case.length, case.op.count(case.length, case.call.k)
            reference = reference_selection(case)
            for picks in itertools.product(range(-(count < 3), n + (count < 3)), repeat=count):
                indices = np.array(picks, np.int64).reshape(case.picked_shape)
                outputs = [np.asarray(case.x[indices % n]), indices][-len(terms.outputs) :]
                verdict = judge(case, terms, Reply("ok", outputs))
                assert verdict.fails == (picks not in allowed), (promises, case, picks, verdict)
                if picks in allowed:
                    assert (verdict.name == "pass") == (picks == reference), (case, picks)


@pytest.mark.parametrize("name", ["topk_grad", "sort_grad", "kthvalue_grad", "partition_grad"])
def test_every_scattering_of_the_cotangent(name):
    for promises in PROMISES:
        for case, terms, allowed in situations(name, promises, 8):
            pieces = cotangent(case).reshape(-1)
            for picks in itertools.product(range(case.length), repeat=len(pieces)):
                dx = np.zeros_like(case.x)
                np.add.at(dx, list(picks), pieces)
                verdict = judge(case, terms, Reply("ok", [dx]))
                assert verdict.fails == (picks not in allowed), (promises, case, picks, verdict)


def test_every_mask():
    for promises in PROMISES:
        for case, terms, allowed in situations("topk_mask", promises, 8):
            sets = {frozenset(picks) for picks in allowed}
            for mask in itertools.product((0, 1), repeat=case.length):
                verdict = judge(case, terms, Reply("ok", [np.array(mask, np.uint8)]))
                chosen = frozenset(np.flatnonzero(mask).tolist())
                assert verdict.fails == (chosen not in sets), (promises, case, mask, verdict)


def by_value(values):
    return tuple("nan" if math.isnan(value) else value + 0.0 for value in values)


@pytest.mark.parametrize("name", ["topk", "sort", "partition"])
def test_every_tuple_of_values(name):
    keys = {"returns": "values", "stable": False}  # values alone say nothing of tie order
    for promises in (p for p in PROMISES if p["zeros"] == "equal" and p["ties"] == "any"):
        for case, terms, allowed in situations(name, promises, 60, **keys):
            row = case.x.tolist()
            forms = [
                {v, 0.0} if promises["subnormals"] == "flushed" and abs(v) < 1e-38 else {v}
                for v in row
            ]
            right = {
                by_value(values)
                for picks in allowed
                for values in itertools.product(*(forms[i] for i in picks))
            }
            pool = {repr(v): v for v in [*row, 0.0]}.values()
            for values in itertools.product(pool, repeat=case.picked_shape[0]):
                verdict = judge(case, terms, Reply("ok", [np.array(values, np.float32)]))
                assert verdict.fails == (by_value(values) not in right), (promises, case, values)
