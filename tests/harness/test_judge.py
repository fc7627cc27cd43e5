"""The judge beyond tiny rows: every dtype, shape and size, and replies that are not answers."""

import numpy as np
import pytest

from tiebreak import reference_impl as reference
from tiebreak.harness.contract_data import read_contract
from tiebreak.harness.errors import TiebreakError
from tiebreak.harness.judge import Reply, judge, values
from tiebreak.reference_impl.dtypes import DTYPES, FLOATS, NAMES, bits
from tiebreak.suites.case import Call, Case
from tiebreak.suites.cotangents import cotangent

X = np.array([3, 1, 2], np.float32)
TOP2 = Case(X, Call("topk", 2, descending=True))
RIGHT = [X[[0, 2]], np.array([0, 2])]


def verdict(case, reply, **contract):
    data = {"dtypes": list(NAMES)} | contract
    reply = reply if isinstance(reply, Reply) else Reply("ok", reply)
    return judge(case, read_contract(data, [case.call.op])[case.call.op], reply)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (RIGHT, ("pass", "")),
        ([RIGHT[0], RIGHT[1].astype(np.uint8)], ("pass", "")),
        (RIGHT[:1], ("violation", "outputs")),
        ([RIGHT[0][None], RIGHT[1]], ("violation", "shape")),
        ([RIGHT[0].astype(np.float64), RIGHT[1]], ("violation", "dtype")),
        ([RIGHT[0], RIGHT[1].astype(np.float32)], ("violation", "dtype")),
        ([RIGHT[0], np.array([0, -1])], ("violation", "indices")),
        ([RIGHT[0], np.array([0, 2**64 - 1], np.uint64)], ("violation", "indices")),
        ([RIGHT[0] + 1, RIGHT[1]], ("violation", "values")),
        (Reply("ok", RIGHT, changed=True), ("violation", "input")),
        (Reply("error"), ("violation", "raises")),
        (Reply("declined"), ("unsupported", "")),
        (Reply("crash"), ("crash", "crash")),
    ],
)
def test_the_form_of_a_reply(reply, expected):
    assert verdict(TOP2, reply)[:2] == expected


def test_an_unpromised_dtype_may_be_refused_but_not_answered_wrongly():
    contract = {"dtypes": ["int32"], "also_try": {"dtypes": ["int32", "float32"]}}
    assert verdict(TOP2, Reply("error"), **contract).name == "unsupported"
    assert verdict(TOP2, [X[:2], np.arange(2)], **contract).rule == "selection"


def test_a_promised_refusal_must_come():
    case = Case(X, Call("topk", 4))
    assert verdict(case, Reply("error"), refuses=["k-above-n"]).name == "pass"
    assert verdict(case, RIGHT, refuses=["k-above-n"]).rule == "accepts"


def test_undefined_nan_excuses_only_its_own_row():
    x = np.array([[np.nan, 1, 2], [3, 1, 2]], np.float32)
    case, junk = Case(x, Call("argsort")), [1, 1, 1]
    assert verdict(case, [np.array([junk, [1, 2, 0]])], nan="undefined").name == "divergence"
    assert verdict(case, [np.array([junk, [0, 1, 2]])], nan="undefined") == (
        "violation",
        "order",
        1,
    )
    assert verdict(case, [np.array([[3, 0, 1], [1, 2, 0]])], nan="undefined").rule == "indices"


def test_changed_zero_signs_and_nan_bits_only_diverge():
    x = np.array([-0.0, -np.nan], np.float32)
    changed = np.array([0.0, np.nan], np.float32)
    for contract in ({}, {"zeros": "ordered", "nan": "largest"}):
        assert verdict(Case(x, Call("sort")), [changed], **contract)[:2] == ("divergence", "bits")
        both = [changed, np.arange(2)]
        assert verdict(Case(x, Call("topk", 2)), both, **contract)[:2] == ("divergence", "bits")


