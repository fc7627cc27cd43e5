"""A finding's picture marks the elements at fault, and no others."""

import json

import numpy as np
import pytest

from tiebreak.harness.contract_data import read_contract
from tiebreak.harness.findings.picture import picture
from tiebreak.harness.judge import Reply, judge
from tiebreak.harness.trials import Trial
from tiebreak.suites.case import Call, Case

NAN = np.nan


def draw(x, call, *outputs, **contract):
    case, terms = Case(np.array(x, np.float32), call), read_contract(contract, [call.op])[call.op]
    kinds = {"indices": np.int64, "mask": bool}
    reply = Reply(
        "ok", [np.array(o, kinds.get(k, np.float32)) for k, o in zip(terms.outputs, outputs)]
    )
    verdict = judge(case, terms, reply)
    drawn = picture(Trial(case, reply, verdict), terms)
    assert len(json.dumps(drawn, allow_nan=False)) < 12_000
    return verdict.rule, drawn["strips"]


def marks(*arguments):
    """The broken rule, and the marks on the input and on the first output."""
    rule, strips = draw(*arguments)
    return rule, *({c["at"]: c["mark"] for c in s["cells"] if c["mark"]} for s in strips[:2])


def top(k, **more):
    return Call("topk", k, descending=True, **more)


W, M = "wrong", "missed"


@pytest.mark.parametrize(
    ("x", "call", "outputs", "due"),
    [
        # The tie among the fives is its own choice, and so is the place of the NaN.
        ([5, 5, 1, 3], top(3), ([5, 5, 1], [1, 0, 2]), ("selection", {2: W, 3: M}, {2: W})),
        ([NAN, 1, 2, 3], top(3), ([NAN, 2, 3], [0, 2, 3]), ("order", {2: W, 3: W}, {1: W, 2: W})),
        ([1, 2, 3], top(2), ([3, 3], [2, 2]), ("indices", {1: M, 2: W}, {})),
        ([1, 2, 3], top(2), ([3, 2], [2, -7]), ("indices", {1: M}, {})),
        ([1, 2, 3], top(2), ([3, 9], [2, 1]), ("values", {1: W}, {1: W})),
        ([2, 1, 1, 3], Call("sort"), ([1, 2, 1, 3],), ("order", {0: W, 2: W}, {1: W, 2: W})),
        ([2, 1, 3], Call("sort"), ([1, 1, 3],), ("values", {0: M}, {1: W})),
        (
            [4, 4, 1],
            Call("argsort", stable=True),
            ([2, 1, 0],),
            ("ties", {0: W, 1: W}, {1: W, 2: W}),
        ),
        ([3, 1, 2], Call("kthvalue", 2), (3, 0), ("selection", {0: W, 2: M}, {0: W})),
        ([4, 1, 3, 2], Call("argpartition", 1), ([1, 2, 3, 0],), ("order", {2: W}, {1: W})),
        (
            [1, 3, 2],
            Call("topk_mask", 1, descending=True),
            ([0, 0, 1],),
            ("selection", {1: M, 2: W}, {1: W, 2: W}),
        ),
        (
            [[1, 2], [4, 3]],
            Call("argmax", descending=True),
            ([1, 1],),
            ("selection", {0: M, 1: W}, {0: W}),
        ),
    ],
)
def test_marks(x, call, outputs, due):
    assert marks(x, call, *outputs) == due


def test_a_bad_index_is_marked_among_the_indices():
    _, strips = draw([1, 2, 3], top(2), [3, 2], [2, -7])
    assert [cell["mark"] for cell in strips[3]["cells"]] == ["", W]


def test_a_value_has_one_height_in_the_whole_picture():
    _, strips = draw([2, NAN, 1], top(1), [1], [2])
    heights = [[cell["height"] for cell in strip["cells"]] for strip in strips[:3]]
    assert heights == [[1, None, 0.5], [0.5], [1]]


def test_a_long_row_is_cut_down_to_the_stretches_that_matter():
    x = np.arange(200_000)
    swapped = x.copy()
    swapped[[70_000, 70_001]] = 70_001, 70_000
    wrong = {70_000: W, 70_001: W}
    assert marks(x, Call("argsort"), swapped) == ("order", wrong, wrong)
    assert len(marks(x, Call("argsort"), x[::-1])[1]) < 20
