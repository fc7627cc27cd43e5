"""The pytest plugin: a `tiebreak` fixture, and options that override what tests ask for."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from ..harness.errors import TiebreakError
from .api import Outcome, TargetLike, assert_conforms

_OPTIONS = {"seed": int, "profile": str, "time": float, "cases": int}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("tiebreak")
    for name, kind in _OPTIONS.items():
        group.addoption(f"--tiebreak-{name}", type=kind, help=f"As --{name} of tiebreak run.")


@pytest.fixture
def tiebreak(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Callable[..., Outcome]:
    """Call it with a kernel file to fail the test on any finding.

    A relative path is looked for beside the test file first. The run goes to a temporary folder.
    """

    def conforms(*targets: TargetLike, **options: Any) -> Outcome:
        __tracebackhide__ = True
        given = {name: request.config.getoption(f"tiebreak_{name}") for name in _OPTIONS}
        if any(given[name] is not None for name in ("profile", "time", "cases")):
            options |= {"time": None, "cases": None}
        options |= {name: value for name, value in given.items() if value is not None}
        options.setdefault("out", tmp_path_factory.mktemp("tiebreak"))
        if options.get("baseline"):
            options["baseline"] = _beside(request.path, options["baseline"])
        try:
            return assert_conforms(*(_beside(request.path, t) for t in targets), **options)
        except (AssertionError, TiebreakError) as error:
            message = str(error)
        pytest.fail(message, pytrace=False)

    return conforms


def _beside(test_file: Path, target: TargetLike) -> TargetLike:
    if isinstance(target, str | Path) and (path := test_file.parent / target).is_file():
        return path
    return target