def test_nans_in_the_right_place_but_the_wrong_order_break_the_tie_rule():
    case = Case(np.array([np.nan, np.nan, 1], np.float32), Call("argsort", stable=True))
    assert verdict(case, [np.array([2, 1, 0])], nan="largest").rule == "ties"
    assert verdict(case, [np.array([0, 1, 2])], nan="largest").rule == "nan"


def test_ordered_zeros_must_be_in_order():
    case = Case(np.array([0.0, -0.0], np.float32), Call("sort"))
    assert verdict(case, [case.x], zeros="ordered").rule == "order"
    assert not verdict(case, [case.x[::-1].copy()], zeros="ordered").fails


def test_unsorted_results_by_index():
    case = Case(X, Call("topk", 2, descending=True, sorted=False))
    assert not verdict(case, RIGHT, dialect="nd4j").fails
    assert verdict(case, [part[::-1].copy() for part in RIGHT], dialect="nd4j").rule == "order"


@pytest.mark.parametrize("dtype", NAMES)
@pytest.mark.parametrize(("shape", "axis"), [((3, 40, 5), 1), ((700, 500), -1), ((9, 7), None)])
def test_one_swap_anywhere_is_seen(dtype, shape, axis):
    rng = np.random.default_rng(1)
    x = rng.integers(0, 2 if dtype == "bool" else 100, shape).astype(DTYPES[dtype])
    case = Case(x, Call("argsort", axis=axis, descending=True, stable=True))
    indices = reference.argsort(x, axis, descending=True)
    assert verdict(case, [indices], axis_none=True).name == "pass"
    for _ in range(5):
        wrong = indices.copy()
        rows = np.moveaxis(wrong, axis or 0, -1)
        *row, place = (
            rng.integers(size - (d == rows.ndim - 1)) for d, size in enumerate(rows.shape)
        )
        rows[(*row, [place, place + 1])] = rows[(*row, [place + 1, place])]
        found = verdict(case, [wrong], axis_none=True)
        assert found.rule in ("order", "ties")
        assert found.row == (np.ravel_multi_index(row, rows.shape[:-1]) if row else 0)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_a_gradient_with_more_elements_than_the_dtype_has_values(dtype):
    x = np.random.default_rng(2).standard_normal(150_000).astype(DTYPES[dtype])
    case = Case(x, Call("sort_grad", stable=True))
    dx = reference.sort_grad(x, cotangent(case))
    assert verdict(case, [dx]).name == "pass"
    ends = [int(x.argmin()), int(x.argmax())]
    dx[ends] = dx[ends[::-1]]
    assert verdict(case, [dx]).rule == "order"


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize("shape", [(3, 9), (4000, 90)])
def test_a_cotangent_that_is_altered_or_in_the_wrong_row(dtype, plain, shape):
    x = np.random.default_rng(3).standard_normal(shape).astype(DTYPES[dtype])
    case = Case(x, Call("topk_grad", 7, descending=True, plain_cotangent=plain))
    pieces = cotangent(case)
    assert verdict(case, [reference.topk_grad(x, 7, pieces)]).name == "pass"
    nudged = pieces.copy()
    bits(nudged)[-1, 3] ^= 1
    for wrong in (nudged, -pieces, pieces[::-1].copy(), pieces[:, [0] * 7]):
        assert verdict(case, [reference.topk_grad(x, 7, wrong)]).rule == "gradient"


def test_a_wrong_reference_is_caught_before_it_is_believed(monkeypatch):
    monkeypatch.setattr(values, "first_indices", lambda keys, k: np.array([[0, 1, 2]]))
    with pytest.raises(TiebreakError, match="missorted"):
        verdict(Case(X, Call("sort")), [X])


def test_flushed_subnormals_in_the_wrong_order_break_only_the_tie_rule():
    case = Case(np.array([1e-45, -1e-45, -4e-45], np.float32), Call("argsort", 0, -1, True))
    stable = case._replace(call=case.call._replace(stable=True))
    assert not verdict(case, [np.array([2, 1, 0])], subnormals="flushed").fails
    assert verdict(stable, [np.array([2, 1, 0])], subnormals="flushed")[:2] == ("violation", "ties")
