"""The harness judges both paths on generated cases."""

from pathlib import Path

import pytest

from tiebreak.reference_impl.cuda.paths import PATHS, VARIABLE
from tiebreak.reference_impl.ops import OPS
from tiebreak.testing import run

TARGET = Path(__file__).parent / "host" / "target.py"


@pytest.mark.parametrize("path", PATHS)
def test_every_answer_is_the_references(builds, monkeypatch, path):
    monkeypatch.setenv("HOST_BUILDS", str(builds))
    monkeypatch.setenv(VARIABLE, path)
    outcome = run(TARGET, seed=7, cases=1500, max_elements=1 << 16, jobs=2)
    assert outcome.findings == []
    verdicts = outcome.tables.results["verdict"]
    assert set(verdicts) == {"pass", "unsupported"}  # The latter for too narrow an index dtype.
    assert (verdicts == "pass").sum() > 1350
    assert set(outcome.tables.matrix.loc[TARGET.name].index) == set(OPS)
