import pytest

from tiebreak.adapters.dialects import DIALECTS
from tiebreak.harness.contract_data import read_contract
from tiebreak.harness.errors import TiebreakError
from tiebreak.reference_impl.ops import OPS


@pytest.mark.parametrize(
    ("data", "said"),
    [
        ({"dtype": ["float32"]}, "Did you mean 'dtypes'"),
        ({"dtypes": ["flaot32"]}, "Did you mean 'float32'"),
        ({"dtypes": []}, "at least one entry"),
        ({"ties": "lower_index_first"}, "Did you mean 'lower-index-first'"),
        ({"k": {"maximum": 5}}, "unknown key in CONTRACT['k']"),
        ({"k": {"min": 9, "max": 5}}, "at least one member"),
        ({"lengths": [-1]}, "whole number"),
        ({"ops": {"top_k": {}}}, "Did you mean 'topk'"),
        ({"ops": {"topk": {"nans": "last"}}}, "Did you mean 'nan'"),
        ({"dialect": "nnapy"}, "Did you mean 'nnapi'"),
        ({"arrays": "jax"}, "numpy, torch, cupy"),
    ],
)
def test_a_mistake_is_named(data, said):
    with pytest.raises(TiebreakError) as caught:
        read_contract(data, ["topk"])
    assert said in str(caught.value)


def test_defaults():
    terms = read_contract({}, ["topk"])["topk"]
    assert terms.domain.dtypes == ("float32",)
    assert (terms.ties, *terms.order) == ("any", "unspecified", "equal", "kept")
    assert not terms.domain.refuses


def test_an_op_overrides_the_top_which_overrides_the_dialect():
    data = {"dialect": "mxnet", "nan": "last", "ops": {"sort": {"nan": "largest"}}}
    contract = read_contract(data, ["topk", "sort"])
    assert [terms.order.nan for terms in contract.values()] == ["last", "largest"]
    assert "float16" in contract["topk"].domain.dtypes
    assert "float16" not in contract["sort"].domain.dtypes


@pytest.mark.parametrize("dialect", DIALECTS)
def test_each_dialect_is_a_contract_with_sources(dialect):
    for terms in read_contract({"dialect": dialect}, OPS).values():
        assert {"result", "refuses"} <= set(terms.sources)
