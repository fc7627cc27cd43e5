"""The plan: inside each domain, fixed by its seed, and reaching what it should."""

import subprocess
import sys
from collections import Counter

import ml_dtypes
import numpy as np
import pytest

from tiebreak.harness.contract import narrowed
from tiebreak.harness.contract_data import read_contract
from tiebreak.harness.drawing import digest, draw
from tiebreak.harness.findings.features import FEATURES, has
from tiebreak.harness.plan import blocks
from tiebreak.harness.settings import Settings
from tiebreak.reference_impl.dtypes import DTYPES, FLOATS, NAMES
from tiebreak.reference_impl.ops import OPS
from tiebreak.suites.case import Call, Case, array_digest, identities
from tiebreak.suites.cotangents import cotangent
from tiebreak.suites.dealer import deal
from tiebreak.suites.layouts import KINDS
from tiebreak.suites.profiles import BANDS
from tiebreak.suites.recipes import DTYPE_TABLE

EVERYTHING = {"dtypes": list(NAMES), "ranks": {"min": 0}, "axis_none": True}


def domains_of(data, ops=OPS):
    return narrowed(read_contract(data, ops), (), ())


def generate(data, ops=OPS, **options):
    plan, domains = Settings(**{"seed": 5} | options).plan, domains_of(data, ops)
    for band, quota in plan.quotas(domains).items():
        for block in blocks(band, quota):
            for drawn in draw(plan, block, domains):
                yield drawn and drawn.case


def exact_id(case):
    return identities(case, array_digest(case.x))[1]


@pytest.mark.parametrize(
    "data",
    [
        EVERYTHING,
        {"ranks": [2], "layouts": ["contiguous"], "k": {"max": 2048}, "axes": "last"},
        {"ranks": [1], "lengths": {"power_of_two": True, "max": 1024}, "empty": False},
        {"k": [8, 64], "lengths": {"multiple_of": 32}, "rows": {"min": 3, "max": 9}},
        {"ranks": [3, 4], "axes": [1], "rows": {"multiple_of": 8}, "layouts": ["stepped"]},
        {"lengths": {"min": 3000}, "k": {"min": 100}, "directions": "smallest", "sorted": False},
        {"ranks": [2], "layouts": ["fortran"], "axes": "first", "max_elements": 500},
    ],
)
def test_the_whole_budget_goes_inside_the_domain(data):
    domains = domains_of(data)
    cases = list(generate(data, cases=3000, max_elements=20_000))
    made = [case for case in cases if case is not None]
    assert len(cases) == 3000
    assert len(made) > 2940
    for case in made:
        assert case in domains[case.call.op], case
        assert case.x.size <= 20_000
        assert case.x.flags.c_contiguous


def test_every_dimension_is_reached():
    cases = list(generate(EVERYTHING, cases=12_000))
    assert {(c.call.op, c.dtype) for c in cases} == {
        (name, dtype) for name, op in OPS.items() for dtype in (FLOATS if op.is_gradient else NAMES)
    }
    assert {c.x.ndim for c in cases} == set(range(9))
    assert {c.call.axis for c in cases} >= {None, *range(-5, 5)}
    assert {kind for c in cases for kind in c.layout.kinds} == set(KINDS)
    assert {c.length for c in cases} >= {
        0,
        1,
        *(2**e + d for e in range(2, 12) for d in (-1, 0, 1)),
    }
    assert {c.call.k for c in cases} >= {0, 1, 31, 32, 33, 1024, 2048}
    floats = [c.matrix() for c in cases[::5] if c.dtype in FLOATS and c.x.size]
    shares = {feature: np.mean([has(rows, feature) for rows in floats]) for feature in FEATURES}
    assert all(0.03 < share < 0.9 for share in shares.values()), shares


def test_the_quick_profile_passes_its_sizes():
    plan, domains = Settings(seed=5).plan, domains_of(EVERYTHING)
    *_, (long, _), _, (vast, quota) = plan.quotas(domains).items()
    assert next(draw(plan, next(blocks(vast, quota)), domains)).case.x.size > 2**21
    shapes = [d.case.x.shape for b in blocks(long, 200) for d in draw(plan, b, domains)]
    assert max(map(max, shapes)) > 2**17


def test_each_table_is_dealt_out_before_any_entry_comes_again():
    recipes = deal(3, BANDS[1], range(len(DTYPE_TABLE)))
    assert Counter(recipe.dtype for recipe in recipes) == Counter(DTYPE_TABLE)


def test_a_block_is_the_same_however_it_is_cut():
    plan, domains = Settings(seed=5).plan, domains_of(EVERYTHING)
    block = next(blocks(BANDS[0], None))
    whole = [exact_id(drawn.case) for drawn in draw(plan, block, domains)]
    parts = (block._replace(stop=100), block._replace(start=100))
    assert [exact_id(d.case) for part in parts for d in draw(plan, part, domains)] == whole


def test_a_seed_fixes_the_plan_whatever_is_imported(tmp_path):
    (tmp_path / "constants.py").write_text("A, B, C = 7, 19, 123456\n")
    program = (
        "import constants; from tiebreak.harness import drawing, settings;"
        "print(drawing.digest(settings.Settings(seed=5).plan))"
    )
    elsewhere = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert elsewhere.strip() == digest(Settings(seed=5).plan) != digest(Settings(seed=6).plan)


def test_targets_share_the_cases_that_both_can_take():
    def questions(data, ops):
        cases = generate(data, ops, cases=2000, max_elements=256)
        return {identities(case, array_digest(case.x))[0] for case in cases if case}

    wide = questions(EVERYTHING, OPS)
    narrow = questions({"dtypes": list(NAMES), "layouts": "contiguous"}, ["topk", "argmax"])
    assert len(wide & narrow) > 300


def test_invalid_calls_come_only_when_asked_for():
    data = {"dialect": "nnapi"}
    domain = domains_of(data, ["topk"])["topk"]
    cases = [c for c in generate(data, ["topk"], cases=4000, max_elements=64) if c]
    assert {domain.refusal_due(case) for case in cases} == {None, *domain.refuses}
    assert all(case in domain or domain.refusal_due(case) for case in cases)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("n", [5, 3000, 70_000])
def test_the_cotangent_is_normal_and_as_distinct_as_can_be(dtype, n):
    pieces = cotangent(Case(np.zeros(n, DTYPES[dtype]), Call("sort_grad"))).astype(np.float64)
    assert np.isfinite(pieces).all()
    assert np.abs(pieces).min() >= ml_dtypes.finfo(DTYPES[dtype]).smallest_normal
    normals = {"float16": 61_440, "bfloat16": 65_024}.get(dtype, n)
    assert len(np.unique(pieces)) == min(n, normals)
