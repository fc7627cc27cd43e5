"""The MXNet dialect against MXNet 1.9.1 on generated cases, and the faults of MXNet itself."""

import json
import subprocess
from collections import Counter
from pathlib import Path
from random import Random

import numpy as np
import pytest
from support import cli, record

from tiebreak.harness.contract import narrowed
from tiebreak.harness.contract_data import read_contract
from tiebreak.harness.drawing import draw
from tiebreak.harness.plan import blocks
from tiebreak.harness.settings import Settings
from tiebreak.harness.targets import resolve
from tiebreak.reference_impl.dialects import mxnet

RET_TYPS = ("value", "indices", "both", "mask")
FULL = [("uint8", 256), ("float16", 2049)]
"""Every index fits, but MXNet's backward pass refuses them."""


def generated():
    """Inputs, axes and k from tiebreak's own plan, invalid ones too. NaN order is not promised."""
    data = {"dialect": "mxnet", "ranks": {"min": 0}, "layouts": ["contiguous"]}
    domains = narrowed(read_contract(data, ["topk", "sort", "argsort"]), (), ())
    plan = Settings(seed=3, cases=3000, max_elements=4096).plan
    for band, quota in plan.quotas(domains).items():
        for block in blocks(band, quota):
            for case, _ in filter(None, draw(plan, block, domains)):
                if case.dtype != "bfloat16":  # which .npz cannot hold
                    yield case._replace(x=np.where(case.x != case.x, case.x.dtype.type(1), case.x))


def spelt(case, rng):
    """The op, its arguments, and how a backward pass is to store its gradient, if there is one."""
    op, arguments = case.call.op, {"axis": case.call.axis, "is_ascend": not case.call.descending}
    if op == "topk":
        k = case.call.k if rng.random() < 0.9 else rng.choice((0, -1))
        arguments |= {"k": k, "ret_typ": rng.choice(RET_TYPS)}
    if op != "sort":
        arguments["dtype"] = rng.choice(mxnet.INDEX_DTYPES)
    return op, arguments, rng.choice((None, None, "write", "add")) if case.x.size else None


def kinds_of(op, arguments, req):
    kind = {"sort": "value", "argsort": "indices"}.get(op) or arguments["ret_typ"]
    return ["gradient"] if req else ["value", "indices"] if kind == "both" else [kind]


def apart_from_ties(case, kind, output):
    """What is left of an output when the order of equal elements is forgotten."""
    if kind == "value" or not output.size:
        return output
    x, rows = case.matrix(), case.to_rows(output, output.size // case.rows)
    if kind == "indices":
        assert np.all(np.diff(np.sort(rows.astype(np.int64))) > 0)
        return np.take_along_axis(x, rows.astype(np.int64), 1)
    return np.take_along_axis(rows, np.lexsort((rows, x)), 1)


def test_the_dialect_answers_and_refuses_as_mxnet_does(tmp_path):
    rng, cases, calls, given, due = Random(1), list(generated()), [], {}, []
    for number, case in enumerate(cases):
        op, arguments, req = spelt(case, rng)
        x = given[f"x{number}"] = case.x
        try:
            types = mxnet.infer(op, x.shape, x.dtype, **arguments)
        except (TypeError, ValueError) as error:
            calls.append((op, arguments, None))
            due.append(error)
            continue
        calls.append((op, arguments, req))
        if req:
            shape = types[0][0]
            out_grad = (np.arange(np.prod(shape)).reshape(shape) % 97 + 1).astype(x.dtype)
            in_grad = np.where(x > 0, 3, 5).astype(x.dtype)  # equal wherever x is
            given |= {f"out_grad{number}": out_grad, f"in_grad{number}": in_grad}
            backward = getattr(mxnet, f"{op}_backward")
            due.append([backward(x, out_grad, req=req, in_grad=in_grad, **arguments)])
        else:
            outputs = getattr(mxnet, op)(x, **arguments)
            due.append(outputs if isinstance(outputs, tuple) else [outputs])
            assert [(each.shape, each.dtype) for each in due[-1]] == types
    np.savez(tmp_path / "given.npz", **given)
    (tmp_path / "calls.json").write_text(json.dumps(calls))
    script = Path(__file__).with_name("real_mxnet.py")
    subprocess.run([resolve("mxnet").python, "-I", script, tmp_path], check=True, timeout=300)

    answers, seen, unlike = dict(np.load(tmp_path / "answers.npz")), Counter(), []
    for number, (case, call, ours) in enumerate(zip(cases, calls, due)):
        theirs = [answers[key] for place in (0, 1) if (key := f"{number}-{place}") in answers]
        op, arguments, req = call
        if isinstance(ours, Exception):
            too_narrow = str(ours).startswith("dtype")  # MXNet documents this error, and omits it
            agrees, facts = bool(theirs) == too_narrow, ["narrow" if too_narrow else "refused"]
        elif (
            req and arguments.get("ret_typ") == "both" and (arguments["dtype"], case.length) in FULL
        ):
            agrees, facts = not theirs, []
        else:
            agrees = len(theirs) == len(ours) and all(
                (a.shape, a.dtype) == (b.shape, b.dtype)
                and np.array_equal(apart_from_ties(case, kind, a), apart_from_ties(case, kind, b))
                for kind, a, b in zip(kinds_of(*call), ours, theirs)
            )
            facts = [(arguments.get("ret_typ", op), req), arguments.get("dtype")]
            facts += ["flat"] * (arguments["axis"] is None) + ["empty"] * (not case.x.size)
        seen.update(facts)
        if not agrees:
            unlike.append((*call, case.dtype, case.x.shape))
    print(len(cases), "calls:", seen)
    assert not unlike
    pairs = [
        (kind, req) for kind in (*RET_TYPS, "sort", "argsort") for req in (None, "write", "add")
    ]
    for fact in (*pairs, *mxnet.INDEX_DTYPES, "flat", "empty", "refused", "narrow"):
        assert seen[fact] >= 5, fact


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mxnet") / "run"
    options = ("--op", "argsort", "--op", "topk_grad", "--cases", 3000, "--max-elements", 8192)
    assert cli("run", "-t", "mxnet", *options, "--seed", 1, "--out", folder).returncode == 1
    return folder


def test_generation_finds_narrow_indices_and_disorder_around_nan(run):
    found = {(f["op"], f["rule"]): f for f in record(run)["findings"]}
    narrow = found["argsort", "indices"]
    assert "index_dtype=uint8; axis length >= 257" in narrow["trigger"]
    assert "index_dtype=float16; axis length >= 2050" in narrow["trigger"]
    assert narrow["promise"]["kind"] == "explicit"
    assert all("NaN" in f["trigger"] for f in record(run)["findings"] if f != narrow)
    for finding in (narrow, found["argsort", "order"]):
        command = [resolve("mxnet").python, "-I", run / finding["script"]]
        assert "AssertionError" in subprocess.run(command, capture_output=True, text=True).stderr
